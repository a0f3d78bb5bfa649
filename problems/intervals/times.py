"""Dates and times of day as people write them."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

_CLOCK = re.compile(r"(\d{1,2})(?::([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,6}))?)?)?\s*(?:([ap])\.?m\.?)?", re.I)
_DATE = re.compile(
    r"(\d{4})([-/.])(\d{1,2})\2(\d{1,2})(?:(?:T|\s+)(.+?)\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?", re.I
)
_NAMED = re.compile(r"(?:(\d\d?)[ -]([a-z]{3,9})|([a-z]{3,9}) (\d\d?),?)[ -](\d{4})(.*)", re.I)
_MONTHS = "january february march april may june july august september october november december"
_DAY = timedelta(days=1)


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
    if named := _NAMED.fullmatch(text):
        day, name = (named[1], named[2]) if named[1] else (named[4], named[3])
        for month, full in enumerate(_MONTHS.split(), 1):
            if full.startswith(name.lower()):
                return f"{named[5]}-{month}-{day}{named[6]}"
    return text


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
