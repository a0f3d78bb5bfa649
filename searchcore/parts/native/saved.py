"""Packed states that outlive their kernel, and the kernels that read them later."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.parts.native.packed import Codec, Rows
from searchcore.parts.native.primitives import blank_of, compiled_type, content_as
from searchcore.parts.native.vec import Vec

__unchecked__ = True


def saved(rows: Rows, like: Any, count: int) -> Any:
    """What `unpack`, `index` and `look_up` need of the first rows: their type, layout and words."""
    rows.words.size = count * rows.codec.words
    return (
        compiled_type(like),
        rows.codec.saved_table(),
        (rows.codec.words, rows.codec.identity),
        rows.words.as_bytes(),
    )


def unpack(table: Any, words: Any, rows: Any, *, type_: Any) -> Any:
    """The values in these rows."""
    codec = Codec(blank_of(type_), table)
    values = Vec(codec.like)
    for row in rows:
        values.append(codec.unpack(words, row * codec.words))
    return values.as_list()


def _first_slot(words: Any, at: int, width: int, slots: Any) -> int:
    hashed = 0
    for k in range(width):
        hashed = (hashed ^ words[at + k]) * MULTIPLIER
        hashed ^= p.shift_right(hashed, 29)
    return p.shift_right(hashed * MULTIPLIER, 32) & (len(slots) - 1)


def index(words: Any, widths: tuple[int, int], rows: Any, slots: Any) -> None:
    """Fill an empty hash table, whose size is a power of two, with the numbers of these rows plus one."""
    for row in rows:
        slot = _first_slot(words, row * widths[0], widths[1], slots)
        while slots[slot]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = row + 1


def look_up(table: Any, words: Any, slots: Any, holder: Any, *, type_: Any) -> int:
    """The row that holds `holder.value`, or -1."""
    codec, sought = Codec(blank_of(type_), table), Vec(0)
    sought.resize(codec.words)
    if not codec.pack_identity(content_as(holder, type_), sought.items):
        return -1
    slot = _first_slot(sought.items, 0, codec.identity, slots)
    while slots[slot]:
        row, difference = slots[slot] - 1, 0
        for k in range(codec.identity):
            difference |= sought[k] ^ words[row * codec.words + k]
        if not difference:
            return int(row)
        slot = (slot + 1) & (len(slots) - 1)
    return -1
