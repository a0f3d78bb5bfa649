"""One engine's events, as the tree that they grow."""

from __future__ import annotations

import threading
from typing import Any

import attrs

from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Event, Result, Status
from searchcore.lab.contender import Contender
from searchcore.lab.text import number, plural
from searchcore.lab.trace.pictures import Pictures
from searchcore.runtime import catalog

KINDS = ("generate", "expand", "prune", "backtrack", "goal")


class Recording:
    """`events` holds `(kind, node, state)` as numbers; `parents` holds each node's parent, or -1.

    An event names no parent, but a new node always hangs from the latest one expanded a level above it.
    """

    def __init__(self, engine: Contender, pictures: Pictures, max_events: int) -> None:
        self.engine = engine
        self.events: list[tuple[int, int, int]] = []
        self.parents: list[int] = []
        self.cut = False
        self._pictures = pictures
        self._max_events = max_events
        self._stop = threading.Event()
        self._waiting: dict[tuple[int, int], int] = {}
        self._expanded: dict[int, int] = {}
        self._latest: dict[int, int] = {}
        self._placed: tuple[int, int] | None = None
        self._frontier = engine.name in (*catalog.PATH_ENGINES, "dp")

    def run(self, problem: Problem[Any, Any], limits: Limits) -> Result[Any, Any]:
        self._stop = _EitherEvent(limits.cancel)
        return self.engine(problem, observer=self._observe, limits=attrs.evolve(limits, cancel=self._stop))

    def _observe(self, event: Event) -> None:
        if len(self.events) >= self._max_events or self._pictures.full:
            self.cut = True
            self._stop.set()
        elif event.kind in KINDS:
            state = self._pictures.number(event.state)
            node = self._latest[state] = self._node(event.kind, state, event.depth)
            self.events.append((KINDS.index(event.kind), node, state))
            self._placed = (state, event.depth) if event.kind == "generate" else None
            if event.kind == "generate":
                self._waiting[state, event.depth] = node
            elif event.kind == "expand":
                self._expanded[event.depth] = node

    def _node(self, kind: str, state: int, depth: int) -> int:
        if kind == "backtrack" and depth in self._expanded:
            return self._expanded[depth]
        if kind != "generate":
            if (state, depth) in self._waiting:
                return self._waiting.pop((state, depth))
            if not self._frontier and self._placed and self._placed[1] == depth:
                return self._waiting.pop(self._placed)  # propagation has changed the state just placed
            if kind == "goal" and state in self._latest:
                return self._latest[state]
        self.parents.append(self._expanded.get(depth - 1, -1))
        return len(self.parents) - 1

    def data(self, result: Result[Any, Any], value: Any) -> dict[str, Any]:
        undoes = any(KINDS[kind] == "backtrack" for kind, _, _ in self.events)
        return {
            "engine": self.engine.label,
            "frontier": self._frontier or not (self.engine.name or undoes),
            "events": [item for event in self.events for item in event],
            "parents": self.parents,
            "path": [] if self.cut else self._pictures.known(result.states or ()),
            "outcome": self._outcome(result, value),
            "cut": self.cut,
        }

    def _outcome(self, result: Result[Any, Any], value: Any) -> str:
        if self.cut:
            return (
                f"The trace is cut here, after {plural(len(self.events), 'event')}; the search was not over."
            )
        if result.status is Status.SOLVED:
            return f"Solved: value {number(value)}{', optimal' * result.optimal}."
        return "There is no solution." if result.status is Status.UNSOLVABLE else f"Stopped: {result.reason}."


class _EitherEvent(threading.Event):
    """Set by the recording, or by the caller's own event."""

    def __init__(self, other: threading.Event | None) -> None:
        super().__init__()
        self._other = other

    def is_set(self) -> bool:
        return super().is_set() or (self._other is not None and self._other.is_set())
