"""A line of play with the tree of a Monte Carlo search, whose states are packed."""

from __future__ import annotations

from math import sqrt
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.line import Line
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.primitives import defines
from searchcore.parts.native.random import Random
from searchcore.parts.native.vec import Vec

__unchecked__ = True


class Playouts(Line):
    @staticmethod
    def inputs(game: Any, mode: Any, opening: Any, *seed: int) -> tuple[Any, ...]:
        return *Line.inputs(game, mode, opening), *seed

    def __init__(self, game: Any, mode: Any, *inputs: Any) -> None:
        Line.__init__(self, game, mode, *inputs[:-1])
        self.rng, self.positions, self.has_bounds = (
            Random(inputs[-1]),
            Rows(self.like),
            defines(game, "bounds"),
        )
        self.firsts, self.counts, self.signs, self.visits = Vec(0), Vec(0, "i4"), Vec(0, "i1"), Vec(0)
        self.means, self.rarity, self.least, self.most = Vec(0.0), Vec(0.0), Vec(self.zero), Vec(self.zero)
        self._add(self.like)

    def _add(self, state: Any) -> None:
        self.positions.append(state)
        self.firsts.append(0)
        self.counts.append(0)
        self.signs.append(0)
        self.visits.append(0)
        self.means.append(0.0)
        self.rarity.append(0.0)
        self.least.append(-self.top)
        self.most.append(self.top)

    def add_children(self, node: int, sign: int) -> None:
        self.firsts[node], self.signs[node] = self.positions.size, sign
        self.counts[node] = self.waiting.size - self.first
        for i in range(self.first, self.waiting.size):
            self._add(self.waiting[i][0])

    def descend(self, child: int) -> None:
        if self.can_repeat:
            self.identify()
        self._open(self.waiting.size)
        self.state = p.settle("state", self.positions[child])

    def step_to(self, child: int, move: int) -> None:
        self.enter(move)

    def record(self, node: int, mean: float) -> None:
        self.visits[node] += 1
        self.means[node], self.rarity[node] = mean, 1 / sqrt(self.visits[node])

    def report(self, outcome: Any) -> Any:
        finished, nodes = outcome
        self.stored = self.positions.size
        top = [
            (self.positions[node], self.visits[node], self.means[node], self.least[node], self.most[node])
            for node in range(1 + self.counts[0])
        ]
        return *Line.report(self, finished), top, [self.positions[node] for node in nodes]
