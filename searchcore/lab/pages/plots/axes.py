"""An axis: where a value lies along it, and its round numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable

_MOST_TICKS = 5


class Axis:
    """It spans the values. On a logarithmic one, they must all be positive."""

    def __init__(self, values: Iterable[float], logarithmic: bool = False) -> None:
        self.logarithmic = logarithmic
        self.low, *_, self.high = sorted([*values] * 2)
        if self.high - self.low <= 1e-9 * abs(self.high):
            margin = abs(self.high) / 2 or 1
            self.low, self.high = self.low - margin, self.high + margin

    def percent(self, value: float) -> float:
        scale = math.log if self.logarithmic else float
        return 100 * (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def ticks(self, whole: bool = False) -> list[float]:
        if self.logarithmic and self.high > 10 * self.low:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            multiples = (1, 3) if self.high < 300 * self.low else (1,)
            ticks = [
                tick for p in powers for m in multiples if self.low <= (tick := m * 10.0**p) <= self.high
            ]
            return ticks[:: math.ceil(len(ticks) / _MOST_TICKS)]
        span = self.high - self.low
        unit = 10.0 ** math.floor(math.log10(span / _MOST_TICKS))
        gap = max(next(m * unit for m in (1, 2, 5, 10) if span < m * unit * _MOST_TICKS or m == 10), whole)
        return [n * gap for n in range(math.ceil(self.low / gap), math.floor(self.high / gap) + 1)]
