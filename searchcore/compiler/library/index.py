"""The hash index of a large set or dict that compiled code made.

Its words are a shift, how many positions it has room for, a link for each, and twice as many buckets.
"""

from __future__ import annotations

from typing import Any

from searchcore.compiler.library import intrinsics as op
from searchcore.compiler.library import memory
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.compiler.lower.containers import INDEX, LENGTH, SPARE

__unchecked__ = True

_SHIFT, _ROOM, _LINKS = range(3)
_END, _HOLE = -1, -2


def key_at(items: Any, i: int) -> Any:
    return memory.peek(items, i)[0] if op.is_dict(items) else memory.peek(items, i)


def _bucket(index: Any, key: Any) -> Any:
    hashed = op.hash_of(key) * MULTIPLIER
    hashed = (hashed ^ hashed >> 32) * MULTIPLIER
    return _LINKS + index[_ROOM] + (hashed >> index[_SHIFT] & 2 * index[_ROOM] - 1)


def _link(items: Any, i: int) -> None:
    index = memory.header(items, INDEX)
    bucket = _bucket(index, key_at(items, i))
    index[_LINKS + i], index[bucket] = index[bucket], i


@op.outlined
def _unlink(items: Any, i: int) -> None:
    index = memory.header(items, INDEX)
    at = _bucket(index, key_at(items, i))
    while index[at] != i:
        at = _LINKS + index[at]
    index[at], index[_LINKS + i] = index[_LINKS + i], _HOLE


@op.outlined
def find(items: Any, key: Any) -> Any:
    """The position of the key, or -1."""
    index = memory.header(items, INDEX)
    i = index[_bucket(index, key)]
    while i >= 0 and not op.same(key_at(items, i), key):
        i = index[_LINKS + i]
    return i


@op.outlined
def update(items: Any, everything: int) -> None:
    """Take in the last item, which is new. To take in `everything`, and whenever it is full, start afresh."""
    size, indexed = memory.header(items, LENGTH), memory.is_indexed(items)
    room, first = memory.header(items, INDEX)[_ROOM] if indexed else 0, size - 1
    if everything or size > room:
        if memory.header(items, SPARE):
            size = _close_holes(items, room)
        if 2 * size > room or not indexed:
            room = 4 << 64 - op.bits("ctlz", size | 8) >> 1
            memory.set_header(items, INDEX, memory.words(_LINKS + 3 * room))
        index, first = memory.header(items, INDEX), 0
        index[_SHIFT], index[_ROOM] = op.bits("ctlz", room), room
        for bucket in range(_LINKS + room, _LINKS + 3 * room):
            index[bucket] = _END
    for i in range(first, size):
        _link(items, i)


def _close_holes(items: Any, room: int) -> int:
    index, size = memory.header(items, INDEX), 0
    for i in range(memory.header(items, LENGTH)):
        if i >= room or index[_LINKS + i] != _HOLE:
            memory.slide(items, i, size)
            size += 1
    memory.set_header(items, LENGTH, size)
    memory.set_header(items, SPARE, 0)
    return size


def remove(items: Any, i: int) -> None:
    """A set's last item takes the place. A dict keeps its order, so it has a hole until it is read whole."""
    memory.changing(items)
    last = memory.header(items, LENGTH) - 1
    _unlink(items, i)
    if op.is_dict(items):
        holes, index = memory.header(items, SPARE) + 1, memory.header(items, INDEX)
        while holes and index[_LINKS + last] == _HOLE:
            holes, last = holes - 1, last - 1
        memory.set_header(items, SPARE, holes)
        last += 1
    elif i < last:
        _unlink(items, last)
        memory.slide(items, last, i)
        _link(items, i)
    memory.set_header(items, LENGTH, last)


def clear(items: Any) -> None:
    memory.truncate(items, 0)
    memory.set_header(items, SPARE, 0)
    memory.set_header(items, INDEX, None)
