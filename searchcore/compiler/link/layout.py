"""How many bits each field of a packed state takes.

A layout is data, not code: when a value does not fit, the kernel stops, the layout grows, and the search
starts again with no new compile. Spare bits are shared out so that this happens early and seldom.
"""

from __future__ import annotations

import functools
from array import array
from typing import NamedTuple

from searchcore.compiler import types as t
from searchcore.compiler.types import equality

NO_ROOM = -1
"""In place of a field: the fields fit their widths, but not the words. The number says how many."""


class Field(NamedTuple):
    bits: int
    grows: bool
    lanes: int = 1
    """A row of bytes is taken eight items at a time. Each of those has `bits` bits."""


@functools.lru_cache(maxsize=1024)
def fields(type_: t.Type) -> tuple[Field, ...]:
    """Each scalar position in a type, with the width that it starts at."""
    inner = tuple(field for part in t.parts_of(type_) for field in fields(part))
    match type_:
        case t.Scalar("int" | "wide"):
            return (Field(1, True),) * type_.words
        case t.Scalar("number"):
            return Field(64, False), Field(1, False)
        case t.Union(members):
            return (Field((len(members) - 1).bit_length(), False), *inner)
        case t.Scalar(kind) if t.leaves(type_):
            return (Field({"bool": 1, "char": 7}.get(kind, 64), False),)
        case t.Enum(cls):
            return (Field(max(1, (len(cls) - 1).bit_length()), False),)
        case t.Optional():
            return (Field(1, False), *inner)
        case t.Seq(_, _, None):
            return (Field(6, False), *inner)
        case t.Seq(_, _, int(length), t.BYTES):
            return tuple(inner[0]._replace(lanes=lanes) for lanes in (8 * (length >= 8), length % 8) if lanes)
    return inner


RANK, NUMBER, REAL = range(3)
_TOKENS = (Field(3, False), Field(6, False), Field(64, False))
"""The fields of `packing.tokens`, which come after those of a type that has spellings."""


def all_fields(type_: t.Type) -> tuple[Field, ...]:
    return fields(type_) + _TOKENS * equality.has_spellings(type_)


def _order(type_: t.Type, first: int) -> list[int]:
    """The fields as a value lists them, taking a sequence of unknown length to be empty."""
    match type_:
        case t.Tuple(items):
            order: list[int] = []
            for item in items:
                order += _order(item, first)
                first += len(fields(item))
            return order
        case t.Optional(inner):
            return [first, *_order(inner, first + 1)]
        case t.Seq(_, _, int(length), t.BYTES):
            return [first] * (length // 8) + [first + (length >= 8)] * (length % 8 > 0)
        case t.Seq(_, item, length) if length is not None:
            return _order(item, first) * length
        case t.Scalar():
            return list(range(first, first + len(fields(type_))))
    return [first] if fields(type_) else []


def varies_in_length(type_: t.Type) -> bool:
    """Whether its values differ in how many scalars they have."""
    return equality.has_spellings(type_) or any(
        isinstance(each, t.Union) or (isinstance(each, t.Seq) and each.length is None)
        for each in t.walk(type_)
    )


class Layout:
    """`table` is what the kernel reads: the number of words, then each field's width, mask and bias.

    The same follows for scalars that are not packed.
    """

    def __init__(self, type_: t.Type, needs: list[tuple[int, bool]] | None = None, words: int = 1) -> None:
        self._type, self._order, self._varies = type_, _order(type_, 0), varies_in_length(type_)
        self._needs = needs or [(field.bits, False) for field in all_fields(type_)]
        self._lanes = [field.lanes for field in all_fields(type_)]
        widths = [bits for bits, _ in self._needs]
        self._words = max(words, self._words_for(widths))
        if not self._varies:
            self._share_spare_bits(widths)
        self.table = array("q", [self._words])
        for width, lanes, (_, signed) in zip(widths, self._lanes, self._needs, strict=True):
            mask = sum(2**width - 1 << 8 * lane for lane in range(lanes))
            bias = 2 ** (width - 1) if signed and width < 64 else 0
            self.table.extend((width * lanes, mask - (mask >> 63 << 64), bias))
        self.table.extend((64, -1, 0) * len(widths))

    def _words_for(self, widths: list[int]) -> int:
        words, used = 1, int(self._varies)
        for field in self._order:
            width = widths[field] * self._lanes[field]
            words, used = (words + 1, width) if used + width > 64 else (words, used + width)
        return words

    def _most_bits(self, field: int) -> int:
        return 64 if self._lanes[field] == 1 else 8

    def _share_spare_bits(self, widths: list[int]) -> None:
        growing = [i for i, field in enumerate(fields(self._type)) if field.grows]
        while growing:
            for i in list(growing):
                widths[i] += 1
                if widths[i] > self._most_bits(i) or self._words_for(widths) > self._words:
                    widths[i] -= 1
                    growing.remove(i)

    def grown(self, field: int, number: int, late: bool) -> Layout:
        """A layout that also holds this number in this field; with room to spare if a restart is dear."""
        if field == NO_ROOM:
            return Layout(
                self._type, self._needs, max(number, self._words + 1 + self._words // (2 if late else 4))
            )
        bits, signed = self._needs[field]
        if self._lanes[field] > 1:
            number = max(number.to_bytes(8, "little", signed=True))
        now_signed = signed or number < 0
        bits = max(bits + (now_signed and not signed), max(number, ~number).bit_length() + now_signed)
        needs = list(self._needs)
        needs[field] = (min(self._most_bits(field), bits + (2 + bits // 2 if late else 0)), now_signed)
        return Layout(self._type, needs, self._words)
