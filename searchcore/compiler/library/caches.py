"""`functools.cache` and `lru_cache`, on a nested function or on one from outside."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import dicts, index, memory
from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.lower.containers import CHANGES


def cache_(function: Any, /) -> Any:
    memo = memory.new("dict")

    def cached(*args: Any) -> Any:
        key = op.spelled(memo, args)
        if (i := dicts.find(memo, key)) >= 0:
            return memory.peek(memo, i)[1]
        dicts.append(memo, key, value := function(*args))
        return value

    return cached


def lru_cache_(maxsize: Any = 128, typed: bool = False) -> Any:
    if op.kind(maxsize) not in ("int", "None"):
        return cache_(maxsize)
    if maxsize is not None and not (op.is_known(maxsize) and maxsize >= 128):
        op.refuse("a nested function's cache compiles with a maxsize of None, or 128 and more")
    return cache_


def recalled(memo: Any, key: Any, compute: Any, most: Any) -> Any:
    """The value in a cache that lasts for the search. One that is full is emptied if it has paid its way."""
    key = op.spelled(memo, key)
    if (i := dicts.find(memo, key)) >= 0:
        if most is not None:
            memory.set_header(memo, CHANGES, memory.header(memo, CHANGES) + 1)
        return memory.peek(memo, i)[1]
    value = compute()
    full = most is not None and len(memo) >= most
    if full and memory.header(memo, CHANGES) < 2 * len(memo):
        return value
    return op.lastingly(lambda: _store(memo, key, value, full))


def _store(memo: Any, key: Any, value: Any, full: bool) -> Any:
    if full:
        memory.truncate(memo, 0)
        memory.set_header(memo, CHANGES, 0)
        index.update(memo, 1)
    dicts.append(memo, op.kept(key), value := op.kept(value))
    return value


def copied(items: Any) -> Any:
    """A copy of a container, with `kept` items."""
    if op.is_dict(items):
        dicts.close_holes(items)
    copy = memory.blank_like(items)
    for i in range(len(items)):
        memory.poke(copy, i, op.kept(memory.peek(items, i)))
    if (op.is_dict(items) or op.kind(items) == "set") and memory.is_indexed(items):
        index.update(copy, 1)
    return copy
