"""Random numbers. `Random(seed)` gives the same ones here and natively."""

from __future__ import annotations

import random
from numbers import Integral
from typing import Any

from searchcore.core.errors import InputError
from searchcore.parts.draws import EVEN_UP_TO, Draws


class Random(Draws, random.Random):  # type: ignore[misc]
    """Python's own Mersenne Twister, so that a draw costs no more than it does in `random`."""

    def below(self, n: int) -> int:
        return int(self.random() * n) if n <= EVEN_UP_TO else self.getrandbits(n.bit_length() + 64) % n


def checked_seed(seed: Any) -> int:
    """A caller's seed, as the int of 63 bits that both back ends take."""
    if not isinstance(seed, Integral):
        raise InputError(f"seed must be a whole number, not {seed!r}")
    return int(seed) % 2**63
