"""States packed into as few 64-bit words as their `Layout` allows."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.layout import NO_ROOM
from searchcore.parts.native.primitives import keep_long, words_at
from searchcore.parts.native.vec import Vec

__unchecked__ = True


class Codec:
    """Packs values of the same type as `like`. Equal values agree in their first `identity` words.

    Those are all the words, unless equal values can differ, as 1 and 1.0 do. A second half then
    holds the value itself.

    Where values differ in length, the first bit of a row says that its value was too long. The row is
    then the address of the value's scalars, which Python keeps. So a few long ones widen no others.

    Given the `table` of an earlier call (`Codec.saved_table`), it keeps to that one rather than growing.
    """

    def __init__(self, like: Any, table: Any = None) -> None:
        self.like = like
        self.plain = p.kind(like) == "int"
        self.fixed = table is not None
        self.layout, growing = p.layout_of(like)
        self.table = growing if table is None else table
        self.spelled = p.has_spellings(like)
        self.marked = p.varies(like)
        self.identity = 1 if self.plain else self.table[0]
        self.words = 2 * self.identity if self.spelled else self.identity

    def saved_table(self) -> Any:
        return p.as_bytes(self.table, 1 + 3 * p.field_count(self.like))

    def pack(self, value: Any, out: Any, at: int) -> bool:
        """Write the value's words from `out[at]` on. False if it does not fit a fixed table."""
        if self.plain:
            out[at] = value
            return True
        if self.spelled and not self._write(value, True, out, at):
            return False
        return self._write(value, False, out, at + self.identity if self.spelled else at)

    def _write(self, value: Any, as_tokens: bool, out: Any, at: int) -> bool:
        word, used = 0, int(self.marked)
        last = at + self.identity - 1
        for field, number in p.scalars(value, self.like, as_tokens):
            width, stored = self.table[3 * field + 1], number + self.table[3 * field + 3]
            if p.unlikely(stored & ~self.table[3 * field + 2]):
                return self._no_room(field, number)
            if used + width > 64:
                if p.unlikely(at == last):
                    break
                out[at] = word
                at, word, used = at + 1, 0, 0
            word |= _squeezed(stored, width, p.lanes_of(self.like, field)) << used
            used += width
        else:
            return self._end(word, out, at, last)
        if not self.marked or self.fixed:
            return self._no_room(NO_ROOM, 0)
        numbers, bits = [], 0
        for field, number in p.scalars(value, self.like, as_tokens):
            numbers.append(number)
            bits += self.table[3 * field + 1]
        address = keep_long(self.identity, bits // 64, numbers)
        if not address:
            return self._no_room(NO_ROOM, bits // 64)
        return self._end(address | 1, out, last + 1 - self.identity, last)

    def _end(self, word: int, out: Any, at: int, last: int) -> bool:
        out[at] = word
        while at < last:
            at += 1
            out[at] = 0
        return True

    def pack_identity(self, value: Any, out: Any) -> bool:
        """Write only the words that equal values agree in."""
        return self._write(value, True, out, 0) if self.spelled else self.pack(value, out, 0)

    def _no_room(self, field: int, number: int) -> bool:
        if not self.fixed:
            p.outgrown(self.layout, field, number)
        return False

    def unpack(self, source: Any, at: int) -> Any:
        """The value whose words start at `source[at]`. Its sequences are built in scratch memory."""
        if self.plain:
            return source[at]
        at = at + self.identity if self.spelled else at
        word, used, table = source[at], int(self.marked), self.table
        if self.marked and not self.fixed and p.unlikely(word & 1):
            source, table = words_at(source, word - 1), p.whole_words(table, self.like)
            at, word, used = 0, source[0], 0

        def read(field: int) -> Any:
            nonlocal at, word, used
            width = table[3 * field + 1]
            if used + width > 64:
                at += 1
                word, used = source[at], 0
            stored = (
                _spread(p.shift_right(word, used), width, p.lanes_of(self.like, field)) & table[3 * field + 2]
            )
            used += width
            return stored - table[3 * field + 3]

        return p.from_scalars(self.like, read)


_PAIRS, _QUADS, _HALVES = 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0xFFFFFFFF


def _squeezed(word: int, width: int, lanes: int) -> int:
    """So many bytes, with the unused bits between them taken out: first in pairs, then fours, then eights."""
    if lanes == 1:
        return word
    bits = (width & 127) // lanes
    word = word & _PAIRS | (word >> 8 & _PAIRS) << bits
    word = word & _QUADS | (word >> 16 & _QUADS) << 2 * bits
    return word & _HALVES | p.shift_right(word, 32) << 4 * bits


def _spread(word: int, width: int, lanes: int) -> int:
    """The reverse, but that the bits beyond the last of the bytes are left for the caller to clear."""
    if lanes == 1:
        return word
    bits = min((width & 127) // lanes, 8)
    four, two, one = (
        (1 << 4 * bits) - 1,
        ((1 << 2 * bits) - 1) * 0x100000001,
        ((1 << bits) - 1) * 0x1000100010001,
    )
    word = word & four | (p.shift_right(word, 4 * bits) & four) << 32
    word = word & two | (p.shift_right(word, 2 * bits) & two) << 16
    return word & one | (p.shift_right(word, bits) & one) << 8


class Rows:
    """A list of packed values."""

    def __init__(self, like: Any) -> None:
        self.codec = Codec(like)
        self.words = Vec(0)
        self.size = 0

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> Any:
        return self.codec.unpack(self.words.items, index * self.codec.words)

    def extend_by_one(self) -> int:
        """Add a row, and give the position of its first word."""
        at = self.size * self.codec.words
        self.words.reserve(at + self.codec.words)
        self.size += 1
        return at

    def append(self, value: Any) -> None:
        at = self.extend_by_one()
        self.codec.pack(value, self.words.items, at)

    def copy_row(self, to: int, source: Rows, row: int) -> None:
        """`self[to] = source[row]`, without unpacking."""
        words = self.codec.words
        self.words[to * words] = source.words[row * words]
        for k in range(1, words):
            self.words[to * words + k] = source.words[row * words + k]

    def append_row(self, source: Rows, row: int) -> None:
        self.extend_by_one()
        self.copy_row(self.size - 1, source, row)

    def clear(self) -> None:
        self.size = 0
