"""Knapsack files: a table with a header, and the two layouts of the published benchmarks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from problems._numbers import MOST_ROWS, numeric_rows
from problems.knapsack.rules import CoreKnapsack
from problems.knapsack.solving import core_problem
from searchcore import Source

_COLUMNS = {
    "weight": ["weights", "wt", "size", "mass", "cost", "w"],
    "value": ["values", "val", "profit", "profits", "benefit", "worth", "price", "v", "p"],
    "name": ["item", "label", "title", "id"],
}
_LAYOUTS = '"count capacity", or a header that names the columns weight and value'

Item = tuple[Any, Any]


def read(source: Source, capacity: Any = None) -> Iterator[CoreKnapsack]:
    """The one instance in a file. `capacity` replaces the file's own."""
    if source.has_table(_COLUMNS, optional=["name"]):
        if capacity is None:
            raise source.error("a table of items has no capacity; give it with --capacity")
        items, names = _table(source)
        yield attrs.evolve(core_problem(items, capacity), names=names if any(names) else ())
    elif capacity is not None and source.suffix == ".csv":
        raise source.error("expected a header that names the columns weight and value", 1)
    else:
        items, stated = _counted(source)
        yield core_problem(items, stated if capacity is None else capacity)


def parse_capacity(text: str) -> Any:
    """The `--capacity` option."""
    return _amount(Source.from_text(""), text, None, "capacity")


def _amount(source: Source, cell: str, line: int | None, what: str) -> Any:
    amount = source.number(cell, line)
    if amount < 0:
        raise source.error(f"the {what} is negative: {cell}", line)
    return amount


def _table(source: Source) -> tuple[list[Item], list[str]]:
    items: list[Item] = []
    names = []
    for row in source.table(_COLUMNS, optional=["name"]):
        if isinstance(row, Exception):
            raise row
        line, (weight, value, name) = row
        if len(items) == MOST_ROWS:
            raise source.error(f"there are more items than the limit of {MOST_ROWS:,}", line)
        if name.casefold() in ("total", "totals", "sum"):
            raise source.error(f"is {name!r} an item or a row of totals? Rename or remove it", line)
        items.append((_amount(source, weight, line, "weight"), source.number(value, line)))
        names.append(name)
    return items, names


def _counted(source: Source) -> tuple[list[Item], Any]:
    """`count capacity` and rows of `value weight`; or `count`, rows of `id value weight`, and `capacity`."""
    rows = numeric_rows(source)
    line, head = next(rows, (1, []))
    if len(head) not in (1, 2):
        raise source.error(f"expected {_LAYOUTS}", line)
    count, first = source.integer(head[0], line, least=0, most=MOST_ROWS), line
    columns = ("value", "weight") if len(head) == 2 else ("id", "value", "weight")
    items: list[Item] = []
    for _, (line, cells) in zip(range(count), rows, strict=False):
        if len(cells) != len(columns):
            found = f"found {len(cells)} cell{'s' * (len(cells) != 1)}"
            raise source.error(
                f"expected item {len(items) + 1} of {count} ({', '.join(columns)}), {found}", line
            )
        items.append((_amount(source, cells[-1], line, "weight"), source.number(cells[-2], line)))
    if len(items) < count:
        raise source.error(f"this line promises {count} items, but {len(items)} follow", first)

    last = next(rows, None)
    if len(head) == 2:
        capacity = _amount(source, head[1], first, "capacity")
        if last and len(last[1]) == count and set(last[1]) <= {"0", "1"}:  # a published best choice
            last = next(rows, None)
    elif last is None or len(last[1]) != 1:
        raise source.error(f"expected the capacity alone after the {count} items", last[0] if last else line)
    else:
        capacity, last = _amount(source, last[1][0], last[0], "capacity"), next(rows, None)
    if last is not None:
        raise source.error(f"there is more here than the {count} items that line {first} promises", last[0])
    return items, capacity
