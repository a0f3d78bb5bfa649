"""What the path of an iterative-deepening search tells. Each pass begins with the starts, at depth 0."""

from __future__ import annotations

from typing import Any

from searchcore.parts.python.observed.tree import TellingTree


class TellingPath(TellingTree):
    def about_child(self, cost: Any) -> dict[str, Any]:
        return {"action": self.action, "g": cost} if self.node else {"g": cost}

    def restart(self) -> Any:
        self.threshold = super().restart()
        return self.threshold

    def cut_off(self, state: Any, priority: Any) -> None:
        self.tell_of_child("prune", state, f=priority, reason=f"beyond this pass's bound of {self.threshold}")
        super().cut_off(state, priority)
