"""Iterative-deepening A*."""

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


@declare("path", rank=50)
def ida_star(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A cheapest path, given a heuristic that never overestimates, in memory that grows only with depth.

    It never returns to a state on the current path, but does revisit states by other paths: it suits
    spaces with few transpositions and few distinct costs.
    """
    return _RUNNER(problem, backend, limits, observer, cost_cap(max_cost))


def deepening_a_star(path: Path, cap: Any) -> Outcome:
    """Each pass goes as far as the least `cost + heuristic` that the last one cut off."""
    while (bound := path.restart()) is not None and not exceeds(bound, cap):
        while True:
            for state, cost in path.children():
                priority = cost + path.lower_bound(state)
                if exceeds(priority, bound):
                    path.cut_off(state, priority)
                else:
                    path.push(state, cost)
            if not path.pop():
                break
            if path.is_goal(path.state):
                return Outcome(SOLVED, optimal=True)
            if path.stopped():
                return Outcome(STOPPED, bound=bound)
    return Outcome(EXHAUSTED)


_RUNNER = path_runner(deepening_a_star, Path)
