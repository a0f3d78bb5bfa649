"""The events of minimax and alpha-beta. Every score and window is for player 0."""

from __future__ import annotations

from typing import Any

from searchcore.parts.opening import END, unbounded
from searchcore.parts.python.observed import Telling


class TellingLine(Telling):
    """Each position is generated, then perhaps expanded and pruned, and last backtracked from with its value.

    `source` says where that value came from: whatever was asked last.
    """

    source = "outcome"

    def begin(self, start: int, horizon: int, low: Any = None, high: Any = None) -> None:
        super().begin(start, horizon)
        details, opening = {} if horizon == END else {"horizon": horizon}, self.opening
        if opening.offset:
            if not start:
                self.tell("generate", opening.root, 0, player=int(opening.sign < 0), **details)
                self.tell("expand", opening.root, 0)
            details = {"action": next(move for move, child in opening.steps if child is self.state)}
        self._arrive(details, low, high)

    def enter(self, move: int, low: Any = None, high: Any = None) -> None:
        super().enter(move)
        self._arrive({"action": self.steps[move][0]}, low, high)

    def _arrive(self, details: dict[str, Any], low: Any, high: Any) -> None:
        if self.game.outcome(self.state) is None:
            details["player"] = self.game.player(self.state)
        if low is not None:
            details |= {"alpha": unbounded(low), "beta": unbounded(high)}
        self.source = "outcome"
        self.tell("generate", self.state, self.ply, **details)

    def evaluate(self) -> Any:
        self.source = "evaluate"
        return super().evaluate()

    def bounds(self) -> Any:
        self.source = "bounds"
        return super().bounds()

    def look_up(self, salt: int) -> Any:
        self.source = "moves" if self.source == "moves" else "table"
        return super().look_up(salt)

    def expand(self) -> Any:
        self.tell("expand", self.state, self.ply)
        return super().expand()

    def back_up(self, skipped: int, value: Any = None, low: Any = None, high: Any = None) -> None:
        super().back_up(skipped)
        self.source = "moves"
        if skipped:
            alpha, beta = (low, high) if self.sign() > 0 else (high, low)
            window = {"alpha": unbounded(alpha), "beta": unbounded(beta)}
            self.tell("prune", self.state, self.ply, value=unbounded(value), skipped=skipped, **window)

    def settle(self, value: Any) -> None:
        self.tell("backtrack", self.state, self.ply, value=unbounded(value), source=self.source)
