"""The events of Monte Carlo tree search: the way down the tree and back up it, but not the playouts."""

from __future__ import annotations

from typing import Any

from searchcore.parts.python.observed import Telling


class TellingPlayouts(Telling):
    """`depth` is that of the deepest node on the path that has not been backed up yet."""

    def begin(self, start: int, horizon: int) -> None:
        super().begin(start, horizon)
        self.depth = 0
        if not self.iterations:
            self.tell("generate", self.state, 0, player=self.game.player(self.state))

    def descend(self, child: int) -> None:
        parent = self.state
        super().descend(child)
        self._pass(parent, child)

    def step_to(self, child: int, move: int) -> None:
        parent = self.state
        super().step_to(child, move)
        self._pass(parent, child)

    def _pass(self, parent: Any, child: int) -> None:
        self.tell("expand", parent, self.depth)
        self.depth += 1
        if not self.visits[child]:
            details = {"action": next(move for move, to in self.game.successors(parent) if to == self.state)}
            if self.game.outcome(self.state) is None:
                details["player"] = self.game.player(self.state)
            self.tell("generate", self.state, self.depth, **details)

    def record(self, node: int, mean: float) -> None:
        super().record(node, mean)
        self.tell("backtrack", self.positions[node], self.depth, value=mean, visits=self.visits[node])
        self.depth -= 1
