"""What a memoized recursion tells. A state's "value" comes with the event that leaves it."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.parts.python.observed import TellingStack


class TellingMemo(TellingStack):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.steps: Any = self.told(self.steps)
        self.is_goal = self._is_goal

    @property
    def stack(self) -> range:
        """Its frames are linked, and only their number matters here."""
        return range(self.depth)

    def is_step(self, weight: Any) -> Any:
        return self.adds or weight not in (inf, -inf)

    def _is_goal(self, state: Any) -> Any:
        if found := self.problem.is_goal(state):
            self.tell("goal", state, self.depth)
        return found

    def skip(self, floor: Any) -> None:
        self.tell("prune", self.move[1], self.depth, reason="its bound cannot beat the best so far")
        super().skip(floor)

    def open(self, cutoff: Any) -> None:
        self.tell("expand", self.move[1], self.depth)
        super().open(cutoff)
        self.steps = self.told(self.steps)

    def close(self, solved: bool) -> None:
        details = {"value": 0 - self.value if self.maximise else self.value} if solved or self.adds else {}
        self.tell("backtrack", self.frame[4][1], self.depth - 1, **details)
        super().close(solved)
