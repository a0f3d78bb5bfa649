"""Dicts. One that comes from outside has a hash index; one made by compiled code is a list of pairs."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op


def _find(pairs: Any, key: Any) -> int:
    if op.is_table(pairs):
        i = op.first_in_bucket(pairs, key)
        while i >= 0 and op.peek(pairs, i)[0] != key:
            i = op.next_in_bucket(pairs, i)
        return i
    for i in range(len(pairs)):
        if op.peek(pairs, i)[0] == key:
            return i
    return -1


def dict_(source: Any = ()) -> Any:
    if op.kind(source) in ("dict", "defaultdict"):
        return op.copy_as(source, "dict")
    result = op.new("dict")
    update(result, source)
    return result


def contains(pairs: Any, key: Any) -> bool:
    return _find(pairs, key) >= 0


def get_item(pairs: Any, key: Any) -> Any:
    i = _find(pairs, key)
    if i >= 0:
        return op.peek(pairs, i)[1]
    return op.zero_like(pairs) if op.kind(pairs) == "defaultdict" else op.fault("the key is not there")


def set_item(pairs: Any, key: Any, value: Any) -> None:
    if op.is_mutable(key):
        op.fault("this is not hashable")
    i = _find(pairs, key)
    if i >= 0:
        op.poke(pairs, i, (op.peek(pairs, i)[0], value))
    else:
        op.push(pairs, (key, value))


def get(pairs: Any, key: Any, default: Any = None) -> Any:
    i = _find(pairs, key)
    return op.peek(pairs, i)[1] if i >= 0 else default


def setdefault(pairs: Any, key: Any, default: Any = None) -> Any:
    if key not in pairs:
        op.push(pairs, (key, default))
    return pairs[key]


def pop(pairs: Any, key: Any, *default: Any) -> Any:
    i = _find(pairs, key)
    if i < 0:
        return default[0]
    value = op.peek(pairs, i)[1]
    op.remove_at(pairs, i)
    return value


def update(pairs: Any, source: Any) -> None:
    for key, value in items(source) if op.kind(source) in ("dict", "defaultdict") else source:
        pairs[key] = value


def copy(pairs: Any) -> Any:
    if op.kind(pairs) == "defaultdict":
        op.refuse("copying a defaultdict does not compile; use dict() on it")
    return dict_(pairs)


def items(pairs: Any) -> Any:
    return op.frozen(op.copy_as(pairs, "list") if op.is_mutable(pairs) else pairs, "sequence")


def keys(pairs: Any) -> Any:
    return op.frozen([key for key, _ in items(pairs)], "sequence")


def values(pairs: Any) -> Any:
    return op.frozen([value for _, value in items(pairs)], "sequence")


METHODS = {f.__name__: f for f in (get, setdefault, pop, update, copy, items, keys, values)}
