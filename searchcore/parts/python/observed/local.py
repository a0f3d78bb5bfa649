"""The events of local search. Each has the live state, and the number of moves tried as its depth."""

from __future__ import annotations

from typing import Any

from searchcore.parts.python.observed import Telling


class TellingWalker(Telling):
    def begin(self, plan: Any, cost: Any) -> None:
        super().begin(plan, cost)
        self._record = None
        self._tell_arrival("generate")

    def restart(self) -> None:
        super().restart()
        self._tell_arrival("generate")

    def make(self, move: Any, cost: Any) -> None:
        super().make(move, cost)
        heat = {"temperature": self.temperature} if self.temperature else {}
        self._tell_arrival("expand", action=move, **heat)

    def _tell_arrival(self, kind: str, **details: Any) -> None:
        is_record = self._record is None or self.cost < self._record
        self._record = self.cost if is_record else self._record
        self.tell(kind, self.state, self.tried, cost=self.cost, best=self._record, **details)
        if is_record:
            self.tell("goal", self.state, self.tried, cost=self.cost)
