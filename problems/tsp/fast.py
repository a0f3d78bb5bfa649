"""The puzzle for local search: moves on a whole tour, among near neighbours. It needs no matrix."""

from __future__ import annotations

from array import array
from random import Random
from typing import Any, NamedTuple

from problems.tsp.rules import Cities, Globe, Plane, Table
from searchcore import LocalProblem

NEAR = 8

_FAR = 1000
"""A move reverses the part of the tour between its edges, so one that spans more cities must be a gain."""

_ALL_PAIRS_UP_TO = 3000
_CURVES, _WINDOW = 5, 10
_BITS = 24
_BLOCK = 1 << 18
"""The distances that are worked out at a time."""


class Ring(NamedTuple):
    """The cities in order, and each city's place in that order."""

    order: list[int]
    place: list[int]


Move = tuple[int, int, int, int, int, int]
"""`(p, a, c, d, z, q)` cuts the edges p-a and c-d, and joins a to its near neighbour c.

A 2-opt move then joins p-d, and has -1 for z and q. An Or-opt move also cuts z-q, and joins z-d and p-q:
the segment from a to z goes between c and d.
"""


class Tour(LocalProblem[Ring, Move]):
    def __init__(self, cities: Cities) -> None:
        self.cities, self.gap, self.n = cities, cities.gap, len(cities)
        self.near = neighbours(cities)

    def initial(self, rng: Random) -> Ring:
        return Ring(*first_tour(self.cities, rng))

    def cost(self, ring: Ring) -> Any:
        return sum(self.gap(ring.order[i - 1], ring.order[i]) for i in range(self.n))

    def propose(self, ring: Ring, rng: Random) -> Move | None:
        pair, kind = divmod(rng.randrange(self.n * NEAR * 32), 32)
        a, c, ahead = pair // NEAR, self.near[pair], (kind & 1) * 2 - 1
        i, j = ring.place[a], ring.place[c]
        p, steps = self.at(ring, i - ahead), self.steps(i, j, ahead)
        if kind & 2:
            if not 1 < steps < self.n - 1:
                return None
            move = p, a, c, self.at(ring, j - ahead), -1, -1
        else:
            side, length = (kind & 4) // 2 - 1, kind // 8 + 1
            if not length < steps + (side > 0) or steps + (side > 0) >= self.n:
                return None
            last = i + ahead * (length - 1)
            move = p, a, c, self.at(ring, j + side * ahead), self.at(ring, last), self.at(ring, last + ahead)
        return None if _FAR < steps < self.n - _FAR and self.delta(ring, move) >= 0 else move

    def delta(self, ring: Ring, move: Move) -> Any:
        p, a, c, d, z, q = move
        change = self.gap(a, c) - self.gap(p, a) - self.gap(c, d)
        return change + (self.gap(p, d) if z < 0 else self.gap(z, d) + self.gap(p, q) - self.gap(z, q))

    def apply(self, ring: Ring, move: Move) -> None:
        p, a, c, d, z, q = move
        if z < 0 or self.follows(ring, p, a) != self.follows(ring, c, d):
            self.exchange(ring, p, a, d, c)
            if z >= 0:
                self.exchange(ring, p, d, q, z)
        else:
            self.exchange(ring, p, a, c, d)
            self.exchange(ring, p, c, q, z)
            self.exchange(ring, c, z, a, d)

    def solution(self, ring: Ring) -> list[Any]:
        return self.cities.named(ring.order)

    def at(self, ring: Ring, i: int) -> int:
        return ring.order[i - self.n * (i >= self.n)]

    def steps(self, i: int, j: int, ahead: int) -> int:
        """How far place `j` is from place `i`, going one way round."""
        steps = (j - i) * ahead
        return steps + self.n * (steps < 0)

    def follows(self, ring: Ring, a: int, b: int) -> bool:
        return self.at(ring, ring.place[a] + 1) == b

    def exchange(self, ring: Ring, a: int, b: int, c: int, d: int) -> None:
        """Replace a-b and c-d, which point the same way, by a-c and b-d: reverse the shorter side."""
        order, place = ring
        i, j = (place[b], place[c]) if self.follows(ring, a, b) else (place[c], place[b])
        count = self.steps(i, j, 1) + 1
        if 2 * count > self.n:
            i, j, count = j + 1, i - 1, self.n - count
        for _ in range(count // 2):
            i, j = 0 if i == self.n else i, self.n - 1 if j < 0 else j
            order[i], order[j] = first, last = order[j], order[i]
            place[first], place[last] = i, j
            i, j = i + 1, j - 1


def neighbours(cities: Cities) -> array[int]:
    """`NEAR` for each city in turn: the nearest in each quadrant, which links clusters, then the nearest.

    With many cities, only those that come close to it along a few space-filling curves are looked at.
    """
    import numpy as np

    n, gap, near = len(cities), cities.gap, array("i")
    few = isinstance(gap, Table) or n <= _ALL_PAIRS_UP_TO
    curves = [] if isinstance(gap, Table) or few else [_curve(gap, Random(k)) for k in range(_CURVES)]
    window, rows = np.arange(-_WINDOW, _WINDOW + 1), max(1, _BLOCK // (n if few else 2 * _WINDOW * _CURVES))
    for first in range(0, n, rows):
        here = np.arange(first, min(n, first + rows))[:, None]
        if few:
            others = np.broadcast_to(np.arange(n), (len(here), n))
        else:
            others = np.sort(np.hstack([order[(place[here] + window) % n] for order, place in curves]))
        ranks = _ranks(gap, here, others)
        best = np.argpartition(ranks, min(NEAR, n - 1) - 1)[:, : min(NEAR, n - 1)]
        chosen = np.sort(np.take_along_axis(others, best, 1))
        near.frombytes(chosen[:, np.arange(NEAR) % chosen.shape[1]].astype(np.intc).tobytes())
    return near


def first_tour(cities: Cities, rng: Random) -> tuple[list[int], list[int]]:
    """An order and its inverse: along a space-filling curve, or, with no points, to the nearest city next."""
    import numpy as np

    if isinstance(cities.gap, Plane):
        order, place = _curve(cities.gap, rng)
        return order.tolist(), place.tolist()
    table, path = _matrix(cities.gap), [rng.randrange(len(cities))]
    visited = np.zeros(len(cities))
    for _ in range(len(cities) - 1):
        visited[path[-1]] = np.inf
        path.append(int(np.argmin(table[path[-1]] + visited)))
    return path, np.argsort(path).tolist()


def _matrix(gap: Table) -> Any:
    import numpy as np

    return np.asarray(gap.entries).reshape(gap.n, gap.n)


def _ranks(gap: Plane | Table, here: Any, others: Any) -> Any:
    """A number for each of the `others`, whose rows are sorted. The least make the best neighbours."""
    import numpy as np

    unfit = (others == here) | (np.diff(others, prepend=-1) == 0)
    if isinstance(gap, Table):
        return np.where(unfit, np.inf, _matrix(gap)[here, others])
    xs, ys = np.asarray(gap.xs), np.asarray(gap.ys)
    across, up = xs[others] - xs[here], ys[others] - ys[here]
    if isinstance(gap, Globe):
        across = ((across + np.pi) % (2 * np.pi) - np.pi) * np.cos((ys[others] + ys[here]) / 2)
    ranks = np.where(unfit, np.inf, across * across + up * up)
    quadrants, rows = 2 * (across + up > 0) + (across > up), np.arange(len(here))
    for quadrant in range(4):
        inside = np.where((quadrants == quadrant) & (ranks > 0), ranks, np.inf)
        nearest = inside.argmin(1)
        found = inside[rows, nearest] < np.inf
        ranks[rows[found], nearest[found]] = -1
    return ranks


def _curve(gap: Plane, rng: Random) -> tuple[Any, Any]:
    """The cities in their order along a Hilbert curve that is turned and moved at random, and the inverse."""
    import numpy as np

    points = (np.asarray(gap.xs) + 1j * np.asarray(gap.ys)) * np.exp(1j * rng.uniform(0, 2 * np.pi))
    xs, ys = points.real - points.real.min(), points.imag - points.imag.min()
    extent = max(xs.max(), ys.max()) or 1.0
    x, y = (((v / extent + rng.random() / 4) * 0.79 * (1 << _BITS)).astype(np.int32) for v in (xs, ys))
    along = np.zeros(len(x), np.int64)
    for bit in reversed(range(_BITS)):
        right, upper = x >> bit & 1, y >> bit & 1
        along = along << 2 | (3 * right ^ upper)
        mirror, swap = -(right & (upper ^ 1)), (x ^ y) & (upper - 1)
        x, y = x ^ swap ^ mirror, y ^ swap ^ mirror
    order, place = np.argsort(along, kind="stable"), np.empty(len(x), np.int64)
    place[order] = np.arange(len(x))
    return order, place
