"""A frontier for a search in passes, each of which ranks the waiting states afresh."""

from __future__ import annotations

from typing import Any

from searchcore.parts.protocols import STOPPED, Call
from searchcore.parts.python.space import discard, partial_to, route_to
from searchcore.parts.python.tree import Frontier

BETWEEN_LOOKS = 255


class Passes(Frontier):
    """A priority is `greed` times a weighted sum, so the least priority over `greed` is a lower bound."""

    def __init__(self, call: Call, mode: Any, *given: Any) -> None:
        Frontier.__init__(self, call)
        self.goal: Any = None
        self.held: dict[Any, list[Any]] = {}
        self.ranked = self.passes = 0

    def keep_best(self, greed: int) -> None:
        """The node last popped is the best goal so far."""
        self.goal, call = self.node, self.call
        call.best.prove(bound_from(self.priority, greed))
        call.best.offer(call, self.cost, self.counts(), route_to, self.node)

    def is_stopped(self, greed: int) -> bool:
        """`stopped`, which also tells the call of the bound when it looks at the limits."""
        if self.expanded < self.call.due:
            return False
        stopped = self.call.stopped(self.expanded)
        if stopped or not self.expanded & BETWEEN_LOOKS or self.call.due > self.expanded + 1:
            self.call.best.prove(bound_from(self.priority, greed))
        return stopped

    def may_go_on(self) -> bool:
        """Ask before each state that is ranked again."""
        self.ranked += 1
        return bool(self.ranked & BETWEEN_LOOKS) or not self.call.stopped(self.expanded)

    def hold(self, priority: Any) -> None:
        """Set the node last popped aside, to wait with this priority."""
        self.held.setdefault(priority, []).append(self.node)

    def release(self, bound: Any) -> None:
        """Begin a pass with the nodes that were held. No cheaper path than `bound` leads through them."""
        self.waiting, self.priorities, self.held = self.held, sorted(self.held), {}
        self.passes += 1
        self.call.best.prove(bound)

    def counts(self) -> tuple[int, ...]:
        return *Frontier.counts(self), self.passes + 1

    def report(self, outcome: Any) -> Any:
        """The counts, the ending, the best route if any, and after a stop the path to the last node."""
        partial = partial_to(self.node) if outcome == STOPPED else None
        report = self.counts(), outcome, self.goal and route_to(self.goal), partial
        if outcome == STOPPED:
            discard(self.best, self.waiting, self.held)
        return report


def bound_from(priority: Any, greed: int) -> Any:
    """A whole priority gives a whole bound, so that no rounding can raise it."""
    return priority // greed if isinstance(priority, int) else priority / greed
