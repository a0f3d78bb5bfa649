"""What a forward evaluation by stages tells."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.parts.python.observed import Telling


class TellingStages(Telling):
    def children(self) -> Iterator[tuple[Any, Any]]:
        if self.node:
            self.tell("expand", self.state, self.depth - 1, **self._so_far(self.cost))
        for state, cost in super().children():
            action = {"action": self.action} if self.node else {}
            self.tell("generate", state, self.depth, **action, **self._so_far(cost))
            yield state, cost

    def _so_far(self, cost: Any) -> dict[str, Any]:
        return {"share": cost} if self.adds else {"g": 0 - cost if self.maximise else cost}

    def arrive(self, goal: Any, cost: Any) -> None:
        self.tell("goal", goal, self.depth, **self._so_far(cost))
        super().arrive(goal, cost)

    def drop(self, state: Any, depth: int) -> None:
        self.tell("prune", state, depth, reason="it is dominated, or its bound cannot beat the best so far")
        super().drop(state, depth)
