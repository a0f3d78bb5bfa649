"""A game tree: each position's value, the window that it was searched with, and its cut-off."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from searchcore.core.result import Event
from searchcore.lab.text import fact
from searchcore.lab.trace.scripts.script import CLOSED, OPEN, PRUNED, Script, details

_UNBEATABLE = "at its known best"
_SOURCES = {
    "outcome": "The game is over",
    "evaluate": "Estimate the value, at the depth limit",
    "table": "Read the value from the table",
    "bounds": "The game's bounds settle it",
}


class GameScript(Script):
    """A step enters a position or leaves it. In Monte Carlo tree search, it is a whole simulation."""

    kind = "game"
    legend: ClassVar = {
        "open": "entered",
        "closed": "has a value, for player 0",
        "pruned": "its other moves were cut off",
        "current": "line to this position",
        "path": "best line",
    }
    counters = ("pass", "positions", "cut-offs")

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._samples = any("visits" in event.details for event in self.recording.events)
        self._path: dict[int, int] = {}
        self._children: dict[tuple[int, int], int] = {}
        self._cut_offs: dict[int, str] = {}
        self._windows: dict[int, tuple[Any, Any]] = {}

    def tell(self, event: Event, state: int) -> None:
        if (event.kind, event.depth) == ("expand", 0) if self._samples else event.kind != "expand":
            self.step()
        parent = self._path.get(event.depth - 1, -1)
        if event.kind == "generate" or (parent, state) not in self._children:
            self._enter(event, parent, state)
        node = self._path[event.depth] = self._children[parent, state]
        if event.kind == "prune":
            self._cut_off(event, node, state)
        elif event.kind == "backtrack":
            self._leave(event, node, state)

    def _ends_on(self, line: Sequence[int]) -> bool:
        """A game's answer is at the root, where its search ends."""
        return bool(self.marks)

    def _enter(self, event: Event, parent: int, state: int) -> None:
        facts = details(event, "action", "player", "horizon")
        if parent < 0:
            self.new_pass()
            self.counts["pass"] += 1
        node = self._children[parent, state] = self.node(parent)
        if {"alpha", "beta"} <= event.details.keys():
            alpha, beta = self._windows[node] = event.details["alpha"], event.details["beta"]
            facts["window"] = f"[{fact(alpha)}, {fact(beta)}]"
        self.counts["positions"] += 1
        onward = "Add a position, and play out from it" if self._samples else "Try a move"
        say = "Start a pass" if parent < 0 else onward
        self.mark(OPEN, node, state, say, facts)

    def _cut_off(self, event: Event, node: int, state: int) -> None:
        value, alpha, beta = (event.details.get(name) for name in ("value", "alpha", "beta"))
        if value is None or alpha is None or beta is None:
            self._cut_offs[node] = "yes"
        elif self.problem.player(event.state) == 0:
            self._cut_offs[node] = f"{fact(value)} ≥ {fact(beta)}" if value >= beta else _UNBEATABLE
        else:
            self._cut_offs[node] = f"{fact(value)} ≤ {fact(alpha)}" if value <= alpha else _UNBEATABLE
        self.counts["cut-offs"] += 1
        say = "Cut off: its other moves cannot change the result"
        self.mark(PRUNED, node, state, say, {"cut-off": self._cut_offs[node]})

    def _leave(self, event: Event, node: int, state: int) -> None:
        facts, say = details(event, "value", "visits"), _SOURCES.get(event.details.get("source", ""))
        is_leaf = event.details.get("source") in ("outcome", "evaluate")
        if node in self._windows and "value" in facts and not is_leaf:
            # A search that ends outside its window has found only a bound.
            value, (alpha, beta) = facts["value"], self._windows[node]
            facts["value"] = ("≥ " if value >= beta else "≤ " if value <= alpha else "") + fact(value)
        if node in self._cut_offs:
            facts["cut-off"] = self._cut_offs[node]
        self.mark(
            PRUNED if node in self._cut_offs else CLOSED, node, state, say or "Back up its value", facts
        )
