"""Beam search."""

from __future__ import annotations

from math import inf
from numbers import Integral
from typing import Any

from searchcore.core.costs import cost_cap, is_beyond
from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.paths.results import fitted, path_result
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED, Outcome
from searchcore.parts.python.tree import Beam
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run


@declare("path", rank=70, needs=("heuristic",))
def beam(
    problem: Problem[S, A],
    *,
    width: int = 1000,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """Beam search: a path found by keeping only the `width` best states at each depth. It is not optimal.

    The best are those with the least `cost + heuristic`, and among equals, the first generated. If the beam
    has dropped states and then runs out of them, nothing is proved, so the status is `LIMIT`.
    """
    if not isinstance(width, Integral) or width < 1:
        raise InputError(f"width must be a whole number, 1 or more, not {width!r}")
    return _RUNNER(problem, backend, limits, observer, int(width), cost_cap(max_cost))


def beam_search(tree: Beam, cap: Any, width: int) -> Outcome:
    leader, goal, dropped = tree.node, None, False
    while True:
        for state, cost in tree.children(cap is not None):
            estimate = tree.heuristic(state)
            if estimate == inf or (cap is not None and is_beyond(cost, estimate, cap)):
                tree.prune(state)
                continue
            candidate = tree.offer(state, cost, cost + estimate)
            if tree.is_goal(state) and (goal is None or cost < goal[1]):
                goal = candidate, cost
        if not tree.pop():  # the layer is done
            if goal is not None:
                return Outcome(SOLVED, tree.keep(goal[0]))
            room = width
            for candidate in tree.ranked(cap is not None):
                if room:
                    tree.keep(candidate)
                    room -= 1
                else:
                    tree.drop(candidate)
                    dropped = True
            if not tree.pop():
                return Outcome(STOPPED if dropped else EXHAUSTED, leader)
            leader = tree.node
        if tree.stopped():
            return Outcome(STOPPED, leader)


def _solve(run: Run, width: int, cap: Any) -> Result[Any, Any]:
    counts, outcome = _LOOP(run, fitted(run, cap), min(width, 2**62))
    if outcome[0] == SOLVED:  # `stored` is the states of the beam's layers, and the goal is in none
        counts = *counts[:2], counts[2] - 1, *counts[3:]
    if outcome[0] == STOPPED and run.stop_reason is None:
        run.stop_reason = "the beam dropped states and ran dry; a greater width may find a path"
    return path_result(run, cap, counts, outcome)


_LOOP = Loop(beam_search, Beam, path=True)
_RUNNER = Runner(_solve)
