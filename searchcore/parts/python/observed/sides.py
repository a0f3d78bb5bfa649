"""What a bidirectional search tells. On the backward side, `depth` and `g` count from the goal."""

from __future__ import annotations

from typing import Any

from searchcore.parts.python.observed.tree import TellingTree


class TellingSides(TellingTree):
    def about_child(self, cost: Any) -> dict[str, Any]:
        return {"action": self.child[3], **self._about(self.child)}

    def tell_of_node(self, kind: str) -> None:
        self.tell(kind, self.state, self.node[2], **self._about(self.node))

    def _about(self, node: Any) -> dict[str, Any]:
        if not self.backward:
            return {"g": node[1]}
        cost = 0
        while node is not None:
            cost, node = cost + node[1], node[4]
        return {"g": cost, "backward": True}
