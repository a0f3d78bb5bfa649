"""The JSON line that `solve` writes for each instance."""

from __future__ import annotations

import enum
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from searchcore.core.errors import InputError
from searchcore.core.result import Result, Stats, Status

SCHEMA = 1
OPENING = '{"schema": '


def to_json(value: Any) -> str:
    """Strict JSON for anything that a puzzle may give. Integers and decimals keep every digit."""
    try:
        return _ENCODER.encode(value)
    except (TypeError, ValueError):
        return _unusual(value)


_ENCODER = json.JSONEncoder(allow_nan=False)


def _unusual(value: Any) -> str:
    from decimal import Decimal
    from numbers import Real

    if isinstance(value, enum.Enum):
        return to_json(value.name)
    if hasattr(value, "tolist"):
        return to_json(value.tolist())
    if isinstance(value, int | Decimal):
        return format(Decimal(value), "f") if Decimal(value).is_finite() else "null"
    if isinstance(value, Real):
        return "null" if not math.isfinite(value) else repr(float(value))
    if attrs.has(type(value)):
        value = attrs.asdict(value, recurse=False)
    elif hasattr(value, "__dataclass_fields__"):
        value = {name: getattr(value, name) for name in value.__dataclass_fields__}
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_key(key)}: {to_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, set | frozenset):
        return "[" + ", ".join(sorted(map(to_json, value))) + "]"
    if isinstance(value, Sequence):
        return "[" + ", ".join(map(to_json, value)) + "]"
    return to_json(str(value))


def _key(key: Any) -> str:
    text = to_json(key)
    return text if text.startswith('"') else to_json(text)


def head(fingerprint: str | None) -> str:
    """How every line of one run starts, up to the instance's number."""
    named = f'"input": "{fingerprint}", ' if fingerprint else ""
    return f'{OPENING}{SCHEMA}, {named}"instance": '


_STATS = [field.name for field in attrs.fields(Stats)]


def for_result(
    start: str, number: int, result: Result[Any, Any], reported: Sequence[Any], actions: bool
) -> str:
    """The line for one search. `reported` is the value, the solution and the bound."""
    fields = {
        "status": result.status.value,
        "value": reported[0],
        "solution": reported[1],
        **({"actions": result.actions} if actions else {}),
        "optimal": result.optimal,
        "bound": reported[2],
        "reason": result.reason,
        "backend": result.backend,
        "stats": {name: getattr(result.stats, name) for name in _STATS},
    }
    return f"{start}{number}, {to_json(fields)[1:]}\n"


def for_error(start: str, number: int, error: InputError) -> str:
    """The line for an instance that is malformed, or whose puzzle raised an exception."""
    nothing = {"value": None, "solution": None, "optimal": False, "bound": None}
    fields = {"status": "error", **nothing, "reason": str(error), "line": error.line}
    return f"{start}{number}, {to_json(fields | {'backend': None, 'stats': {}})[1:]}\n"


def for_columns(start: str, first: int, columns: Mapping[str, Any], seconds: float) -> str:
    """The lines for a chunk, built a column at a time: this loop is what a million small puzzles cost."""
    count = len(columns["status"])
    statuses = columns["status"]
    solved = Status.SOLVED.value if statuses.count(Status.SOLVED) == count else None
    fields: list[tuple[str, _Column | str]] = [
        (start, _Column(map(repr, range(first, first + count)))),
        (', "status": ', to_json(solved) if solved else _Column([each.value for each in statuses], '"')),
        (', "value": ', _encoded(columns["value"])),
        (', "solution": ', _encoded(columns["solution"])),
        (', "optimal": ', _encoded(columns.get("optimal", [False]))),
        (', "bound": ', _encoded(columns.get("bound", [None]))),
        (', "reason": ', _encoded(columns.get("reason", [None]))),
        (f', "backend": {to_json(columns["backend"])}, "stats": {{"seconds": ', f"{seconds / count:.3g}"),
        *((f', "{name}": ', _encoded(columns[name])) for name in _STATS if name in columns),
    ]
    # One line is a list of pieces, with a gap for each column that varies; the gaps are filled by slices.
    line, varying = [""], []
    for label, column in fields:
        if isinstance(column, str):
            line[-1] += label + column
        else:
            line[-1] += label + column.quote
            varying.append((len(line), column.texts))
            line += ["", column.quote]
    line[-1] += "}}\n"
    pieces = line * count
    for place, texts in varying:
        pieces[place :: len(line)] = texts
    return "".join(pieces)


class _Column(NamedTuple):
    texts: Iterable[str]
    quote: str = ""


def _encoded(column: Sequence[Any]) -> _Column | str:
    """JSON for each entry, or one string if they are all the same."""
    kinds = set(map(type, column))
    if len(kinds) == 1 and column[0] == column[-1] and column.count(column[0]) == len(column):
        return to_json(column[0])
    if kinds == {str} and "".join(column).encode("ascii", "replace").isalnum():
        return _Column(column, '"')
    if kinds == {int} and -(2**64) < min(column) <= max(column) < 2**64:
        return _Column(map(repr, column))
    return _Column(map(to_json, column))
