"""Knapsack files: a table with a header, and the layouts of the published benchmarks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, TypeVar

from searchcore import InputError, Source

_COLUMNS = {
    "weight": ["weights", "wt", "size", "mass", "cost", "w"],
    "value": ["values", "val", "profit", "profits", "benefit", "worth", "price", "v", "p"],
    "name": ["item", "label", "title", "id"],
    "quantity": ["qty", "count", "copies", "pieces", "stock"],
    "capacity": [],
}
_OPTIONAL = list(_COLUMNS)[2:]
_HEADER = "a header that names the columns weight and value"
_MOST_ITEMS = 10_000_000

T = TypeVar("T")
Row = tuple[int, list[str]]
Instance = tuple[list[tuple[Any, Any]], Any, Sequence[str]]
"""The `(weight, value)` items, the capacity, and the items' names if they have any."""


def read_instances(source: Source, capacity: Any, make: Callable[[Instance], T]) -> Iterator[T | InputError]:
    """What `make` gives for each instance in a file. `capacity` is the one that the user gave, if any."""
    # The longest line holds a flag for each item.
    source.longest_line = max(1_000_000, (source.size or 10**8) // 2)
    if source.has_table(_COLUMNS, _OPTIONAL):
        yield make(_table(source, capacity))
    elif {"n", "c"} <= {cells[0].lower() for _, cells in islice(source.rows(), 30) if len(cells) == 2}:
        runs = groupby(source.rows(), lambda row: row[1][0].startswith("---"))
        blocks = (list(rows) for is_rule, rows in runs if not is_rule)
        numbered = ((rows[0][0], rows) for rows in blocks)
        yield from source.parse_each(numbered, lambda rows: make(_labelled(source, rows)))
    elif capacity is not None and source.suffix == ".csv":
        raise source.error(f"expected {_HEADER}", 1)
    else:
        yield make(_counted(source))


def amount(source: Source, cell: str, line: int | None, what: str) -> Any:
    """A weight or a capacity."""
    number = source.number(cell, line)
    if number < 0:
        raise source.error(f"the {what} is negative: {cell}", line)
    return number


def _table(source: Source, capacity: Any) -> Instance:
    items, names, stated = [], [], set()
    for line, (weight, value, name, quantity, room) in source.whole_table(_COLUMNS, _OPTIONAL):
        if name.casefold() in ("total", "totals", "sum"):
            raise source.error(f"is {name!r} an item or a row of totals? Rename or remove it", line)
        if quantity and source.number(quantity, line) != 1:
            raise source.error(
                f"a row is one item, not {quantity:.20}; give each copy a row of its own", line
            )
        if room and capacity is None:
            stated.add(amount(source, room, line, "capacity"))
        items.append((amount(source, weight, line, "weight"), source.number(value, line)))
        names.append(name)
    if capacity is None and len(stated) != 1:
        raise source.error(f"this table has {len(stated) or 'no'} capacities; give it with --capacity")
    return items, stated.pop() if stated else capacity, names if any(names) else ()


def _labelled(source: Source, rows: list[Row]) -> Instance:
    """Pisinger's layout: a name, lines `n`, `c`, `z` and `time`, then rows of `id value weight chosen`."""
    top = next((at for at, (_, cells) in enumerate(rows) if cells[0].isdecimal() and cells[1:]), len(rows))
    fields = {cells[0].lower(): (cells[1], line) for line, cells in rows[:top] if len(cells) == 2}
    if not {"n", "c"} <= fields.keys():
        raise InputError('expected the lines "n COUNT" and "c CAPACITY" above the items')
    count, first = source.integer(*fields["n"], least=0, most=_MOST_ITEMS), fields["n"][1]
    plain = [(line, cells[:3] if cells[3:] in (["0"], ["1"]) else cells) for line, cells in rows[top:]]
    items = _items(source, plain, count, first, ("id", "value", "weight"))
    return items, amount(source, *fields["c"], "capacity"), ()


def _counted(source: Source) -> Instance:
    """`count capacity` and rows of `value weight`; or `count`, rows of `id value weight`, and `capacity`."""
    (first, head), *rows = list(source.number_rows()) or [(1, [])]
    if len(head) not in (1, 2):
        raise source.error(f'expected "count capacity", or {_HEADER}', first)
    if len(head) == 1:
        if not rows or len(rows[-1][1]) != 1:
            raise source.error("expected the capacity alone after the items", rows[-1][0] if rows else first)
        line, (capacity,) = rows.pop()
        columns: tuple[str, ...] = "id", "value", "weight"
    else:
        numbers, flags = [source.number(cell, first) for cell in head], rows[-1][1] if rows else []
        if numbers[0] == len(rows) - 1 == len(flags) and set(flags) <= {"0", "1"}:  # a published best choice
            rows.pop()
        if numbers[0] != len(rows) == numbers[1]:
            head.reverse()
        line, capacity, columns = first, head[1], ("value", "weight")
    items = _items(source, rows, source.integer(head[0], first, least=0, most=_MOST_ITEMS), first, columns)
    return items, amount(source, capacity, line, "capacity"), ()


def _items(source: Source, rows: list[Row], count: int, first: int, columns: Sequence[str]) -> list[Any]:
    """The `(weight, value)` of each of the rows that line `first` promises."""
    for number, (line, cells) in enumerate(rows[:count], 1):
        if len(cells) != len(columns):
            found = f"found {len(cells)} cell{'s' * (len(cells) != 1)}"
            raise source.error(f"expected item {number} of {count} ({', '.join(columns)}), {found}", line)
    if len(rows) < count:
        raise source.error(f"this line promises {count} items, but {len(rows)} follow", first)
    if len(rows) > count:
        raise source.error(
            f"there is more here than the {count} items that line {first} promises", rows[count][0]
        )
    return [
        (amount(source, cells[-1], line, "weight"), source.number(cells[-2], line)) for line, cells in rows
    ]
