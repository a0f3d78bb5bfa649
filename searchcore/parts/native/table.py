"""The set of states seen so far, which numbers them in the order that they were added."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch

__unchecked__ = True

_FIRST_BITS = 10
_MOST = 2**31 - 2
_BETWEEN_LOOKS = 1 << 19
_AHEAD = 16
_NEAR = 7
_PAGE_BITS = 8
_PAGE = 1 << _PAGE_BITS


def _hash(rows: Rows, row: int, near: int) -> int:
    """32 bits. Those in the mask `near` are the row's own, and have no effect on the others."""
    at = row * rows.codec.words
    hashed = (rows.words[at] & ~near) * MULTIPLIER
    for k in range(1, rows.codec.identity):
        hashed = (hashed ^ p.shift_right(hashed, 29) ^ rows.words[at + k]) * MULTIPLIER
    return (
        p.shift_right((hashed ^ p.shift_right(hashed, 29)) * MULTIPLIER, 32) & ~near | rows.words[at] & near
    )


class StateTable:
    """Keys are staged a few at a time, so that their slots are fetched from memory side by side:

        table.stage(key) ...; table.make_room(); table.find(i); table.add(i); ...; table.unstage()

    It is an open-addressed hash table, about half full at most. The top `bits` of a hash choose a slot, which
    holds the rest of the hash above the key's number plus one. With a `key_range`, each key has a slot of
    its own instead, and the table is `dense`. Those slots are cleared a page at a time, when first used, so a
    short search of a large space stays cheap.

    If it is `clustered`, keys that differ only in their lowest bits have slots side by side. That costs some
    probes, but saves a depth-first search, which cannot look far ahead, some waits for memory.
    """

    def __init__(self, like: Any, key_range: int | None = None, clustered: bool = False) -> None:
        self.near = _NEAR if clustered else 0
        self.keys = Rows(like)
        self.staged = Rows(like)
        self.hashes = Vec(0)
        self.dense = key_range is not None and p.kind(like) == "int"
        self.slots = Vec(0, "u4", self.dense)
        self.bits = _FIRST_BITS
        self.place = 0
        if key_range is not None and self.dense:
            self.slots.reserve(key_range + _PAGE)
            self.slots.size = key_range
            self.cleared = Vec(0, "u1")
            self.cleared.resize((key_range >> _PAGE_BITS) + 1)
        else:
            self.slots.resize(1 << _FIRST_BITS)

    def __len__(self) -> int:
        return self.keys.size

    def _home(self, hashed: int) -> int:
        return p.shift_right(hashed << self.bits, 32) ^ hashed & self.near

    def _tag(self, hashed: int) -> int:
        return hashed << self.bits & 0xFFFF_FFFF

    def stage(self, key: Any) -> None:
        self.staged.append(key)
        if self.dense:
            self._open(key)
            p.prefetch(self.slots.items, key)
            return
        hashed = _hash(self.staged, self.staged.size - 1, self.near)
        self.hashes.append(hashed)
        p.prefetch(self.slots.items, self._home(hashed))

    def _open(self, key: int) -> None:
        if not p.is_below(key, self.slots.size):
            p.fault("a key lies outside range(key_range()); correct key_range")
        if p.unlikely(not self.cleared[key >> _PAGE_BITS]):
            self.cleared[key >> _PAGE_BITS] = 1
            p.zero_fill(self.slots.items, key & -_PAGE, _PAGE)

    def number_of(self, key: int) -> int:
        """`find` in a dense table, which needs no staging, and no room to be made."""
        self._open(key)
        return self.find_again(key)

    def find_again(self, key: int) -> int:
        """`number_of` a key that it has been asked for before."""
        self.place = key
        return self.slots[key] - 1

    def unstage(self) -> None:
        self.staged.clear()
        self.hashes.clear()

    def make_room(self, watch: Watch | None = None) -> bool:
        """Get ready to add all the staged keys.

        With a `watch` it grows early, and gives False if a limit is hit on the way: then stop at once.
        Without one it puts growing off while it can, since nothing can interrupt it.
        """
        needed = self.keys.size + self.staged.size
        if watch is None and needed > _MOST:
            p.out_of_memory()
        crowded = 4 * needed > 3 * self.slots.size if watch is None else 2 * needed > self.slots.size
        return self.dense or not p.unlikely(crowded) or self._grow(min(needed, _MOST), watch)

    def _grow(self, needed: int, watch: Watch | None) -> bool:
        """Fill the slots again from the keys: newest first, since that is the one to find among equals."""
        bits = 64 - p.bits("ctlz", 2 * needed - 1)
        size = 1 << bits
        if watch is not None and size >= _BETWEEN_LOOKS and not watch.allows(4 * (size - self.slots.size)):
            return False
        self.bits, self.slots.size = bits, 0
        self.slots.reserve(size)
        while self.slots.size < size:
            if watch is not None and self.slots.size and not watch.allows(0):
                return False
            self.slots.resize(min(size, self.slots.size + 16 * _BETWEEN_LOOKS))
        for count in range(self.keys.size, 0, -1):
            if watch is not None and p.unlikely(not count & _BETWEEN_LOOKS - 1) and not watch.allows(0):
                return False
            p.prefetch(self.slots.items, self._home(_hash(self.keys, max(count - _AHEAD, 0), self.near)))
            hashed = _hash(self.keys, count - 1, self.near)
            place = self._home(hashed)
            while self.slots[place]:
                place = (place + 1) & (size - 1)
            self.slots[place] = self._tag(hashed) | count
        return True

    def find(self, i: int) -> int:
        """The number of staged key `i`, or -1 if it is new."""
        if self.dense:
            self.place = self.staged.words[i]
            return self.slots[self.place] - 1
        self.place, tag = self._home(self.hashes[i]), self._tag(self.hashes[i])
        while slot := self.slots[self.place]:
            if slot ^ tag < self.slots.size and self._is_staged(i, (slot ^ tag) - 1):
                return (slot ^ tag) - 1
            self.place = (self.place + 1) & (self.slots.size - 1)
        return -1

    def look_up(self, key: Any) -> int:
        """`find` for one key by itself, which is then staged as number 0."""
        self.unstage()
        self.stage(key)
        return self.find(0)

    def _is_staged(self, i: int, number: int) -> bool:
        words = self.keys.codec.words
        difference = self.staged.words[i * words] ^ self.keys.words[number * words]
        for k in range(1, self.keys.codec.identity):
            difference |= self.staged.words[i * words + k] ^ self.keys.words[number * words + k]
        return difference == 0

    def add(self, i: int) -> int:
        """Give staged key `i`, the last one looked for, the next number: even if it had one already."""
        number = self.keys.size
        if self.dense:
            if p.unlikely(number == _MOST):
                p.out_of_memory()
            self.keys.append(self.place)
            self.slots[self.place] = number + 1
        else:
            self.keys.append_row(self.staged, i)
            self.slots[self.place] = self._tag(self.hashes[i]) | number + 1
        return number

    def clear(self) -> None:
        """Empty it. It keeps its size if it had use for that."""
        if self.dense:
            for number in range(self.keys.size):
                self.slots[self.keys.words[number]] = 0
        else:
            self.bits = self.bits if 8 * self.keys.size > self.slots.size else _FIRST_BITS
            self.slots.clear()
            self.slots.resize(1 << self.bits)
        self.keys.clear()
