"""A local search: a sample of its states, each with its cost. They form no tree."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite
from typing import Any, ClassVar

from searchcore.core.result import Event
from searchcore.lab.trace.scripts.script import CLOSED, GOAL, Script, details

_WORDS = {"generate": "Start", "goal": "The best state of the search"}


class LocalScript(Script):
    kind = "local"
    legend: ClassVar = {"current": "cost", "path": "best so far"}
    counters = ("moves tried",)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._costs: list[list[float | None]] = []

    def tell(self, event: Event, state: int) -> None:
        self.step()
        facts = details(event, "action", "cost", "best", "temperature")
        self.counts["moves tried"] = event.depth
        self._costs.append(
            [event.depth, _plotted(facts.get("cost")), _plotted(facts.get("best", facts.get("cost")))]
        )
        tone = GOAL if event.kind == "goal" else CLOSED
        self.mark(tone, self.node(-1), state, _WORDS.get(event.kind, "Move"), facts)

    def data(self, solution: Sequence[int]) -> dict[str, Any]:
        return super().data(solution) | {"costs": self._costs}


def _plotted(cost: Any) -> float | None:
    return float(cost) if cost is not None and abs(cost) < 1e300 and isfinite(cost) else None
