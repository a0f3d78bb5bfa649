"""Priority queues of node numbers: the least priority first, and among equals the highest number."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.primitives import float_bits, float_of
from searchcore.parts.native.vec import Vec

__unchecked__ = True

_BUCKETS = 1 << 18
_LEVELS, _DIGIT_BITS = 11, 6
_LISTS = _LEVELS << _DIGIT_BITS
_LARGEST = 2**63 - 1
_MOST_LISTED = 1 << 18
"""So that no list takes long to share out, since nothing looks at the limits meanwhile."""


def queue_for(like: Any) -> Any:
    """The quickest queue for priorities of this type. Push nodes 0, 1, 2, ... in order."""
    return Buckets(like) if p.kind(like) == "int" else Radix(like)


def _precedes(a: tuple[Any, int], b: tuple[Any, int]) -> bool:
    return bool((a[0] < b[0]) | ((a[0] == b[0]) & (a[1] > b[1])))


class Heap:
    """A binary heap."""

    def __init__(self, like: Any) -> None:
        self.entries = Vec((like, 0))

    def __len__(self) -> int:
        return self.entries.size

    def push(self, priority: Any, node: int) -> None:
        self.entries.append((priority, node))
        self._lift(self.entries.size - 1, (priority, node))

    def _lift(self, hole: int, entry: tuple[Any, int]) -> None:
        entries = self.entries
        while hole and _precedes(entry, above := entries[(hole - 1) >> 1]):
            entries[hole] = above
            hole = (hole - 1) >> 1
        entries[hole] = entry

    def pop(self) -> tuple[Any, int]:
        """The hole sinks to the bottom, with no branch to mispredict; the last entry rises from there."""
        entries = self.entries
        first, last = entries[0], entries.pop()
        hole, child = 0, 1
        while child < entries.size:
            child += _precedes(entries[child + 1], entries[child]) & (child + 1 < entries.size)
            entries[hole] = entries[child]
            hole, child = child, 2 * child + 1
        self._lift(hole, last)
        return first


class Buckets:
    """A stack for each small int priority, and a heap for the rest."""

    def __init__(self, like: Any) -> None:
        self.heap = Heap(like)
        self.tops = Vec(0, "i4")
        self.below = Vec(0, "i4")
        self.filled = Vec(0)  # a bit for each bucket; the top of an empty one means nothing
        self.lowest = _BUCKETS  # no bucket under this one is filled
        self.stacked = self.upcoming = 0

    def __len__(self) -> int:
        return self.stacked + len(self.heap)

    def push(self, priority: Any, node: int) -> None:
        self.below.reserve(node + 1)
        if not p.is_below(priority, _BUCKETS):
            self.heap.push(priority, node)
            return
        bucket = priority
        if p.unlikely(bucket >> 6 >= self.filled.size):
            self.filled.resize((bucket >> 6) + 1)
            self.tops.reserve(64 * self.filled.size)
        word, bit = self.filled[bucket >> 6], 1 << bucket
        self.below[node] = self.tops[bucket] if word & bit else -1
        self.tops[bucket] = node
        self.filled[bucket >> 6] = word | bit
        self.lowest = bucket if bucket < self.lowest or not self.stacked else self.lowest
        self.stacked += 1

    def pop(self) -> tuple[Any, int]:
        if self.stacked:
            at = self.lowest >> 6
            while not (word := self.filled[at]):
                at += 1
            self.lowest = 64 * at + p.bits("cttz", word)
            priority = self.lowest
            if not self.heap or priority < self.heap.entries[0][0]:
                node = self.tops[self.lowest]
                self.tops[self.lowest] = under = self.below[node]
                self.filled[at] = word & (word - 1) if under < 0 else word
                self.stacked, self.upcoming = self.stacked - 1, max(under, 0)
                return priority, node
        return self.heap.pop()


class Radix:
    """A radix heap on the bits of float priorities, and a binary heap for those that fall below `floor`.

    A key is listed under the highest digit in which it differs from `floor`: the digit's position is the
    level, and its value chooses one of that level's 64 lists. So the first list that is filled holds the
    least key. Where that key is not at its head, it becomes the floor, and the list is shared out below.

    `links` holds the head of each list, and after those the next of each entry; 0 ends a list.
    """

    def __init__(self, like: Any) -> None:
        self.heap = Heap(like)
        self.entries, self.links = Vec((0, 0)), Vec(0, "i4")
        self.tails, self.nearest, self.filled = Vec(0, "i4"), Vec(0), Vec(0)
        self.entries.reserve(_LISTS)
        self.entries.size = _LISTS
        self.links.resize(_LISTS)
        self.tails.reserve(_LISTS)
        self.nearest.resize(_LISTS)  # how far below `_LARGEST` each list's least key is, or once was
        self.filled.resize(_LEVELS)  # a bit for each list
        self.levels = self.floor = self.listed = self.free = self.upcoming = 0
        self.entries[0] = 0, 0

    def __len__(self) -> int:
        return self.listed + len(self.heap)

    def push(self, priority: Any, node: int) -> None:
        key = float_bits(priority)
        if p.unlikely((key < self.floor) | (self.listed == _MOST_LISTED)):
            self.heap.push(priority, node)
            return
        if p.unlikely(not self.free):
            self.free = self.links.size
            self.links.append(0)
            self.entries.append((0, 0))
        entry, head = self.free, self._enter(key)
        self.free, self.entries[entry] = self.links[entry], (key, node)
        self.links[entry], self.links[head] = self.links[head], entry
        self.listed += 1

    def _enter(self, key: int) -> int:
        """The list for a key, which is told of it."""
        level = (63 - p.bits("ctlz", key ^ self.floor | 1)) * 43 >> 8  # divides by six
        digit = key >> level * _DIGIT_BITS & 63
        head = level << _DIGIT_BITS | digit
        self.levels |= 1 << level
        self.filled[level] |= 1 << digit
        self.nearest[head] = max(self.nearest[head], _LARGEST - key)
        return head

    def _leave(self, head: int, rest: int) -> None:
        """Cut the first list down to `rest`."""
        level, emptied = head >> _DIGIT_BITS, rest == 0
        self.links[head] = rest
        self.nearest[head] &= emptied - 1
        self.filled[level] = word = self.filled[level] & (self.filled[level] - emptied)
        self.levels &= self.levels - (word == 0)

    def _first(self) -> int:
        """The list whose head is the newest entry of the least key."""
        while True:
            level = p.bits("cttz", self.levels)
            head = level << _DIGIT_BITS | p.bits("cttz", self.filled[level])
            entry, least = self.links[head], _LARGEST - self.nearest[head]
            if self.entries[entry][0] == least:
                return head
            self.floor = least
            self._leave(head, 0)
            while entry:  # each goes to the end of its new list, which keeps ties in order
                head = self._enter(self.entries[entry][0])
                last = self.tails[head]
                self.links[head + (last - head & -(self.links[head] != 0))] = self.tails[head] = entry
                self.links[entry], entry = 0, self.links[entry]

    def pop(self) -> tuple[Any, int]:
        if self.listed and not (p.unlikely(self.heap) and self.heap.entries[0][0] < float_of(self.floor)):
            head = self._first()
            entry = self.links[head]
            key, node = self.entries[entry]
            if not (p.unlikely(self.heap) and _precedes(self.heap.entries[0], (float_of(key), node))):
                self._leave(head, self.links[entry])
                self.upcoming = self.entries[self.links[entry]][1]
                self.links[entry], self.free = self.free, entry
                self.listed -= 1
                return float_of(key), node
        return self.heap.pop()
