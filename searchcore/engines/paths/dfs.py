"""Depth-first graph search."""

from __future__ import annotations

from typing import Any

from searchcore.core.costs import cost_cap, exceeds
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.paths.results import path_runner
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED, Outcome
from searchcore.parts.python.tree import Frontier
from searchcore.runtime.catalog import declare


@declare("path", rank=80, usual=False)
def dfs(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """Some path, found by always going on from the newest state: the last successor is tried first.

    It remembers the states that it has seen, so it ends on any finite space. The path may be very long.
    """
    return _RUNNER(problem, backend, limits, observer, cost_cap(max_cost))


def depth_first(tree: Frontier, cap: Any) -> Outcome:
    """With one priority for all, the frontier is a stack."""
    while True:
        for state, cost in tree.children(cap is not None):  # under a cap, a lighter way to a state matters
            if exceeds(cost, cap):
                tree.prune(state)
            else:
                tree.push(state, cost, 0)
        if not tree.pop():
            return Outcome(EXHAUSTED)
        if tree.is_goal(tree.state):
            return Outcome(SOLVED, tree.node)
        if tree.stopped():
            return Outcome(STOPPED, tree.node)


_RUNNER = path_runner(depth_first, Frontier)
