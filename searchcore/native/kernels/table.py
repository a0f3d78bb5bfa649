"""The set of states seen so far, which numbers them in the order that they were added."""

from __future__ import annotations

from typing import Any

from searchcore.native.hashing import MULTIPLIER
from searchcore.native.kernels import primitives as p
from searchcore.native.kernels.packed import Rows
from searchcore.native.kernels.vec import Vec
from searchcore.native.kernels.watch import Watch

_FIRST_BITS = 10
_LOW = 2**32 - 1
_MOST = 2**31 - 2
_BETWEEN_LOOKS = 1 << 20


class StateTable:
    """Keys are staged a few at a time, so that their slots are fetched from memory side by side:

        table.stage(key) ...; table.make_room(watch); table.find(i); table.add(i); ...; table.unstage()

    It is an open-addressed hash table, whose slots hold the top half of the hash and the key's number plus
    one. With a `key_range`, each key has a slot of its own instead; those are never cleared, as a slot
    counts only if the key that it points to points back. So a short search of a large space stays cheap.
    """

    def __init__(self, like: Any, key_range: int | None = None) -> None:
        self.keys = Rows(like)
        self.staged = Rows(like)
        self.hashes = Vec(0)
        self.dense = key_range is not None and p.kind(like) == "int"
        self.slots = Vec(0, "u4" if self.dense else "", self.dense)
        self.spare = Vec(0)
        self.shift = 64 - _FIRST_BITS
        self.place = 0
        if key_range is not None and self.dense:
            self.slots.reserve(key_range)
            self.slots.size = key_range
        else:
            self.slots.resize(1 << _FIRST_BITS)

    def __len__(self) -> int:
        return self.keys.size

    def stage(self, key: Any) -> None:
        at = self.staged.size * self.staged.codec.words
        self.staged.append(key)
        if self.dense:
            if not p.is_below(key, self.slots.size):
                p.fault("a key lies outside range(key_range()); correct key_range")
            p.prefetch(self.slots.items, key)
            return
        hashed = 0
        for k in range(self.staged.codec.words):
            hashed = (hashed ^ self.staged.words[at + k]) * MULTIPLIER
            hashed ^= p.shift_right(hashed, 29)
        hashed *= MULTIPLIER
        self.hashes.append(hashed)
        p.prefetch(self.slots.items, p.shift_right(hashed, self.shift))

    def unstage(self) -> None:
        self.staged.clear()
        self.hashes.clear()

    def make_room(self, watch: Watch) -> bool:
        """Get ready to add all the staged keys. If this gives False, a limit was hit: stop at once."""
        needed = self.keys.size + self.staged.size
        if needed > _MOST:
            p.out_of_memory()
        while not self.dense and p.unlikely(10 * needed > 7 * self.slots.size):
            if not self._double(watch):
                return False
        return True

    def _double(self, watch: Watch) -> bool:
        size, shift = 2 * self.slots.size, self.shift - 1
        if size >= _BETWEEN_LOOKS // 8 and not watch.allows(8 * size):
            return False
        self.spare.clear()
        for start in range(0, self.slots.size, _BETWEEN_LOOKS):
            if start and not watch.allows(0):
                return False
            self.spare.reserve(size)
            self.spare.resize(min(size, 2 * (start + _BETWEEN_LOOKS)))
        for i in range(self.slots.size):
            if p.unlikely(i and not i % _BETWEEN_LOOKS) and not watch.allows(0):
                return False
            if slot := self.slots[i]:
                place = p.shift_right(slot, shift)
                while self.spare[place]:
                    place = (place + 1) & (size - 1)
                self.spare[place] = slot
        self.slots.swap(self.spare)
        self.spare.release()
        self.shift = shift
        return True

    def find(self, i: int) -> int:
        """The number of staged key `i`, or -1 if it is new."""
        if self.dense:
            self.place = self.staged.words[i]
            number = self.slots[self.place]
            return number if number < self.keys.size and self.keys.words[number] == self.place else -1
        hashed = self.hashes[i]
        self.place = p.shift_right(hashed, self.shift)
        while slot := self.slots[self.place]:
            if (slot ^ hashed) & ~_LOW == 0 and self._is_staged(i, (slot & _LOW) - 1):
                return (slot & _LOW) - 1
            self.place = (self.place + 1) & (self.slots.size - 1)
        return -1

    def _is_staged(self, i: int, number: int) -> bool:
        words, difference = self.keys.codec.words, 0
        for k in range(words):
            difference |= self.staged.words[i * words + k] ^ self.keys.words[number * words + k]
        return difference == 0

    def add(self, i: int) -> int:
        """Give staged key `i`, the last one looked for, the next number: even if it had one already."""
        number, words = self.keys.size, self.keys.codec.words
        at = self.keys.extend_by_one()
        for k in range(words):
            self.keys.words[at + k] = self.staged.words[i * words + k]
        self.slots[self.place] = number if self.dense else self.hashes[i] & ~_LOW | number + 1
        return number

    def clear(self) -> None:
        self.keys.clear()
        if not self.dense:
            self.slots.clear()
            self.slots.resize(1 << _FIRST_BITS)
            self.shift = 64 - _FIRST_BITS
