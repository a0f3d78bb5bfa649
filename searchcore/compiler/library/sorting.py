"""Stable sorts: by insertion for the few items of a state, and by merging for more."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import memory

__unchecked__ = True

_RUN = 12


def sort(items: Any, *, key: Any = None, reverse: Any = False) -> None:
    if op.kind(reverse) not in ("bool", "int"):
        op.fault("reverse must be a bool")
    memory.writable(items)
    if key is None:
        _sort(items, _after if op.is_known(reverse) and reverse else _before, reverse, _itself)
        return
    ranked = [(key(item), item) for item in items]
    _sort(ranked, _first_after if op.is_known(reverse) and reverse else _first_before, reverse, _first)
    if len(items) != len(ranked):
        op.fault("the list changed while it was sorted")
    for i in range(len(items)):
        memory.poke(items, i, memory.peek(ranked, i)[1])


def _sort(items: Any, before: Any, reverse: Any, rank: Any) -> None:
    turned = not op.is_known(reverse) and reverse
    if turned:
        items.reverse()
    if len(items) <= 2 * _RUN:
        insertion_sort(items, before, 0, len(items))
    else:
        merge_sort(items, before)
    if turned:
        items.reverse()
    for i in range(1, len(items)):
        _check_order(rank(memory.peek(items, i - 1)), rank(memory.peek(items, i)), reverse)


def _check_order(a: Any, b: Any, reverse: Any) -> None:
    """Where some items have no order among them, the result would depend on the algorithm."""
    if op.holds(a, ("float", "number", "set", "frozenset")) and not (a == b or (b < a if reverse else a < b)):
        op.fault("these items have no one order, as NaNs and sets have not")


def _itself(item: Any) -> Any:
    return item


def _first(pair: Any) -> Any:
    return pair[0]


def _before(a: Any, b: Any) -> Any:
    return a < b


def _after(a: Any, b: Any) -> Any:
    return b < a


def _first_before(a: Any, b: Any) -> Any:
    return a[0] < b[0]


def _first_after(a: Any, b: Any) -> Any:
    return b[0] < a[0]


def insertion_sort(items: Any, before: Any, start: int, stop: int) -> None:
    for i in range(start + 1, stop):
        item, j = memory.peek(items, i), i
        while j > start and before(item, memory.peek(items, j - 1)):
            memory.slide(items, j - 1, j)
            j -= 1
        memory.poke(items, j, item)


@op.outlined
def merge_sort(items: Any, before: Any) -> None:
    """Bottom up. Runs that are already in order are left alone."""
    size, width = len(items), _RUN
    for start in range(0, size, _RUN):
        insertion_sort(items, before, start, min(start + _RUN, size))
    left = memory.copy_as(items, "list")
    while width < size:
        start = 0
        while start + width < size:
            if before(memory.peek(items, start + width), memory.peek(items, start + width - 1)):
                _merge(items, left, before, start, width, min(start + 2 * width, size))
            start += 2 * width
        width *= 2


def _merge(items: Any, left: Any, before: Any, start: int, width: int, stop: int) -> None:
    for k in range(width):
        memory.poke(left, k, memory.peek(items, start + k))
    i, j = 0, start + width
    while i < width:
        at = i + j - width
        if j < stop and before(memory.peek(items, j), memory.peek(left, i)):
            memory.slide(items, j, at)
            j += 1
        else:
            memory.poke(items, at, memory.peek(left, i))
            i += 1
