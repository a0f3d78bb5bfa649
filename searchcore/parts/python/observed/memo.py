"""What a memoized recursion tells. A state's "value" comes with the event that leaves it."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.parts.python.observed import TellingStack


class TellingMemo(TellingStack):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.is_goal, self.successors = self._is_goal, self._successors

    def starts(self, weight: int) -> Any:
        return self.told(super().starts(weight))

    def is_step(self, weight: Any) -> Any:
        return self.adds or weight not in (inf, -inf)

    def _is_goal(self, state: Any) -> Any:
        if found := self.problem.is_goal(state):
            self.tell("goal", state, len(self.stack))
        return found

    def _successors(self, state: Any) -> Any:
        self._tell_of_child("expand")
        return self.told(self.problem.successors(state))

    def skip(self, floor: Any) -> None:
        self._tell_of_child("prune", reason="its bound cannot beat the best so far")
        super().skip(floor)

    def on_close(self, value: Any) -> None:
        self._tell_of_child("backtrack", **({} if value is None else {"value": self.signed(value)}))

    def _tell_of_child(self, kind: str, **details: Any) -> None:
        self.tell(kind, self.stack[-1][4][1], len(self.stack) - 1, **details)
