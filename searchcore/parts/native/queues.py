"""Priority queues of node numbers: the least priority first, and among equals the highest number."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.vec import Vec

__unchecked__ = True

_BUCKETS = 1 << 18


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
    """A stack for each small whole priority, and a heap for the rest. Push nodes 0, 1, 2, ... in order."""

    def __init__(self, like: Any) -> None:
        self.zero = like
        self.heap = Heap(like)
        self.tops = Vec(0, "i4")
        self.below = Vec(0, "i4")
        self.filled = Vec(0)  # a bit for each bucket; the top of an empty one means nothing
        self.lowest = _BUCKETS  # no bucket under this one is filled
        self.stacked = 0

    def __len__(self) -> int:
        return self.stacked + len(self.heap)

    def push(self, priority: Any, node: int) -> None:
        self.below.reserve(node + 1)
        if not (
            0 <= priority < _BUCKETS and (p.kind(priority) == "int" or p.libm("floor", priority) == priority)
        ):
            self.heap.push(priority, node)
            return
        bucket = int(priority)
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
            priority = self.zero + self.lowest
            if not self.heap or priority < self.heap.entries[0][0]:
                node = self.tops[self.lowest]
                self.tops[self.lowest] = under = self.below[node]
                self.filled[at] = word & (word - 1) if under < 0 else word
                self.stacked -= 1
                return priority, node
        return self.heap.pop()
