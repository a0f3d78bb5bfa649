"""Interval arithmetic: the least and the most that an operation on integers can give."""

from __future__ import annotations

import operator
from collections.abc import Callable

Range = tuple[int, int]

WORD: Range = (-(2**63), 2**63 - 1)
BYTE: Range = (0, 255)
LENGTH: Range = (0, 2**56)
"""No container has more items than this."""

_MONOTONIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


def of(symbol: str, a: Range, b: Range) -> Range | None:
    """The range of Python's `x symbol y`, which may outgrow a word; None if it is unknown, or may raise."""
    if (symbol in ("//", "%") and b[0] <= 0) or (symbol in ("<<", ">>") and not within(b, (0, 63))):
        return None
    if operation := _MONOTONIC.get(symbol):
        corners = [operation(x, y) for x in a for y in b]
        return min(corners), max(corners)
    if symbol == "%":
        return 0, min(b[1] - 1, a[1]) if a[0] >= 0 else b[1] - 1
    natural = [most for least, most in (a, b) if least >= 0]
    if symbol == "&" and natural:
        return 0, min(natural)
    return (0, (1 << max(natural).bit_length()) - 1) if symbol in "|^" and len(natural) == 2 else None


def within(inner: Range, outer: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def hull(*ranges: Range) -> Range:
    return min(least for least, _ in ranges), max(most for _, most in ranges)


def signed(bits: int) -> Range:
    return -(1 << bits - 1), (1 << bits - 1) - 1
