"""Random numbers: the Mersenne Twister, seeded and read as CPython does it, a block of floats at a time."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.draws import EVEN_UP_TO, Draws
from searchcore.parts.native import primitives
from searchcore.parts.native.vec import Vec

__unchecked__ = True

_WORDS, _SHIFT, _FLOATS = 624, 397, 312
_MASK = 0xFFFFFFFF


class Random(Draws):
    """Make one outside any loop. The seed is an int from 0 to `2**63 - 1`."""

    def __init__(self, seed: int) -> None:
        words, floats = Vec(0, "u4"), Vec(0.0)
        words.resize(_WORDS + 1)
        floats.resize(_FLOATS)
        self.words, self.floats = words.items, floats.items
        self.seed(seed)

    def seed(self, seed: int) -> None:
        _seed(self.words, seed)
        self.used = _FLOATS

    def random(self) -> float:
        if p.unlikely(self.used == _FLOATS):
            _refill(self.words, self.floats)
            self.used = 0
        self.used += 1
        return self.floats[self.used - 1]  # type: ignore[no-any-return]

    def below(self, n: int) -> int:
        if p.unlikely(n > EVEN_UP_TO):
            p.fault("a random int is drawn from more than 2**40; use getrandbits()")
        return int(self.random() * n)


@primitives.outlined
def _seed(words: Any, seed: int) -> None:
    """The reference code's `init_by_array`, with the seed's one or two halves as the key."""
    words[0] = 19650218
    for i in range(1, _WORDS):
        words[i] = 1812433253 * (words[i - 1] ^ words[i - 1] >> 30) + i
    i = 1
    for turn in range(2 * _WORDS - 1):
        before = words[i - 1] ^ words[i - 1] >> 30
        if turn < _WORDS:
            half = turn & 1 if seed > _MASK else 0
            words[i] = (words[i] ^ before * 1664525) + (seed >> 32 * half) + half
        else:
            words[i] = (words[i] ^ before * 1566083941) - i
        i += 1
        if i == _WORDS:
            words[0], i = words[_WORDS - 1], 1
    words[0] = 0x80000000


@primitives.outlined
def _refill(words: Any, floats: Any) -> None:
    for i in range(_WORDS - _SHIFT):
        words[i] = words[i + _SHIFT] ^ _twisted(words[i], words[i + 1])
    words[_WORDS] = words[0]
    for i in range(_WORDS - _SHIFT, _WORDS):
        words[i] = words[i + _SHIFT - _WORDS] ^ _twisted(words[i], words[i + 1])
    for i in range(_FLOATS):
        high, low = _tempered(words[2 * i]) >> 5, _tempered(words[2 * i + 1]) >> 6
        floats[i] = (high * 67108864.0 + low) / 9007199254740992.0


def _twisted(word: int, following: int) -> int:
    return ((word & 0x80000000 | following & 0x7FFFFFFF) >> 1) ^ (-(following & 1) & 0x9908B0DF)


def _tempered(word: int) -> int:
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18
