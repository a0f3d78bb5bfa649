"""Files of intervals: a table with a header, or bare rows of start, end and weight."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import attrs

from problems._numbers import MOST_ROWS, floats_if_faithful, numeric_rows
from problems.intervals.rules import Schedule, problem
from problems.intervals.times import parse_time
from searchcore import Source

_COLUMNS = {
    "start": ["start time", "start date", "starts", "begin", "begins", "from", "check in", "arrival"],
    "end": ["end time", "end date", "ends", "finish", "finish time", "stop", "to", "until", "check out"],
    "weight": ["value", "profit", "priority", "score", "revenue", "price", "pay", "reward"],
    "name": ["job", "task", "event", "title", "label", "id"],
}
_KNOWN = {name for column, others in _COLUMNS.items() for name in (column, *others)}
_MICROSECOND = timedelta(microseconds=1)
_YEAR_LAST = re.compile(r"\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b")
_EPOCH = datetime(1970, 1, 1)


def read(source: Source) -> Iterator[Schedule]:
    """The one instance in a file."""
    spans: list[tuple[Any, Any]] = []
    weights, names = [], []
    usual = None
    for line, (start, end, weight, name) in _rows(source):
        if len(spans) == MOST_ROWS:
            raise source.error(f"there are more intervals than the limit of {MOST_ROWS:,}", line)
        (opens, kind), (closes, end_kind) = _time(source, start, line), _time(source, end, line)
        usual = usual or kind
        if kind != usual or end_kind != usual:
            cell, kind = (start, kind) if kind != usual else (end, end_kind)
            raise source.error(f"{cell!r:.40} is {kind}, but the first start is {usual}", line)
        if closes < opens:
            hint = "; give dates for one that passes midnight" if kind == "a time of day" else ""
            raise source.error(f"this interval ends before it starts: {start} to {end}{hint}", line)
        spans.append((opens, closes))
        weights.append(source.number(weight, line))
        names.append(f"{start} to {end}  {name}".rstrip())
    rows = [(*span, weight) for span, weight in zip(spans, floats_if_faithful(weights), strict=True)]
    yield attrs.evolve(problem(rows), names=names)


def _rows(source: Source) -> Iterator[tuple[int, Sequence[str]]]:
    if source.has_table(_COLUMNS, optional=["name"]):
        for row in source.table(_COLUMNS, optional=["name"]):
            if isinstance(row, Exception):
                raise row
            yield row
        return
    wanted = "a header that names the columns start, end and weight, or those three in each row"
    # Three columns under other names might be in any order.
    line, cells = next(source.rows(), (1, []))
    if len(cells) == 3 and all(cell.isalpha() for cell in cells) and _KNOWN & set(map(str.casefold, cells)):
        raise source.error(f"expected {wanted}", line)
    empty = True
    for line, cells in numeric_rows(source):
        if len(cells) != 3:
            raise source.error(f"expected {wanted}", line)
        empty = False
        yield line, [*cells, ""]
    if empty:
        raise source.error(f"expected {wanted}", line)


def _time(source: Source, cell: str, line: int) -> tuple[Any, str]:
    """A number that sorts as the cell does, and what kind of time the cell is."""
    if cell.isdecimal():
        return source.number(cell, line), "a number"
    moment = parse_time(cell)
    if isinstance(moment, timedelta):
        return moment // _MICROSECOND, "a time of day"
    if moment is not None and moment.tzinfo is not None:
        return (moment - _EPOCH.replace(tzinfo=UTC)) // _MICROSECOND, "a date with a time zone"
    if moment is not None:
        return (moment - _EPOCH) // _MICROSECOND, "a date without a time zone"
    if _YEAR_LAST.match(cell) and not re.fullmatch(r"\d{1,2}(\.\d{3})+", cell):
        raise source.error(f"{cell!r:.40} may have its day or its month first; write YYYY-MM-DD", line)
    if ":" in cell or cell.count("-") > 1 or not cell.lstrip("+-.\u2212")[:1].isdecimal():
        raise source.error(f"expected a number, an ISO date or a time of day, found {cell!r:.40}", line)
    return source.number(cell, line), "a number"
