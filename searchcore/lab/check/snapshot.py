"""A frozen copy of what a value holds now, to notice a change or to stand in for a broken hash."""

from __future__ import annotations

import enum
from collections import defaultdict, deque
from collections.abc import Hashable
from functools import cached_property
from itertools import islice
from typing import Any

_ATOMS = frozenset({int, str, bytes, bool, float, type(None)})
_MOST_ITEMS = 10_000


def is_plain(value: Any) -> bool:
    """Whether a value is built of Python's own immutable types, whose hash and equality can be trusted."""
    if type(value) is tuple or type(value) is frozenset:
        return {*map(type, value)} <= _ATOMS or all(map(is_plain, value))
    return type(value) in _ATOMS


def fields(value: object) -> dict[str, Any]:
    """An object's public attributes. Private ones and cached properties may fairly change."""
    names = list(getattr(value, "__dict__", ()))
    for base in type(value).__mro__:
        slots = vars(base).get("__slots__", ())
        names += [slots] if isinstance(slots, str) else slots
    if declared := getattr(type(value), "__attrs_attrs__", None):
        names = [field.name for field in declared]
    return {
        name: getattr(value, name, None)
        for name in names
        if not name.startswith("_") and not isinstance(getattr(type(value), name, None), cached_property)
    }


def snapshot(value: Any, objects: int = 3, depth: int = 8) -> Hashable:
    """Follows containers `depth` levels down, and the attributes of at most `objects` nested objects."""
    if type(value) in _ATOMS or isinstance(value, enum.Enum):
        return value if value == value else "nan"
    if not depth or isinstance(value, defaultdict):  # merely reading a defaultdict changes it
        return None
    if isinstance(value, tuple | list | deque | set | frozenset | dict):
        items = islice(value.items() if isinstance(value, dict) else value, _MOST_ITEMS)
        parts = (item if type(item) is int else snapshot(item, objects, depth - 1) for item in items)
        return len(value), frozenset(parts) if isinstance(value, set | frozenset | dict) else tuple(parts)
    if isinstance(value, bytearray):
        return bytes(value)
    if hasattr(type(value), "tobytes"):
        return hash(value.tobytes()) if getattr(value, "nbytes", 0) < 1 << 24 else None
    if not objects or callable(value):
        return None
    if held := fields(value):
        return type(value).__qualname__, snapshot(held, objects - 1, depth)
    try:
        return None if hash(value) == object.__hash__(value) else (value, hash(value))
    except TypeError:
        return None


def attributes(problem: Any) -> dict[str, Any]:
    """A snapshot of each attribute, to tell later whether a method has changed it."""
    return {name: snapshot(value, objects=0) for name, value in fields(problem).items()}
