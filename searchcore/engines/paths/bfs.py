"""Breadth-first search."""

from __future__ import annotations

from typing import Any

from searchcore.core.costs import cost_cap, exceeds
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.paths.results import fitted, path_result
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED, Outcome
from searchcore.parts.python.tree import Queue
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run


@declare("path", rank=10)
def bfs(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """Breadth-first search: a path of the fewest steps, among those that weigh at most `max_cost`.

    `value` is the path's weight. The fewest steps are also the cheapest path only when all steps cost the
    same, so `optimal` is true only if every weight up to the goal's depth was equal.
    """
    return _RUNNER(problem, backend, limits, observer, cost_cap(max_cost))


def breadth_first(queue: Queue, cap: Any) -> Outcome:
    newest, goal, is_goal = queue.node, None, queue.is_goal
    while True:
        # Under a cap, a longer but lighter path to a state may be the only one that fits.
        for state, cost in queue.children(cap is not None):
            if goal is not None:
                continue
            if cap is not None and exceeds(cost, cap):
                queue.prune(state)
                continue
            newest = queue.push(state, cost)
            if is_goal(state):
                goal = newest
                queue.close()  # the rest of the layer is expanded only to see its weights
        if not queue.pop():
            return Outcome(EXHAUSTED) if goal is None else Outcome(SOLVED, goal, queue.is_even())
        if queue.stopped():
            return Outcome(STOPPED, newest) if goal is None else Outcome(SOLVED, goal)


def solve(run: Run, cap: Any) -> Result[Any, Any]:
    return path_result(run, cap, *_LOOP(run, fitted(run, cap)))


_LOOP = Loop(breadth_first, Queue, path=True)
_RUNNER = Runner(solve)
