"""The stages of a problem that has none: a state's stage is the number of steps that led to it."""

from __future__ import annotations

from collections.abc import Collection
from math import inf
from typing import Any

from searchcore.parts.protocols import CYCLE, Call
from searchcore.parts.python.space import discard
from searchcore.parts.python.stages import Node, Stages

REACH = 1024
"""A sweep that has dropped a state ends at this many times its width in depth, lest it wander for ever."""


class Depths(Stages):
    """`closed` has the least cost at which this sweep has kept each state, which a later way must beat."""

    __slots__ = ("circling", "closed")

    def __init__(self, call: Call, objective: str, *given: Any) -> None:
        Stages.__init__(self, call, objective)
        self.circling = False

    def hooks(self) -> tuple[Any, Any]:
        return lambda _: self.depth, None

    def restart(self) -> None:
        Stages.restart(self)
        self.closed: dict[Any, Any] = {}

    def next_stage(self, width: int, roomy: int) -> bool:
        # If the stage just expanded is this deep, the path to a state in it has met some state twice.
        self.circling = self.node is not None and self.node[2] >= len(self.closed)
        return not self.circling and Stages.next_stage(self, width, roomy)

    def chosen(self, layer: dict[Any, Node], width: int, roomy: int) -> Collection[Node]:
        closed, key, fresh = self.closed, self.key, []
        for name, node in layer.items():
            if node[1] < closed.get(name, inf):
                fresh.append(node)
            else:
                self.drop(node, "it was reached as cheaply in fewer steps")
        if self.dropped != inf and self.stage >= REACH * width:
            width = 0
        kept = self.hopeful(fresh)
        kept = self.narrowed(kept, width) if len(kept) > width else kept
        closed.update((key(node[0]) if key else node[0], node[1]) for node in kept)
        self.stored = max(self.stored, len(closed))
        return kept

    def is_proved(self) -> bool:
        return self.circling or Stages.is_proved(self)

    def report(self, outcome: Any) -> Any:
        discard(self.closed)
        return Stages.report(self, CYCLE if self.circling else outcome)
