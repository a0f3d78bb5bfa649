"""Iterative-deepening depth-first search."""

from __future__ import annotations

from typing import Any

from searchcore.core.costs import cost_cap, exceeds
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.paths.results import path_runner
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED, Outcome
from searchcore.parts.python.path import Path
from searchcore.runtime.catalog import declare


@declare("path", rank=90, usual=False)
def iterative_deepening(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A path of the fewest steps, among those within `max_cost`, in memory that grows only with depth.

    `value` is the path's weight. It is `optimal` if no path of as many steps weighs less, whether or not
    that path ends at a goal. Like `ida_star`, it revisits a state by every path to it.
    """
    return _RUNNER(problem, backend, limits, observer, cost_cap(max_cost))


def deepening(path: Path, cap: Any) -> Outcome:
    """Every path to a goal passes a state that the last pass cut off, so the lightest of those is a bound."""
    limit = 0
    while (bound := path.restart()) is not None:
        while True:
            for state, cost in path.children():
                if exceeds(cost, cap):
                    path.prune(state)
                elif path.length() > limit:
                    path.cut_off(state, cost)
                else:
                    path.push(state, cost)
            if not path.pop():
                break
            if path.is_goal(path.state):
                return Outcome(SOLVED, optimal=not exceeds(path.cost, bound), bound=bound)
            if path.stopped():
                return Outcome(STOPPED, bound=bound)
        limit += 1
    return Outcome(EXHAUSTED)


_RUNNER = path_runner(deepening, Path)
