"""`collections.Counter`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import dicts, memory
from searchcore.compiler.library import intrinsics as op


def counter_(source: Any = (), /, **more: Any) -> Any:
    counts = memory.new("Counter")
    update(counts, source)
    if more:
        update(counts, dict(more))
    return counts


def _amounts(source: Any) -> Any:
    if op.is_users(source) and op.kind(source) != "tuple":
        op.refuse("a Counter is filled from a dict, or from items; make a list of them")
    return memory.pairs(source) if op.is_dict(source) else ((item, 1) for item in source)


def update(counts: Any, source: Any, /) -> None:
    if op.is_dict(source) and not counts:
        dicts.update(counts, source)
        return
    for key, amount in _amounts(source):
        memory.admit(counts, (op.key(key), amount + 0))
        i = dicts.find(counts, key)
        if i >= 0:
            own, count = memory.peek(counts, i)
            memory.poke(counts, i, (own, amount + count))
        else:
            dicts.append(counts, key, amount + 0)


def subtract(counts: Any, source: Any, /) -> None:
    for key, amount in _amounts(source):
        counts[key] -= amount


def total(counts: Any) -> Any:
    return sum(counts.values())


def elements(counts: Any) -> Any:
    for key, count in memory.pairs(counts):
        for _ in range(count):
            yield key


def most_common(counts: Any, n: Any = None) -> Any:
    ranked = sorted(counts.items(), key=lambda pair: pair[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def signed(counts: Any, symbol: str) -> Any:
    """`+counts` or `-counts`."""
    amounts = ((key, count if symbol == "+" else 0 - count) for key, count in memory.pairs(counts))
    return counter_({key: count for key, count in amounts if count > 0})


def combined(a: Any, b: Any, symbol: str) -> Any:
    """`a + b`, `a - b`, `a | b` or `a & b`."""
    result = dicts.copy_as(a, "Counter")
    combine(result, b, symbol)
    return result


def combine(counts: Any, other: Any, symbol: str) -> None:
    """The same in place. Only positive counts are kept."""
    for key in counts if symbol == "&" else other:
        own, theirs = counts[key], other[key]
        if symbol in ("+", "-"):
            counts[key] = own + theirs if symbol == "+" else own - theirs
        elif theirs > own if symbol == "|" else theirs < own:
            counts[key] = theirs
    for key in [key for key, count in memory.pairs(counts) if not count > 0]:
        dicts.pop(counts, key)


METHODS = {f.__name__: f for f in (update, subtract, total, elements, most_common)}
