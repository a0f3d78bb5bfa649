"""Iterative-deepening A*."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from searchcore.core.costs import cost_cap, exceeds
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.paths.results import fitted, path_result
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED, Outcome
from searchcore.parts.python.path import Path
from searchcore.parts.python.pieces import PathPiece
from searchcore.parts.python.position import Start
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner, begin
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run
from searchcore.runtime.workers.cores import sharing

if TYPE_CHECKING:
    from concurrent.futures import Executor


@declare("path", rank=50)
def ida_star(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    threads: int = 1,
    executor: Executor | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A cheapest path, given a heuristic that never overestimates, in memory that grows only with depth.

    It never returns to a state on the current path, but does revisit states by other paths. So it suits
    spaces with few transpositions and few distinct costs. `threads` (0 for all cores) or an `executor`
    search the subtrees of each pass side by side, for the same answer.
    """
    cap = cost_cap(max_cost)
    if threads != 1 or executor is not None:
        threads, executor = sharing(threads, executor, backend, limits, observer)
    if executor is not None:
        return _shared(begin(problem, backend, limits, None)[0], cap, executor, backend)
    return _RUNNER(problem, backend, limits, observer, cap, threads)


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


def _solve(run: Run, cap: Any, threads: int) -> Result[Any, Any]:
    if threads > 1 and run.backend == "native":
        return _shared(run, cap, threads, "native")
    return path_result(run, cap, *_LOOP(run, fitted(run, cap)))


def _shared(run: Run, cap: Any, workers: Any, backend: Backend) -> Result[Any, Any]:
    """The passes follow one another, and the workers share each."""
    split, bound, passes = run.imported("searchcore.engines.trees.split"), 0, 0
    outcome: tuple[Any, ...] = Outcome(EXHAUSTED)
    with split.Team(run, walk_piece, workers, backend) as team:
        while bound is not None and not exceeds(bound, cap):
            walked, passes = team.search(split.Query("first", rival=bound)), passes + 1
            if walked.route or walked.stopped:
                outcome = (
                    (SOLVED, walked.route, True, None)
                    if walked.route
                    else (STOPPED, walked.partial, False, bound)
                )
                break
            bound = walked.beyond
    return path_result(run, cap, (*team.counts, 0, passes), outcome)


def walk_piece(run: Run, query: Any, start: Start) -> Any:
    return _PIECE(run, None, given=(run, start))


_LOOP, _PIECE = Loop(deepening_a_star, Path, path=True), Loop(deepening_a_star, PathPiece)
_RUNNER = Runner(_solve)
