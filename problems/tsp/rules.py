"""The puzzle in two forms: `Trip` adds one city at a time, and `Tour` improves a whole tour by moves."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from problems.tsp import nearby
from problems.tsp.cities import Cities
from problems.tsp.nearby import NEAR
from searchcore import LocalProblem, Problem

_FAR = 1000
"""A move reverses the part of the tour between its edges, so one that spans more cities must be a gain."""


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
        self.near = nearby.neighbours(cities)

    def initial(self, rng: Random) -> Ring:
        return Ring(*nearby.first_tour(self.cities, rng))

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
