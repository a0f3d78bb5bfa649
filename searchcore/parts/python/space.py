"""What every Python part builds on: the problem's hooks, the counts and the limits."""

from __future__ import annotations

import threading
from typing import Any

from searchcore.core.costs import checked_estimate
from searchcore.core.problem import hook
from searchcore.core.result import PARTIAL_STATES
from searchcore.parts.protocols import EXHAUSTED, SOLVED, Call, Route

Node = tuple[Any, Any, int, Any, Any]
"""`(state, cost so far, depth, action taken, parent node)`: a plain tuple, as it is built so often."""


class Space:
    def __init__(self, call: Call, mode: Any = None) -> None:
        self.call = call
        self.problem = problem = call.problem
        self.is_goal, self.successors = problem.is_goal, problem.successors
        self.key, self.estimate = hook(problem, "key"), hook(problem, "heuristic")
        self.expanded = self.generated = self.stored = self.pruned = 0

    def starts(self, weight: int = 0) -> list[tuple[None, Any, int]]:
        """The start states, as the steps out of a node that is not there."""
        return [(None, start, weight) for start in self.problem.initial_states()]

    def heuristic(self, state: Any) -> Any:
        """An int or a float, which may be infinite; 0 if the problem has none."""
        heuristic = self.estimate
        estimate = heuristic(state) if heuristic else 0
        return estimate if type(estimate) is int else checked_estimate(estimate, state)

    def lower_bound(self, state: Any) -> Any:
        """The heuristic, or 0 where that is greater."""
        heuristic = self.estimate
        estimate = heuristic(state) if heuristic else 0
        if type(estimate) is not int:
            estimate = checked_estimate(estimate, state)
        return estimate if estimate > 0 else 0

    def prune(self, state: Any) -> None:
        """Count a state that the loop will not pursue."""
        self.pruned += 1

    def stopped(self) -> bool:
        """Whether a limit or a cancel ends the search. Ask before each expansion."""
        return self.expanded >= self.call.due and self.call.stopped(self.expanded)

    def counts(self) -> tuple[int, ...]:
        """The leading fields of `Stats`."""
        return self.expanded, self.generated, self.stored, self.pruned

    def report(self, outcome: Any) -> Any:
        """What the engine gets for what its loop returned. Here, the `Outcome` with a path for its node."""
        ending, node, optimal, bound = outcome
        path = route_to(node) if ending == SOLVED else () if ending == EXHAUSTED else partial_to(node)
        return self.counts(), (ending, path, optimal, bound)


def route_to(node: Any) -> Route:
    """The path to a `Node`, or to a tuple that starts like one."""
    cost, states, actions = node[1], [], []
    while node is not None:
        states.append(node[0])
        actions.append(node[3])
        node = node[4]
    return Route(cost, tuple(states[::-1]), tuple(actions[-2::-1]))


def partial_to(node: Any) -> tuple[Any, ...]:
    """As much of the path to a node, if there is one, as a stopped search gives."""
    if node is None:
        return ()
    for _ in range(node[2] + 1 - PARTIAL_STATES):
        node = node[4]
    return route_to(node).states


def discard(table: dict[Any, Any], *others: list[Any] | dict[Any, list[Any]]) -> None:
    """Free a large table in the background: doing so at once would hold up a stop for seconds.

    The `others` hold its items too. Each is a list, or a dict of lists.
    """

    def drain() -> None:
        for other in others:
            while other:
                items = other if isinstance(other, list) else other.popitem()[1]
                while items:
                    del items[-1000:]
        while table:
            table.popitem()

    if len(table) > 200_000:
        threading.Thread(target=drain, daemon=True).start()
