"""What `bidirectional_astar` tells. On the backward side, `depth` and `g` count from the goal."""

from __future__ import annotations

from typing import Any

from searchcore.parts.python.observed.tree import TellingTree


class TellingFront(TellingTree):
    def tell(self, kind: str, state: Any, depth: int, **details: Any) -> None:
        super().tell(kind, state, depth, **details, **({"backward": True} if self.backward else {}))
