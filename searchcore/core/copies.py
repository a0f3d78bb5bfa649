"""Copying and measuring a state that changes in place."""

from __future__ import annotations

import copy
import enum
from collections import deque
from types import MemberDescriptorType
from typing import Any

HELD_TWICE = "the state holds one list or object in two places; hold a copy, or its index"

_ATOMS = frozenset({int, float, bool, str, bytes, complex, type(None)})
_CONTAINERS = (list, tuple, deque, set, frozenset, dict, bytearray)


def copied(value: Any, memo: dict[int, Any]) -> Any:
    """`copy.deepcopy(value, memo)`, but many times quicker for lists of numbers and records of those."""
    cls = type(value)
    if cls in _ATOMS:
        return value
    if id(value) in memo:
        return memo[id(value)]
    if cls is tuple:
        return value if _is_flat(value) else tuple([copied(item, memo) for item in value])
    if cls is list:
        made = memo[id(value)] = value.copy()
        if not _is_flat(value):
            made[:] = [copied(item, memo) for item in value]
        return made
    for item in _fields(value):
        if type(item) is list:
            copied(item, memo)  # deepcopy then finds it in the memo
    return copy.deepcopy(value, memo)


def measure(state: Any, skip: object = None) -> tuple[int, bool]:
    """How many items a state holds, and whether it holds one changeable thing in two places."""
    size, seen, twice, waiting = 0, {id(skip)}, False, [state]
    while waiting:
        value = waiting.pop()
        if type(value) in _ATOMS or isinstance(value, enum.Enum) or value is skip:
            continue
        inside: Any = value if isinstance(value, _CONTAINERS) else _fields(value)
        if id(value) in seen and not isinstance(value, tuple | frozenset):
            twice = True
            continue
        seen.add(id(value))
        size += len(inside) or (value.size if hasattr(value, "dtype") else 0)
        if not _is_flat(inside := inside.values() if isinstance(inside, dict) else inside):
            waiting += inside
    return size, twice


def is_unchangeable(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(is_unchangeable, value))
    return type(value) in _ATOMS


def _is_flat(items: Any) -> bool:
    return _ATOMS.issuperset(map(type, items))


def _fields(value: Any) -> list[Any]:
    """The attributes of an object, whether in slots or not."""
    if isinstance(value, tuple):
        return list(value)
    if callable(value):
        return []
    slots = [
        getattr(value, name, None)
        for cls in type(value).__mro__
        if "__slots__" in vars(cls)
        for name, held in vars(cls).items()
        if type(held) is MemberDescriptorType
    ]
    return [*slots, *getattr(value, "__dict__", {}).values()]
