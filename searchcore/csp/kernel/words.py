"""Small helpers on 64-bit words and arrays of them."""

from __future__ import annotations

from typing import TypeVar

from searchcore.compiler import primitives as p
from searchcore.parts.native.vec import Vec

__unchecked__ = True

T = TypeVar("T")


def popcount(word: int) -> int:
    return p.bits("ctpop", word)


def lowest_bit(word: int) -> int:
    return p.bits("cttz", word)


def highest_bit(word: int) -> int:
    return 63 - p.bits("ctlz", word)


def zeros(count: int, zero: T) -> Vec[T]:
    items = Vec(zero)
    items.resize(count)
    return items
