"""Anytime A*: weighted A* that goes on after each path with a smaller weight, as in ARA*."""

from __future__ import annotations

from math import inf
from numbers import Real
from typing import Any

from searchcore.core.costs import cost_cap, is_beyond
from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Observer, OnImprove, Result, Status
from searchcore.engines.paths.results import fitted
from searchcore.parts.protocols import EXHAUSTED, STOPPED
from searchcore.parts.python.passes import Passes
from searchcore.parts.python.recurrence import start_floor
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run

UNIT = 16
"""The weight is a whole number of sixteenths, so that whole costs give whole priorities."""

_GREEDIEST = 1 << 20


@declare("path", rank=45, usual=False)
def anytime_astar(
    problem: Problem[S, A],
    weight: float = 3,
    *,
    max_cost: float | None = None,
    on_improve: OnImprove | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A path soon, then cheaper ones, and at last the cheapest, given a heuristic that never overestimates.

    The first path costs at most `weight` times the least. After each, the weight moves halfway to 1, and the
    search goes on from the states that it has. A stop gives the best path so far, and a lower bound.
    """
    if not (isinstance(weight, Real) and 1 <= float(weight) < inf):
        raise InputError(f"weight must be a finite number, 1 or more, not {weight!r}")
    greed = min(int(weight * UNIT), _GREEDIEST) if hook(problem, "heuristic") else UNIT
    return _RUNNER(problem, backend, limits, observer, greed, cost_cap(max_cost), Incumbent(on_improve))


def weighted_passes(tree: Passes, greed: int, cap: Any) -> int:
    """A pass ends at a goal, or when its weight promises no path cheaper than the `best`."""
    best = None
    while True:
        for state, cost in tree.children(True):
            estimate = tree.lower_bound(state)
            is_hopeless = estimate == inf or (best is not None and cost + estimate >= best)
            if is_hopeless or (cap is not None and is_beyond(cost, estimate, cap)):
                tree.prune(state)
            else:
                tree.push(state, cost, UNIT * cost + greed * estimate)
        while True:
            if not tree.pop():
                return EXHAUSTED
            if best is None or tree.priority < UNIT * best:
                if not tree.is_goal(tree.state):
                    break
                best = tree.cost
                tree.keep_best(greed)
            if greed == UNIT:
                return EXHAUSTED
            greed = UNIT if greed < UNIT + 4 else (greed + UNIT) // 2
            if not _rank_again(tree, greed, best):
                return STOPPED
        if tree.is_stopped(greed):
            return STOPPED


def _rank_again(tree: Passes, greed: int, best: Any) -> bool:
    """Give each state that waits, from the one last popped on, its new priority. False at a limit."""
    least = best
    while tree.may_go_on():
        estimate = tree.lower_bound(tree.state)
        if tree.cost + estimate < best:
            least = min(least, tree.cost + estimate)
            tree.hold(UNIT * tree.cost + greed * estimate)
        if not tree.pop():
            tree.release(least)
            return True
    return False


def _solve(run: Run, greed: int, cap: Any, best: Incumbent) -> Result[Any, Any]:
    run.best = best
    best.prove(max(0, start_floor(run.problem, False)))
    counts, ending, route, partial = _LOOP(run, greed, fitted(run, cap), given=(run,))
    if ending == STOPPED:
        return run.result(run.stop_status, counts, *route or (), partial=partial)
    if route is None:
        return run.result(Status.UNSOLVABLE, counts, bound=cap)
    return run.result(Status.SOLVED, counts, *route, optimal=True, bound=route.cost)


_LOOP = Loop(weighted_passes, Passes)
_RUNNER = Runner(_solve)
