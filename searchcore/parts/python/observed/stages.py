"""What a forward evaluation by stages tells."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.parts.python.observed import Telling


class TellingStages(Telling):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.successors = lambda state: self._told(self.problem.successors(state))

    def expand(self) -> Any:
        if self.node:
            self.tell("expand", self.state, self.depth - 1, **self._so_far(self.cost))
        return super().expand()

    def starts(self, weight: int) -> Iterator[Any]:
        return self._told(super().starts(weight))

    def _told(self, steps: Any) -> Iterator[Any]:
        for action, child, weight in steps:
            if (number := self.weight(weight, self.state)) is not None:
                cost = self.cost * number if self.adds else self.cost + (-number if self.maximise else number)
                details = {"action": action} if self.node else {}
                self.tell("generate", child, self.depth, **details, **self._so_far(cost))
            yield action, child, weight

    def _so_far(self, cost: Any) -> dict[str, Any]:
        return {"share": cost} if self.adds else {"g": 0 - cost if self.maximise else cost}

    def arrive(self, goal: Any, cost: Any) -> None:
        self.tell("goal", goal, self.depth, **self._so_far(cost))
        super().arrive(goal, cost)

    def drop(self, node: Any, reason: str) -> None:
        self.tell("prune", node[0], node[2], reason=reason, **self._so_far(node[1]))
        super().drop(node, reason)
