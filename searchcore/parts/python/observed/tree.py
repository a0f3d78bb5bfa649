"""What the parts of the path engines tell: each child's action, `g`, `h` and priority `f`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.parts.protocols import SOLVED, Outcome
from searchcore.parts.python.observed import Telling


class TellingTree(Telling):
    """`about` holds the details of the child just given, and grows as the loop learns more of it."""

    def about_child(self, cost: Any) -> dict[str, Any]:
        return {"action": self.child[3], "g": cost} if self.node else {"g": cost}

    def tell_of_child(self, kind: str, state: Any, **details: Any) -> None:
        self.tell(kind, state, self.node[2] + 1 if self.node else 0, **self.about, **details)

    def tell_of_node(self, kind: str) -> None:
        self.tell(kind, self.state, self.node[2], g=self.node[1])

    def children(self, *args: Any) -> Iterator[tuple[Any, Any]]:
        if self.node:
            self.tell_of_node("expand")
        for state, cost in super().children(*args):
            self.about = self.about_child(cost)
            yield state, cost

    def heuristic(self, state: Any) -> Any:
        return self._noted(super().heuristic(state))

    def lower_bound(self, state: Any) -> Any:
        return self._noted(super().lower_bound(state))

    def _noted(self, estimate: Any) -> Any:
        if self.estimate and hasattr(self, "about"):
            self.about["h"] = estimate
        return estimate

    def push(self, state: Any, *args: Any) -> Any:
        """After the state come its cost and its priority, in the parts that take them."""
        self.tell_of_child("generate", state, **({"f": args[1]} if len(args) > 1 else {}))
        return super().push(state, *args)

    def prune(self, state: Any) -> None:
        self.tell_of_child("prune", state)
        super().prune(state)

    def accept(self) -> None:
        self.tell_of_node("goal")
        super().accept()

    def report(self, outcome: Outcome) -> Any:
        report = super().report(outcome)
        if outcome.ending == SOLVED:
            cost, states, actions = report[1][1]
            self.tell("goal", states[-1], len(actions), g=cost)
        return report


class TellingBeam(TellingTree):
    def offer(self, state: Any, cost: Any, priority: Any) -> Any:
        self.tell_of_child("generate", state, f=priority)
        return super().offer(state, cost, priority)

    def drop(self, candidate: Any) -> None:
        priority, _, (state, cost, depth, *_) = candidate
        self.tell("prune", state, depth, g=cost, f=priority, reason="the beam is full")
        super().drop(candidate)
