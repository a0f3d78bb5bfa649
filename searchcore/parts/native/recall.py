"""A line of play with what alpha-beta remembers: a transposition table, killer moves and sightings."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.hashing import MULTIPLIER, STEP
from searchcore.parts.native.line import Line
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.vec import Vec
from searchcore.parts.python.line import NEVER
from searchcore.parts.python.recall import UNKNOWN

__unchecked__ = True

_FIRST_SIZE = 1 << 9
_MOVE, _WORTH, _STAMP = 0xFFFF, 0xFF0000, 24
"""An entry's last word holds its move plus one, its worth, which is never 0, and then its stamp."""

_PLY = 0xFFFF_FFFF


class Recall(Line):
    """The table has buckets of two entries, `(salted hash, least, most, word)`. It grows up to its limit.

    A new entry takes the place of the one that is further from the root. The hash tells int keys apart. Any
    other key is packed whole in `keys`, and is compared wherever the hashes agree.
    """

    def __init__(self, game: Any, mode: Any, *inputs: Any) -> None:
        Line.__init__(self, game, mode, *inputs)
        self.is_plain = p.kind(self.name) == "int"
        self.entries = Vec((0, self.zero, self.zero, 0))
        self.filled = self.most_entries = self.shift = self.sighting_shift = 0
        if not self.is_plain:
            self.keys, self.sought = Rows(self.name), Rows(self.name)
        self.killers, self.sightings = Vec(0), Vec(0)

    def limit_table(self, size: int) -> None:
        self.most_entries = 1 << 63 - p.bits("ctlz", size)
        self._resize(min(self.most_entries, _FIRST_SIZE))

    def _resize(self, size: int) -> None:
        self.entries.resize(size)
        self.shift = p.bits("ctlz", size)
        if not self.is_plain:
            self.keys.words.reserve(size * self.keys.codec.words)

    def _bucket(self, hashed: int) -> int:
        return p.shift_right(p.shift_right(hashed, 1), self.shift) & -2

    def _find(self, hashed: int, at: int) -> int:
        """The place of the key in hand in the bucket `at`, or -1."""
        at += self.entries[at][0] != hashed
        its_hash, _, _, word = self.entries[at]
        if its_hash != hashed or not word:
            return -1
        if self.is_plain:
            return at
        self.sought.clear()
        self.sought.append(self.name)
        difference, first = 0, at * self.keys.codec.words
        for k in range(self.keys.codec.identity):
            difference |= self.sought.words[k] ^ self.keys.words[first + k]
        return -1 if difference else at

    def look_up(self, salt: int) -> tuple[int, Any, Any, int]:
        if not self.can_repeat:
            self.identify()
        hashed = self.hashed + salt * STEP
        at = self._find(hashed, self._bucket(hashed))
        if at < 0:
            return UNKNOWN, -self.top, self.top, UNKNOWN
        _, least, most, word = self.entries[at]
        return word >> _STAMP, least, most, (word & _MOVE) - 1

    def store(self, salt: int, stamp: int, least: Any, most: Any, move: int) -> None:
        if p.unlikely(stamp >> 63 - _STAMP):
            p.fault("the search is too deep for its table; pass table=False")
        hashed = self.hashed + salt * STEP
        bucket = self._bucket(hashed)
        at = self._find(hashed, bucket)
        move = move + 1 if move < _MOVE else 0
        if at >= 0:
            _, at_least, at_most, word = self.entries[at]
            if word >> _STAMP == stamp:
                least, most = max(least, at_least), min(most, at_most)
            move = move or word & _MOVE
        else:
            at = bucket + (self.entries[bucket + 1][3] & _WORTH < self.entries[bucket][3] & _WORTH)
            self.filled += not self.entries[at][3]
            if not self.is_plain:
                self.keys.codec.pack(self.name, self.keys.words.items, at * self.keys.codec.words)
        self.entries[at] = hashed, least, most, stamp << _STAMP | 255 - min(self.ply, 254) << 16 | move
        if p.unlikely(2 * self.filled > self.entries.size) and self.entries.size < self.most_entries:
            self._grow()

    def _grow(self) -> None:
        """Each bucket splits into several, none of them before it. So working from the end needs no copy."""
        count = self.entries.size
        self._resize(min(4 * count, self.most_entries))
        for old in range(count - 1, -1, -1):
            entry = self.entries[old]
            self.entries[old] = 0, self.zero, self.zero, 0
            if entry[3]:
                new = self._bucket(entry[0]) + (old & 1)
                self.entries[new] = entry
                if not self.is_plain:
                    self.keys.copy_row(new, self.keys, old)

    def expect(self, salt: int) -> None:
        if self.is_plain:
            for i in range(self.first, self.waiting.size):
                hashed = self.key_of(self.waiting[i][0]) * MULTIPLIER + salt * STEP
                p.prefetch(self.entries.items, self._bucket(hashed))

    def killer(self) -> int:
        if self.ply < self.killers.size:
            label = self.killers[self.ply]
            for i in range(self.first, self.waiting.size):
                if self.waiting[i][1] == label:
                    return i - self.first
        return 0

    def set_killer(self, move: int) -> None:
        while p.unlikely(self.killers.size <= self.ply):
            self.killers.append(NEVER)
        self.killers[self.ply] = self.waiting[self.first + move][1]

    def sight(self) -> int:
        """A word holds 32 bits of the hash, and the ply plus one. Two keys that share it are both doubted."""
        at, tag = p.shift_right(self.hashed, self.sighting_shift), self.hashed << 24 & ~_PLY
        while (word := self.sightings[at]) and word & ~_PLY != tag:
            at = at + 1 & self.sightings.size - 1
        self.sightings[at] = tag | max(word & _PLY, self.ply + 1)
        return (word & _PLY) - 1

    def forget_sightings(self, room: int) -> None:
        self.sighting_shift = p.bits("ctlz", 2 * room - 1)
        self.sightings.clear()
        self.sightings.resize(1 << 64 - self.sighting_shift)

    def proves_no_cycle(self) -> bool:
        return p.call_back(self.on_doubt) != 0

    def report(self, finished: bool) -> Any:
        self.stored = max(self.stored, self.filled)
        return Line.report(self, finished)
