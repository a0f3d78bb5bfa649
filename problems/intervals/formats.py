"""Files of intervals: a table with a header, or bare rows. Dates and times of day as people write them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from searchcore import Source
from searchcore.puzzles import Exact

_COLUMNS = {
    "start": ["start time", "starts", "begin", "begins", "from", "check in", "arrival", "start date"],
    "end": ["end time", "ends", "finish", "finish time", "stop", "to", "until", "check out", "end date"],
    "weight": ["value", "profit", "priority", "score", "revenue", "price", "pay", "reward"],
    "name": ["job", "task", "event", "title", "subject", "label", "id"],
    "start date": ["begin date", "from date", "date", "event date", "start day", "day", "weekday"],
    "end date": ["finish date", "to date", "end day"],
    "time zone": ["tz", "utc offset"],
}
_OPTIONAL = list(_COLUMNS)[3:]
_KNOWN = {name for column, others in _COLUMNS.items() for name in (column, *others)}

_CLOCK = re.compile(r"(\d{1,2})(?::([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,6}))?)?)?\s*(?:([ap])\.?m\.?)?", re.I)
_DATE = re.compile(
    r"(\d{4})([-/.])(\d{1,2})\2(\d{1,2})(?:(?:T|\s+)(.+?)\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?", re.I
)
_NAMED = re.compile(r"(?:(\d\d?)[ -]([a-z]{3,9})|([a-z]{3,9}) (\d\d?),?)[ -](\d{4})(.*)", re.I)
_YEAR_LAST = re.compile(r"\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b")
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_DAY, _MICROSECOND, _EPOCH = timedelta(days=1), timedelta(microseconds=1), datetime(1970, 1, 1)
_OF_DAY = "a time of day"


def read_intervals(source: Source) -> tuple[list[tuple[Any, Any, Any]], list[str]]:
    """The `(start, end, weight)` rows of a file, with numbers for times, and a name for each."""
    source.longest_line = 1_000_000
    spans: list[tuple[Any, Any]] = []
    weights, names = [], []
    usual = None
    for line, (start, end, weight, name, first_day, last_day, zone) in _rows(source):
        opens, kind = _time_on(source, first_day, start, line)
        closes, end_kind = _time_on(source, last_day or first_day, end, line)
        usual = usual or (kind, zone)
        if kind != usual[0] or end_kind != usual[0]:
            cell, kind = (start, kind) if kind != usual[0] else (end, end_kind)
            raise source.error(f"{cell!r:.40} is {kind}, but the first start is {usual[0]}", line)
        if zone != usual[1] and kind != "a date with a time zone":
            raise source.error("the time zones differ; write each time as 2025-03-01 09:00+01:00", line)
        if closes < opens:
            hint = "; give both dates for one that passes midnight" * isinstance(parse_time(end), timedelta)
            raise source.error(f"this interval ends before it starts: {start} to {end}{hint}", line)
        spans.append((opens, closes))
        weights.append(source.number(weight, line))
        names.append(f"{first_day * (first_day != start)} {start} to {end}  {name}".strip())
    return [(*span, weight) for span, weight in zip(spans, Exact(weights).floats(), strict=True)], names


def _rows(source: Source) -> Iterator[tuple[int, Sequence[str]]]:
    if source.has_table(_COLUMNS, _OPTIONAL):
        yield from source.whole_table(_COLUMNS, _OPTIONAL)
        return
    wanted = "expected a header that names the columns start, end and weight, or those three in each row"
    line, cells = next(source.rows(), (1, []))
    # Three columns under other names might be in any order.
    named = len(cells) == 3 and all(map(str.isalpha, cells)) and _KNOWN & set(map(str.casefold, cells))
    if named or not any(source.number_rows()):
        raise source.error(wanted, line)
    for line, cells in source.number_rows():
        if len(cells) != 3:
            raise source.error(wanted, line)
        yield line, cells + [""] * len(_OPTIONAL)


def _time_on(source: Source, day: str, cell: str, line: int) -> tuple[Any, str]:
    """As `_time`, on the day that another column gives: a date, a day of the week or a day's number."""
    time, kind = _time(source, cell, line)
    if day in ("", cell) or kind.startswith("a date"):
        return time, kind
    if kind != _OF_DAY:
        raise source.error(f"beside the day {day!r:.40}, write {cell!r:.40} as a time such as 9:00", line)
    if weekday := _place_in(_WEEKDAYS, day):
        return weekday * _DAY // _MICROSECOND + time, "a time on a day of the week"
    midnight, kind = _time(source, day, line)
    if kind == _OF_DAY:
        raise source.error(f"expected a date, found {day!r:.40}", line)
    if kind == "a number":
        return midnight * (_DAY // _MICROSECOND) + time, "a time on a numbered day"
    return midnight + time, kind


def _time(source: Source, cell: str, line: int) -> tuple[Any, str]:
    """A number that sorts as the cell does, and what kind of time the cell is."""
    if cell.isdecimal():
        return source.number(cell, line), "a number"
    moment = parse_time(cell)
    if isinstance(moment, timedelta):
        return moment // _MICROSECOND, _OF_DAY
    if moment is not None:
        epoch, has = (_EPOCH.replace(tzinfo=UTC), "with") if moment.tzinfo else (_EPOCH, "without")
        return (moment - epoch) // _MICROSECOND, f"a date {has} a time zone"
    if _YEAR_LAST.match(cell) and not re.fullmatch(r"\d{1,2}(\.\d{3})+", cell):
        raise source.error(f"{cell!r:.40} may have its day or its month first; write YYYY-MM-DD", line)
    if ":" in cell or cell.count("-") > 1 or not cell.lstrip("+-.\u2212")[:1].isdecimal():
        raise source.error(f"expected a number, an ISO date or a time of day, found {cell!r:.40}", line)
    return source.number(cell, line), "a number"


def parse_time(text: str) -> datetime | timedelta | None:
    """A date that has its year first or its month named, and perhaps a time; or a time since midnight."""
    text = text.strip()
    if len(text) > 60:
        return None
    if not (date := _DATE.fullmatch(text) or _DATE.fullmatch(_month_in_digits(text))):
        return _time_of_day(text)
    year, _, month, day, clock, zone = date.groups()
    since_midnight = _time_of_day(clock) if clock else timedelta()
    if since_midnight is None:
        return None
    zone = (zone or "").upper().replace("UTC", "Z")
    try:
        return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T00:00{zone}") + since_midnight
    except (ValueError, OverflowError):
        return None


def _month_in_digits(text: str) -> str:
    """Rewrite "3 Jan 2025 9:00" or "January 3, 2025 9:00" as "2025-1-3 9:00"."""
    if (named := _NAMED.fullmatch(text)) and (month := _place_in(_MONTHS, named[2] or named[3])):
        return f"{named[5]}-{month}-{named[1] or named[4]}{named[6]}"
    return text


def _place_in(names: str, name: str) -> int | None:
    """Which of the names, from 1, starts with these three or more letters."""
    places = (place for place, full in enumerate(names.split(), 1) if full.startswith(name.lower()))
    return next(places, None) if len(name) > 2 else None


def _time_of_day(text: str) -> timedelta | None:
    if not (clock := _CLOCK.fullmatch(text)) or not (clock[2] or clock[5]):
        return None
    hours, minutes, seconds = (int(part or 0) for part in clock.group(1, 2, 3))
    if clock[5]:
        if not 1 <= hours <= 12:
            return None
        hours = hours % 12 + 12 * (clock[5] in "pP")
    time = timedelta(0, 3600 * hours + 60 * minutes + seconds, int((clock[4] or "").ljust(6, "0")))
    return time if time <= _DAY else None
