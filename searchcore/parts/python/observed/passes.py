"""What a search in passes tells. Each better path ends in a "goal"."""

from __future__ import annotations

from typing import Any

from searchcore.parts.python.observed.tree import TellingTree


class TellingPasses(TellingTree):
    def push(self, state: Any, cost: Any, priority: Any) -> Any:
        self.tell_of_child("generate", state, f=cost + self.about.get("h", 0))
        return super(TellingTree, self).push(state, cost, priority)

    def keep_best(self, greed: int) -> None:
        self.tell_of_node("goal")
        super().keep_best(greed)

    def report(self, outcome: Any) -> Any:
        return super(TellingTree, self).report(outcome)
