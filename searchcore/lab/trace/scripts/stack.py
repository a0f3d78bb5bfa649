"""Depth-first searches that take one step at a time: backtracking, and memoized recursion."""

from __future__ import annotations

from typing import Any, ClassVar

from searchcore.core.result import Event
from searchcore.lab.trace.scripts.script import CLOSED, GOAL, OPEN, PRUNED, UNDONE, Script, because, details

_TONES = {"generate": OPEN, "expand": CLOSED, "prune": PRUNED, "backtrack": UNDONE, "goal": GOAL}


class StackScript(Script):
    """A step is one event. Each is about the latest node at its depth, whose state `propagate` may change."""

    kind = "stack"
    legend: ClassVar = {
        "open": "placed",
        "closed": "fits",
        "pruned": "pruned, with its subtree",
        "undone": "undone",
        "path": "solution",
    }
    counters: ClassVar[tuple[str, ...]] = ("placed", "pruned", "undone", "solutions")
    words: ClassVar = {
        "generate": "Place",
        "expand": "It fits, so go deeper",
        "prune": "It fails, so prune its subtree",
        "backtrack": "Undo",
        "goal": "Solution",
    }

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._path: dict[int, int] = {}
        self._counted = dict(zip(("generate", "prune", "backtrack", "goal"), self.counters, strict=True))

    def tell(self, event: Event, state: int) -> None:
        self.step()
        if event.kind == "generate" or event.depth not in self._path:
            self._path[event.depth] = self.node(self._path.get(event.depth - 1, -1))
        is_start = event.kind == "generate" and event.depth == 0
        if event.kind in self._counted and not is_start:
            self.counts[self._counted[event.kind]] += 1
        say = "Start" if is_start else because(self.words[event.kind], event)
        facts = details(event, "action", "g" if "g" in event.details else "weight", "value")
        self.mark(_TONES[event.kind], self._path[event.depth], state, say, facts)


class RecursionScript(StackScript):
    """A state that is tried and not expanded was in the table already."""

    kind = "recursion"
    legend: ClassVar = {
        "open": "tried, or read from the table",
        "closed": "being solved",
        "pruned": "pruned",
        "undone": "solved and remembered",
        "path": "goal",
    }
    counters = ("tried", "pruned", "remembered", "goals")
    words: ClassVar = {
        "generate": "Try",
        "expand": "It is not in the table, so solve it",
        "prune": "Prune",
        "backtrack": "Remember what was found",
        "goal": "Goal",
    }
