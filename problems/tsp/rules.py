"""Cities, the puzzle as a trip that adds one at a time, and the ways to measure the distance between two.

Cities are numbered from 0.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from math import acos, asin, ceil, cos, sin, sqrt
from typing import Any

import attrs

from searchcore import Problem

_TSPLIB_PI, _TSPLIB_RADIUS = 3.141592, 6378.388
_MEAN_RADIUS = 6371.0088


@attrs.frozen(eq=False)
class Cities:
    """`gap(a, b)` is a distance. `points` are the `(x, y)` to draw, if there are any."""

    names: Sequence[Any] = attrs.field(repr=False)
    gap: Plane | Table
    points: Sequence[tuple[float, float]] | None = attrs.field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.names)

    def named(self, order: Sequence[int]) -> list[Any]:
        """A tour by name, from the first city, and towards the earlier of its two neighbours."""
        start = order.index(0)
        rest = [*order[start + 1 :], *order[:start]]
        return [self.names[city] for city in (0, *min(rest, rest[::-1]))]


class Trip(Problem[tuple[int, int], int]):
    """A state is a bit for each city visited, and the latest city. City 0 is the start, and comes last."""

    def __init__(self, cities: Cities) -> None:
        self.cities, self.n = cities, len(cities)
        self.gaps = [[cities.gap(a, b) * (a != b) for b in range(self.n)] for a in range(self.n)]
        self.least = [min(row[:a] + row[a + 1 :], default=0) for a, row in enumerate(self.gaps)]

    def initial(self) -> tuple[int, int]:
        return 0, 0

    def is_goal(self, state: tuple[int, int]) -> bool:
        return state[0] & 1 == 1

    def successors(self, state: tuple[int, int]) -> Iterator[tuple[int, tuple[int, int], Any]]:
        visited, here = state
        for city in range(1, self.n) if visited.bit_count() < self.n - 1 else range(1):
            if not visited >> city & 1:
                yield city, (visited | 1 << city, city), self.gaps[here][city]

    def heuristic(self, state: tuple[int, int]) -> Any:
        return sum(self.least[city] for city in range(self.n) if not state[0] >> city & 1)

    def stage(self, state: tuple[int, int]) -> int:
        return state[0].bit_count()

    def path_solution(self, actions: tuple[int, ...]) -> list[Any]:
        return self.cities.named(actions)


class Table:
    """Distances that are given, row after row."""

    def __init__(self, n: int, entries: Sequence[float]) -> None:
        self.n = n
        self.entries = array("q" if all(type(entry) is int for entry in entries) else "d", entries)

    def __call__(self, a: int, b: int) -> Any:
        return self.entries[a * self.n + b]


class Plane:
    """Straight lines."""

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        self.xs, self.ys = array("d", [x for x, _ in points]), array("d", [y for _, y in points])

    def square(self, a: int, b: int) -> float:
        across, up = self.xs[a] - self.xs[b], self.ys[a] - self.ys[b]
        return across * across + up * up

    def __call__(self, a: int, b: int) -> Any:
        return sqrt(self.square(a, b))


class Rounded(Plane):
    """TSPLIB's `EUC_2D`."""

    def __call__(self, a: int, b: int) -> int:
        return int(sqrt(self.square(a, b)) + 0.5)


class RoundedUp(Plane):
    """TSPLIB's `CEIL_2D`."""

    def __call__(self, a: int, b: int) -> int:
        return ceil(sqrt(self.square(a, b)))


class PseudoEuclidean(Plane):
    """TSPLIB's `ATT`."""

    def __call__(self, a: int, b: int) -> int:
        return ceil(sqrt(self.square(a, b) / 10.0))


class Globe(Plane):
    """Great circles, in kilometres. A point is a longitude and a latitude, in radians."""

    def __call__(self, a: int, b: int) -> Any:
        across, up = sin((self.xs[a] - self.xs[b]) / 2), sin((self.ys[a] - self.ys[b]) / 2)
        half_chord = sqrt(up * up + across * across * cos(self.ys[a]) * cos(self.ys[b]))
        return 2 * _MEAN_RADIUS * asin(min(1.0, half_chord))


class Geographical(Globe):
    """TSPLIB's `GEO`. Its known optima depend on this very formula, with its short value of pi."""

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        """A point is a longitude and a latitude, each written as degrees.minutes."""
        super().__init__([(self.radians(x), self.radians(y)) for x, y in points])

    @staticmethod
    def radians(angle: float) -> float:
        return _TSPLIB_PI * (int(angle) + 5.0 * (angle - int(angle)) / 3.0) / 180.0

    def __call__(self, a: int, b: int) -> int:
        across, south, north = cos(self.xs[a] - self.xs[b]), self.ys[a], self.ys[b]
        cosine = 0.5 * ((1.0 + across) * cos(south - north) - (1.0 - across) * cos(south + north))
        return int(_TSPLIB_RADIUS * acos(max(-1.0, min(1.0, cosine))) + 1.0)
