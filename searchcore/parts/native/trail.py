"""The keys on a depth-first search's current path: a stack that can be searched in constant time."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.parts.native.vec import Vec

__unchecked__ = True

_FIRST_BITS = 11


class Trail:
    """A chained hash table. Keys are not packed: they must stay valid in scratch memory while on it."""

    def __init__(self, like: Any) -> None:
        self.entries = Vec((like, 0, 0))  # key, hash, and the older entry in its bucket, counted from 1
        self.buckets = Vec(0, "i4")
        self.buckets.resize(1 << _FIRST_BITS)
        self.shift = 64 - _FIRST_BITS

    def __len__(self) -> int:
        return self.entries.size

    def __getitem__(self, depth: int) -> Any:
        return self.entries[depth][0]

    def push(self, key: Any) -> bool:
        """Add the key, unless it is there already: then False."""
        hashed = (key if p.kind(key) == "int" else p.hash_in_type(key)) * MULTIPLIER
        bucket = p.shift_right(hashed, self.shift)
        link = newest = self.buckets[bucket]
        while p.unlikely(link):
            other, its_hash, link = self.entries[link - 1]
            if its_hash == hashed and other == key:
                return False
        self.entries.append((key, hashed, newest))
        self.buckets[bucket] = self.entries.size
        if p.unlikely(self.entries.size > self.buckets.size):
            self._grow()
        return True

    def pop(self) -> None:
        _, hashed, older = self.entries.pop()
        self.buckets[p.shift_right(hashed, self.shift)] = older

    def _grow(self) -> None:
        self.shift -= 1
        self.buckets.clear()
        self.buckets.resize(1 << (64 - self.shift))
        for i in range(self.entries.size):
            key, hashed, _ = self.entries[i]
            bucket = p.shift_right(hashed, self.shift)
            self.entries[i] = key, hashed, self.buckets[bucket]
            self.buckets[bucket] = i + 1
