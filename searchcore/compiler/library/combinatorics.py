"""The products and selections of `itertools`. The recursion here unfolds into nested loops when compiling."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import memory

_NESTED = 4


def _product(pools: Any, chosen: Any) -> Any:
    if len(pools) == 0:
        yield chosen
    else:
        for item in pools[0]:
            yield from _product(pools[1:], (*chosen, item))


def _pool(items: Any) -> Any:
    """The items in memory, so that a loop over them is not unrolled."""
    return items if op.kind(items) == "range" else memory.frozen(list(items), "tuple")


def product_(*iterables: Any, repeat: int = 1) -> Any:
    if repeat < 0:
        op.fault("repeat is negative")
    if op.is_known(len(iterables)) and op.is_known(repeat) and len(iterables) * repeat <= 2 * _NESTED:
        return _product(op.each(_pool, iterables) * repeat, ())
    return _odometer([memory.frozen(list(items), "tuple") for items in iterables] * repeat)


def _odometer(rows: Any) -> Any:
    at = [0] * len(rows)
    more = all(rows)
    while more:
        yield tuple(row[i] for row, i in zip(rows, at, strict=True))
        k = len(rows) - 1
        while k >= 0 and at[k] == len(rows[k]) - 1:
            at[k], k = 0, k - 1
        more = k >= 0
        if more:
            at[k] += 1


def _may_follow(at: Any, depth: int, i: int, gap: Any) -> bool:
    return gap is not None or not any(at[k] == i for k in range(depth))


def _nested(pool: Any, r: int, gap: Any, at: Any) -> Any:
    if len(at) == r:
        yield op.each(lambda i: pool[i], at)
    else:
        for i in range(0 if gap is None or len(at) == 0 else at[-1] + gap, len(pool)):
            if gap is not None or i not in at:
                yield from _nested(pool, r, gap, (*at, i))


def _selections(pool: Any, r: int, gap: Any) -> Any:
    """Each way to pick r positions, in order: rising by `gap` or more, or all different if it is None."""
    if op.as_int(r) < 0:
        op.fault("r is negative")
    if op.is_known(r) and r <= _NESTED:
        yield from _nested(pool, r, gap, ())
        return
    at, depth = [0] * (r + 1), 0
    while depth >= 0:
        if depth == r:
            yield memory.frozen([pool[at[k]] for k in range(r)], "tuple")
        elif at[depth] < len(pool):
            if _may_follow(at, depth, at[depth], gap):
                at[depth + 1] = 0 if gap is None else at[depth] + gap
                depth += 1
            else:
                at[depth] += 1
            continue
        depth -= 1
        if depth >= 0:
            at[depth] += 1


def combinations_(items: Any, r: int) -> Any:
    return _selections(_pool(items), r, 1)


def combinations_with_replacement_(items: Any, r: int) -> Any:
    return _selections(_pool(items), r, 0)


def permutations_(items: Any, r: Any = None) -> Any:
    pool = _pool(items)
    return _selections(pool, len(pool) if r is None else r, None)
