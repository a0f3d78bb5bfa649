"""Deques: items in a row, with spare room at both ends, which is used again as a ring buffer would use it."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import lists, memory
from searchcore.compiler.lower.containers import CAPACITY, SPARE


def deque_(items: Any = (), /) -> Any:
    result = memory.new("deque")
    lists.extend(result, items)
    return result


def make_room(items: Any) -> None:
    """Move the items to the middle of their block, or of a new one if they fill more than a third of it."""
    size, block = len(items), memory.header(items, SPARE) + memory.header(items, CAPACITY)
    if 3 * size + 4 <= block:
        spare = (block - size) >> 1
        memory.move(items, spare, block - spare, False)
    else:
        memory.move(items, size + 4, 3 * size + 4, True)


def appendleft(items: Any, item: Any, /) -> None:
    memory.admit(items, item)
    if not memory.header(items, SPARE):
        make_room(items)
    memory.push_front(items, item)


def extendleft(items: Any, more: Any, /) -> None:
    for item in tuple(more) if op.kind(more) == "deque" else more:
        appendleft(items, item)


def pop(items: Any) -> Any:
    return lists.pop(items)


def popleft(items: Any) -> Any:
    return lists.pop(items, 0)


def rotate(items: Any, steps: int = 1, /) -> None:
    memory.changing(items)
    steps = op.as_int(steps) % max(len(items), 1)
    if 2 * steps <= len(items):
        for _ in range(steps):
            appendleft(items, pop(items))
    else:
        for _ in range(len(items) - steps):
            memory.push(items, popleft(items))


METHODS = {f.__name__: f for f in (appendleft, extendleft, pop, popleft, rotate)}
