"""Making bit sets while a model is prepared."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence

_WORTH_NUMPY = 2048


def words_for(values: int) -> int:
    return (values + 63) // 64


def zeros(code: str, count: int) -> array[int]:
    return array(code, bytes(8)) * count


def full(count: int) -> array[int]:
    return array("Q", [2**64 - 1]) * (count // 64) + array("Q", [(1 << count % 64) - 1] * (count % 64 > 0))


def bit_set(offsets: Iterable[int], count: int) -> array[int]:
    words = zeros("Q", words_for(count))
    for offset in offsets:
        words[offset >> 6] |= 1 << (offset & 63)
    return words


def matrix(pairs: Iterable[tuple[int, int]], rows: int, columns: int) -> array[int]:
    """A bit set for each row, one after another, from `(row, column)` pairs."""
    width = words_for(columns)
    words = zeros("Q", rows * width)
    for row, column in pairs:
        words[row * width + (column >> 6)] |= 1 << (column & 63)
    return words


def by_label(labels: Sequence[int], rows: int) -> array[int]:
    """For each label, the bit set of the places that hold it."""
    if len(labels) < _WORTH_NUMPY or not isinstance(labels, bytes):
        return matrix(zip(labels, range(len(labels)), strict=True), rows, len(labels))
    import numpy as np

    padded = np.frombuffer(labels + b"\xff" * (-len(labels) % 64), np.uint8)
    flags = padded == np.arange(rows, dtype=np.uint8)[:, None]
    return array("Q", np.packbits(flags, bitorder="little").tobytes())
