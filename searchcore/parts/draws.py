"""The everyday methods of `random.Random`, written once for both back ends on `random` and `below`."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from math import cos, log, sqrt, tau
from typing import Any

EVEN_UP_TO = 1 << 40
"""Below this, scaling a float of 53 bits favours no number by more than one part in 8,192."""
_FEW = 8


class Draws:
    """Each method takes the arguments of its namesake in `random.Random`, but may draw other numbers."""

    random: Callable[[], float]
    below: Callable[[int], int]
    """`randrange(n)`, for a caller who knows that `n` is a positive int."""

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None:
            if step != 1:
                raise TypeError("randrange() needs a stop to go with a step")
            start, stop = 0, start
        options = range(start, stop, step)
        count = stop - start if step == 1 else len(options)
        if count <= 0:
            raise ValueError("randrange() of an empty range")
        return int(start + step * self.below(count))

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def getrandbits(self, k: int) -> int:
        if k < 0:
            raise ValueError("getrandbits() of a negative number of bits")
        bits = self.below(1 << k % 32)
        for _ in range(k // 32):
            bits = bits << 32 | self.below(1 << 32)
        return bits

    def choice(self, seq: Any) -> Any:
        if len(seq) == 0:
            raise IndexError("choice() from an empty sequence")
        return seq[self.below(len(seq))]

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
        if weights is not None:
            if cum_weights is not None:
                raise TypeError("choices() takes weights or cum_weights, not both")
            return self._weighted(population, list(accumulate(weights)), k)
        if cum_weights is not None:
            return self._weighted(population, cum_weights, k)
        return [self.choice(population) for _ in range(k)]

    def shuffle(self, x: Any) -> None:
        for i in range(len(x) - 1, 0, -1):
            j = self.below(i + 1)
            x[i], x[j] = x[j], x[i]

    def sample(self, population: Any, k: int) -> Any:
        n = len(population)
        if not 0 <= k <= n:
            raise ValueError("sample() of more items than there are, or of a negative number")
        if k <= _FEW:
            places: list[int] = []
            while len(places) < k:
                place = self.below(n)
                if place not in places:
                    places.append(place)
        else:
            places = self._many_places(n, k)
        return [population[place] for place in places]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1.0 - self.random()) / lambd

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return mu + sigma * cos(tau * self.random()) * sqrt(2.0 * self.expovariate())

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return self.gauss(mu, sigma)

    def _weighted(self, population: Any, totals: Any, k: int) -> Any:
        last = len(population) - 1
        if len(totals) != last + 1 or not 0 < totals[last] < float("inf"):
            raise ValueError("choices() needs one weight for each item, with a finite sum above zero")
        return [population[min(bisect(totals, self.random() * totals[last]), last)] for _ in range(k)]

    def _many_places(self, n: int, k: int) -> list[int]:
        """The first `k` steps of shuffling `range(n)`, keeping only the items that have moved."""
        places: list[int] = []
        moved: dict[int, int] = {}
        for i in range(k):
            j = i + self.below(n - i)
            places.append(moved.get(j, j))
            moved[j] = moved.get(i, i)
        return places
