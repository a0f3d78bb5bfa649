"""A search whose nodes wait in a frontier. A step is one expansion, with all that it generates."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, ClassVar

from searchcore.core.problem import hook
from searchcore.core.result import Event
from searchcore.lab.trace.scripts.script import CLOSED, GOAL, OPEN, PRUNED, UNDONE, Script, because, details

_DEPTH_FIRST = ("ida_star", "iterative_deepening")
"""These keep no table, so one state may wait more than once."""


class FrontierScript(Script):
    """An event names no parent, but a child always comes just after its parent's expansion.

    Engines leave a node in their queues once a better way to its state is known. Here it leaves the frontier
    at once, so the count is of states that still wait.
    """

    kind = "frontier"
    legend: ClassVar = {
        "open": "frontier",
        "closed": "expanded",
        "pruned": "pruned",
        "undone": "repeated",
        "current": "path to this state",
        "path": "solution",
    }
    counters = ("expanded", "frontier")

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        engine = self.recording.engine
        self._merges, self._sign = engine.name not in _DEPTH_FIRST, -1 if engine.objective == "max" else 1
        self._key = hook(self.problem, "key")
        self._latest: dict[int, int] = {}
        self._forget()

    def _forget(self) -> None:
        self._unvisited: dict[tuple[Any, ...], list[tuple[int, Any]]] = defaultdict(list)
        """Each node, with its g, that was generated and nothing more: by side, state and depth."""
        self._waiting: dict[int, tuple[Any, int, Any]] = {}
        """The frontier: each node's name, depth and g."""
        self._named: dict[Any, int] = {}
        self._expanded: dict[tuple[bool, int], int] = {}
        self._roots: set[tuple[bool, int]] = set()

    def tell(self, event: Event, state: int) -> None:
        facts = details(event, "action", "g", "h", "f", "share")
        if "f" not in facts and {"g", "h"} <= facts.keys():
            facts["f"] = facts["g"] + facts["h"]
        if event.kind in ("expand", "goal"):
            self.step()
        node = self._latest[state] = self._node(event, state)
        side = " from the goal" * (node in self.backward)
        if event.kind == "generate":
            self.mark(OPEN, node, state, ("Generate" if event.depth else "Start") + side, facts)
            self._wait(event, node, state)
        elif event.kind == "expand":
            self._expanded[node in self.backward, event.depth] = node
            self.counts["expanded"] += 1
            self.mark(CLOSED, node, state, "Expand" + side, facts)
            if not self._merges:
                self._back_up_to(event.depth)
        elif event.kind == "goal":
            self.mark(GOAL, node, state, "Goal", facts, depth=event.depth)
        else:
            self.mark(PRUNED, node, state, because("Prune", event), facts)
        self.counts["frontier"] = len(self._waiting)

    def _node(self, event: Event, state: int) -> int:
        """The node that the event is about, which may be new."""
        backward = bool(event.details.get("backward"))
        if event.kind != "generate" and (twins := self._unvisited[backward, state, event.depth]):
            ranks = [(g == event.details.get("g"), node in self._waiting, node) for node, g in twins]
            node, _ = twins.pop(ranks.index(max(ranks)))
            self._waiting.pop(node, None)
            return node
        if event.kind == "goal" and state in self._latest:
            self._waiting.pop(self._latest[state], None)
            return self._latest[state]
        if event.depth == 0:
            if (backward, state) in self._roots:
                self.new_pass()
                self._forget()
            self._roots.add((backward, state))
        node = self.node(self._expanded.get((backward, event.depth - 1), -1))
        if backward:
            self.backward.add(node)
        return node

    def _wait(self, event: Event, node: int, state: int) -> None:
        backward, g = node in self.backward, event.details.get("g")
        name = backward, self._key(event.state) if self._key else state
        self._unvisited[backward, state, event.depth].append((node, g))
        self._waiting[node] = name, event.depth, g
        rival = self._named.get(name, -1)
        if self._merges and rival in self._waiting:
            known = self._waiting[rival][2]
            if g is not None and known is not None and self._sign * g >= self._sign * known:
                return self._drop(node, "Already waiting, by a way as good")
            self._drop(rival, "Reached again, and merged with the newer node")
        self._named[name] = node

    def _back_up_to(self, depth: int) -> None:
        """What still waits below this depth was passed over, as it would have made a cycle."""
        while self._waiting and self._waiting[node := next(reversed(self._waiting))][1] > depth:
            self._drop(node, "Already on the path")

    def _drop(self, node: int, why: str) -> None:
        del self._waiting[node]
        self.mark(UNDONE, node, self.states[node], why, {})
