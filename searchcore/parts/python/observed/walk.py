"""What the walk of the backtracking engines tells."""

from __future__ import annotations

from typing import Any

from searchcore.parts.python.observed import TellingStack


class TellingWalk(TellingStack):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.steps: Any = self.told(self.steps, self.parent[1] if self.parent else 0)
        self.why: dict[str, Any] = {}
        """The details of the prune that may come next."""
        if propagate := self.propagate:
            self.propagate: Any = lambda state: self._noted(propagate(state))

    def _noted(self, narrowed: Any) -> Any:
        self.why = {"reason": "propagate found a dead end"} if narrowed is None else {}
        return narrowed

    def expand(self) -> None:
        self.tell("expand", self.node[0], self.node[2], g=self.node[1])
        super().expand()
        self.steps = self.told(self.steps, self.parent[1])

    def prune(self, state: Any) -> None:
        self.why = {"reason": "its bound cannot beat the best so far"}
        super().prune(state)

    def refuse(self) -> None:
        why, self.why = self.why or {"reason": "it is on the path, or is a known dead end"}, {}
        self.tell("prune", self.placed, len(self.stack), **why)
        super().refuse()

    def accept(self) -> None:
        self.tell("goal", self.node[0], self.node[2], g=self.node[1])
        super().accept()

    def back_up(self) -> None:
        self.tell("backtrack", self.parent[0], self.parent[2])
        super().back_up()
