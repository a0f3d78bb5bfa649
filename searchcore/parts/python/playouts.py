"""A line of play with the tree of a Monte Carlo search, and the random numbers of its playouts."""

from __future__ import annotations

from math import sqrt
from typing import Any

from searchcore.parts.opening import Opening
from searchcore.parts.protocols import Call
from searchcore.parts.python.line import Line
from searchcore.parts.python.random import Random


class Playouts(Line):
    """Nodes are numbered from the root, 0, and each list has an item for each node.

    A node's `count` children begin at `firsts`, and `signs` says who moves there. Its score for player 0 is
    proved to lie from `least` to `most`. `rarity` is one over the square root of its `visits`.
    """

    def __init__(self, call: Call, mode: tuple[bool, bool], opening: Opening, seed: int) -> None:
        Line.__init__(self, call, mode, opening)
        self.rng, self.has_bounds = Random(seed), self.limit is not None
        self.positions: list[Any] = []
        self.firsts: list[int] = []
        self.counts: list[int] = []
        self.signs: list[int] = []
        self.visits: list[int] = []
        self.means: list[float] = []
        self.rarity: list[float] = []
        self.least: list[Any] = []
        self.most: list[Any] = []
        self._add([opening.root])

    def _add(self, states: list[Any]) -> None:
        self.positions += states
        for column in self.firsts, self.counts, self.signs, self.visits, self.means, self.rarity:
            column += [0] * len(states)
        self.least += [-self.top] * len(states)
        self.most += [self.top] * len(states)

    def add_children(self, node: int, sign: int) -> None:
        """Give the node, which is the deepest open position, a node for each of its moves."""
        self.firsts[node], self.counts[node], self.signs[node] = len(self.positions), len(self.steps), sign
        self._add([child for _, child in self.steps])

    def descend(self, child: int) -> None:
        """Open the position in hand without asking for its moves, and take a child of its node in hand."""
        self.name = self.key(self.state) if self.key and self.can_repeat else self.state
        self._open([])
        self.state = self.positions[child]

    def step_to(self, child: int, move: int) -> None:
        """`enter` a child that has just been given a node."""
        self.enter(move)

    def record(self, node: int, mean: float) -> None:
        """Count a visit to the node, after which it has this mean."""
        self.visits[node] += 1
        self.means[node], self.rarity[node] = mean, 1 / sqrt(self.visits[node])

    def report(self, outcome: Any) -> Any:
        """The loop gives whether it finished, and the nodes of the best line."""
        finished, nodes = outcome
        self.stored = len(self.positions)
        columns = self.positions, self.visits, self.means, self.least, self.most
        top = [tuple(column[node] for column in columns) for node in range(1 + self.counts[0])]
        return *Line.report(self, finished), top, [self.positions[node] for node in nodes]
