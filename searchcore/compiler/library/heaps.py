"""`heapq`. Items move exactly as they do in Python, since a program may look at the list."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import memory


def _heap(items: Any) -> Any:
    if op.kind(items) != "list":
        op.fault("a heap is a list")
    memory.writable(items)
    return items


def _rise(heap: Any, top: int, i: int, item: Any) -> None:
    """Put an item in the gap at `i`, or as far above it as it belongs."""
    while i > top and item < memory.peek(heap, (i - 1) >> 1):
        memory.slide(heap, (i - 1) >> 1, i)
        i = (i - 1) >> 1
    memory.poke(heap, i, item)


def _sink(heap: Any, top: int, item: Any) -> None:
    """Move the gap at `top` down to a leaf along the lesser children, and let an item rise from there."""
    i = top
    while (child := 2 * i + 1) < len(heap):
        if child + 1 < len(heap) and not memory.peek(heap, child) < memory.peek(heap, child + 1):
            child += 1
        memory.slide(heap, child, i)
        i = child
    _rise(heap, top, i, item)


def heappush_(heap: Any, item: Any, /) -> None:
    memory.push(_heap(heap), item)
    _rise(heap, 0, len(heap) - 1, item)


def heappop_(heap: Any, /) -> Any:
    last = _heap(heap).pop()
    return heapreplace_(heap, last) if heap else last


def heapreplace_(heap: Any, item: Any, /) -> Any:
    if not _heap(heap):
        op.throw(IndexError, "the heap is empty")
    least = memory.peek(heap, 0)
    _sink(heap, 0, item)
    return least


def heappushpop_(heap: Any, item: Any, /) -> Any:
    return heapreplace_(heap, item) if _heap(heap) and memory.peek(heap, 0) < item else item


def heapify_(heap: Any, /) -> None:
    for i in range(len(_heap(heap)) // 2 - 1, -1, -1):
        _sink(heap, i, memory.peek(heap, i))


def nsmallest_(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[:n] if n > 0 else []


def nlargest_(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []
