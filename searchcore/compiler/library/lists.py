"""The methods of lists and deques."""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import sequences

_LONGEST_SORT = 5000


def deque_(items: Any = ()) -> Any:
    result = op.new("deque")
    extend(result, items)
    return result


def append(items: Any, item: Any) -> None:
    op.push(items, item)


def appendleft(items: Any, item: Any) -> None:
    op.insert_at(items, 0, item)


def extend(items: Any, more: Any) -> None:
    for item in tuple(more) if op.is_mutable(more) else more:
        op.push(items, item)


def insert(items: Any, index: int, item: Any) -> None:
    op.insert_at(items, sequences.span(len(items), index, None)[0], item)


def pop(items: Any, index: int = -1) -> Any:
    item = items[index]
    op.remove_at(items, index + len(items) if index < 0 else index)
    return item


def popleft(items: Any) -> Any:
    return pop(items, 0)


def remove(items: Any, item: Any) -> None:
    op.remove_at(items, sequences.index(items, item))


def clear(items: Any) -> None:
    op.truncate(items, 0)


def copy(items: Any) -> Any:
    return op.copy_as(items, op.kind(items))


def splice(items: Any, start: Any, stop: Any, new: Any) -> None:
    """`items[start:stop] = new`."""
    first, size = sequences.span(len(items), start, stop)
    middle, tail = tuple(new), tuple(items)[first + size :]
    op.truncate(items, first)
    extend(items, middle)
    extend(items, tail)


def reverse(items: Any) -> None:
    last = len(items) - 1
    for i in range(len(items) // 2):
        items[i], items[last - i] = items[last - i], items[i]


def sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    """Insertion sort: stable, and the quickest for the few items of a state."""
    if len(items) > _LONGEST_SORT:
        op.fault("this sorts more than 5000 items in one step; sort them before the search")
    ranks = items if key is None else [key(item) for item in items]
    for i in range(1, len(items)):
        item, rank, j = op.peek(items, i), op.peek(ranks, i), i
        while j > 0:
            previous = op.plus(j, -1)
            other = op.peek(ranks, previous)
            if not (other < rank if reverse else rank < other):
                break
            op.poke(ranks, j, other)
            if key is not None:
                op.poke(items, j, op.peek(items, previous))
            j = previous
        op.poke(ranks, j, rank)
        if key is not None:
            op.poke(items, j, item)


METHODS = {
    f.__name__: f
    for f in (append, appendleft, extend, insert, pop, popleft, remove, clear, copy, reverse, sort)
}
