"""A* from both ends, by turns."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.core.costs import cost_cap, exceeds
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.paths.bidirectional import check_reversible
from searchcore.engines.paths.results import fitted, path_result
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED, Outcome
from searchcore.parts.python.fronts import Front
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run


@declare("path", rank=45, needs=("goals", "predecessors"))
def bidirectional_astar(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A cheapest path, found by searching from the starts and from the goals.

    The problem needs `goals` and `predecessors`; its `key` is ignored. `heuristic` guides the forward search,
    and `reverse_heuristic`, a lower bound on the weight from a start, the backward one. They must never
    overestimate, but need not be consistent. With neither, it is bidirectional Dijkstra.
    """
    check_reversible("bidirectional_astar", problem)
    return _RUNNER(problem, backend, limits, observer, cost_cap(max_cost))


def meet_in_the_middle(forward: Front, guided: bool, cap: Any) -> Outcome:
    """`least` is the cost of the best path so far, and no better one costs less than `bound`."""
    backward, least = forward.opposite, None
    while True:
        for side, other in (forward, backward), (backward, forward):
            for state, cost in side.children(True):  # at first, the starts or the goals
                hope = cost + side.lower_bound(state) if guided else cost
                if hope == inf or exceeds(hope, cap) or (least is not None and hope >= least):
                    side.prune(state)
                    continue
                side.push(state, cost, hope)
                total = other.cost_through(state, cost)
                if total is not None and (least is None or total < least) and not exceeds(total, cap):
                    least = total
                    forward.meet()
            if not side.pop():
                return Outcome(EXHAUSTED) if least is None else Outcome(SOLVED, optimal=True)
            # A hope bounds the whole of a path, but a cost alone only the part on its own side.
            bound = max(side.priority, other.priority) if guided else side.priority + other.priority
            if exceeds(bound, cap) or (least is not None and bound >= least):
                return Outcome(EXHAUSTED) if least is None else Outcome(SOLVED, optimal=True)
            if forward.stopped():
                return Outcome(STOPPED if least is None else SOLVED, bound=bound)


def _solve(run: Run, cap: Any) -> Result[Any, Any]:
    guided = bool(hook(run.problem, "heuristic") or hook(run.problem, "reverse_heuristic"))
    counts, (ending, path, optimal, bound) = _LOOP(run, fitted(run, cap), mode=guided)
    if ending == SOLVED and not optimal:  # a limit came between the meeting and the proof
        return run.result(run.stop_status, counts, *path, bound=bound, partial=path.states)
    return path_result(run, cap, counts, (ending, path, optimal, bound))


_LOOP = Loop(meet_in_the_middle, Front, path=True)
_RUNNER = Runner(_solve)
