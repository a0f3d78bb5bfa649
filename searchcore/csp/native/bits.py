"""Bit sets as arrays of 64-bit words, and long arrays built from pieces."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def words_for(values: int) -> int:
    return (values + 63) // 64


def packed(flags: Array) -> Array:
    """Each row of booleans as words."""
    count = flags.shape[-1]
    octets = np.zeros((*flags.shape[:-1], 8 * words_for(count)), np.uint8)
    octets[..., : (count + 7) // 8] = np.packbits(flags, axis=-1, bitorder="little")
    return octets.view("<i8")


def bit_set(numbers: Any, count: int) -> Array:
    flags = np.zeros(count, bool)
    flags[numbers] = True
    return packed(flags)


def numbers_in(words: Array) -> list[int]:
    return np.unpackbits(words.view(np.uint8), bitorder="little").nonzero()[0].tolist()


def by_code(codes: Array, count: int) -> Array:
    """For each code below `count`, the bit set of the places that hold it."""
    width, places = words_for(len(codes)), np.arange(len(codes))
    words = np.zeros(count * width, np.int64)
    np.add.at(words, codes.astype(np.int64) * width + (places >> 6), np.int64(1) << (places & 63))
    return words


class Heap:
    """One array, laid down a piece at a time."""

    def __init__(self, dtype: Any) -> None:
        self._pieces = [np.zeros(0, dtype)]
        self._size = 0

    def add(self, piece: Any) -> int:
        """Where this piece starts."""
        self._pieces.append(np.asarray(piece, self._pieces[0].dtype).ravel())
        self._size += self._pieces[-1].size
        return self._size - self._pieces[-1].size

    def whole(self) -> Array:
        return np.concatenate(self._pieces)
