"""The two frontiers of a weighted bidirectional search. They ignore `key`."""

from __future__ import annotations

from operator import add
from typing import Any

from searchcore.core.costs import checked_estimate
from searchcore.core.problem import hook
from searchcore.parts.native.replay import joined
from searchcore.parts.protocols import EXHAUSTED, SOLVED, Call, Outcome
from searchcore.parts.python.space import discard, route_to
from searchcore.parts.python.tree import Frontier, Tree


class Front(Frontier):
    """The forward one holds the backward one as its `opposite`, and answers for both.

    The backward one starts from the goals, steps by `predecessors` and is guided by `reverse_heuristic`.
    """

    def __init__(self, call: Call, mode: Any = None, backward: bool = False) -> None:
        Frontier.__init__(self, call)
        self.key, self.priority, self.backward = None, 0, backward
        if backward:
            self.successors = self.problem.predecessors
            self.estimate = hook(self.problem, "reverse_heuristic")
        else:
            self.opposite: Front = type(self)(call, mode, True)

    def starts(self, weight: int = 0) -> list[tuple[None, Any, int]]:
        return [(None, goal, 0) for goal in self.problem.goals()] if self.backward else super().starts()

    def lower_bound(self, state: Any) -> Any:
        estimate = self.estimate(state) if self.estimate else 0
        if type(estimate) is not int:
            estimate = checked_estimate(
                estimate, state, "reverse_heuristic" if self.backward else "heuristic"
            )
        return estimate if estimate > 0 else 0

    def cost_through(self, state: Any, cost: Any) -> Any:
        """What a path costs that the other side brings here for `cost`; None if this side has no way on."""
        self.child = node = self.best.get(state)
        return None if node is None else cost + node[1]

    def meet(self) -> None:
        """Keep the path that `cost_through` has just found."""
        self.meeting = self.child, self.opposite.child

    def stopped(self) -> bool:
        """No limit keeps the goals from entering, since that is no expansion."""
        expanded = self.expanded + self.opposite.expanded
        return expanded >= self.call.due and self.opposite.node is not None and self.call.stopped(expanded)

    def counts(self) -> tuple[int, ...]:
        return tuple(map(add, Frontier.counts(self), Frontier.counts(self.opposite)))

    def report(self, outcome: Any) -> Any:
        if outcome.ending != SOLVED:
            report = Tree.report(self, outcome._replace(node=self.node))
        else:
            head, tail = map(route_to, self.meeting)
            route = joined(self.problem.predecessors, head, tail.states)
            report = self.counts(), Outcome(SOLVED, route, *outcome[2:])
        if outcome.ending != EXHAUSTED and not outcome.optimal:
            for side in (self, self.opposite) if outcome.ending == SOLVED else (self.opposite,):
                discard(side.best, side.waiting)
        return report
