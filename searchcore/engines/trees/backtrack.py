"""Backtracking: one path, the best path, or the number of paths.

A problem inside this package may bring its own search, by defining `_search_tree(query, backend, limits,
observer)` and `_iter_tree(paths, backend, limits, observer)`. Either may return `NotImplemented`. To share
that search out it defines `_split_tree(wanted)`, which gives about so many problems that have its solutions.
"""

from __future__ import annotations

import operator
from math import inf
from typing import TYPE_CHECKING, Any, Literal

from searchcore.core.costs import cost_cap, exceeds, is_beyond, plain
from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, OnImprove, Result
from searchcore.engines.paths.results import fitted
from searchcore.engines.trees.results import Query, counted, found, keep_best
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED
from searchcore.parts.python.pieces import WalkPiece
from searchcore.parts.python.position import Start
from searchcore.parts.python.walk import Walk, Walked
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner, begin
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run
from searchcore.runtime.workers.cores import sharing

if TYPE_CHECKING:
    from concurrent.futures import Executor

_NEVER = 2**63 - 1


@declare("arrangement", rank=100)
def backtrack(
    problem: Problem[S, A],
    *,
    objective: Literal["min", "max"] | None = None,
    memo: bool = False,
    max_cost: float | None = None,
    on_improve: OnImprove | None = None,
    threads: int = 1,
    executor: Executor | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """The first path to a goal, depth first in the order yielded, that visits no state twice.

    With an `objective`, the lightest or heaviest such path, by branch and bound with the problem's
    `heuristic` or `upper_bound`; `on_improve` gets each better one, and a stop gives the best so far. Only
    paths that weigh at most `max_cost` count. `memo` also remembers dead ends. `threads` (0 for all cores)
    or an `executor` search subtrees side by side, for the same answer.
    """
    if objective not in (None, "min", "max"):
        raise InputError(f'objective must be "min", "max" or None, not {objective!r}')
    best = None if objective is None and on_improve is None else Incumbent(on_improve, objective == "max")
    is_signed = max_cost is not None and hasattr(problem, "_search_tree") and -inf < max_cost < 0
    query = Query(
        objective or "first", None, bool(memo), plain(max_cost) if is_signed else cost_cap(max_cost), best
    )
    if threads == 1 and executor is None:
        return ask(problem, query, backend, limits, observer)
    return _shared(problem, query, backend, limits, observer, threads, executor)


@declare("count", rank=110)
def count_solutions(
    problem: Problem[S, A],
    at_most: int | None = None,
    *,
    threads: int = 1,
    executor: Executor | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """How many paths reach a goal without visiting a state twice. The count is the result's `value`.

    Reaching `at_most` is `SOLVED` with `optimal` false. `threads` (0 for all cores) or an `executor` count
    subtrees side by side, under one time limit for the whole.
    """
    if at_most is not None:
        if not hasattr(at_most, "__index__") or at_most < 0:
            raise InputError(f"at_most must be a whole number, 0 or more, or None; got {at_most!r}")
        at_most = operator.index(at_most)
    query = Query("count", at_most)
    if at_most == 0:
        return counted(begin(problem, backend, limits, None)[0], query, (), 0, False, None)
    if threads == 1 and executor is None:
        return ask(problem, query, backend, limits, observer)
    return _shared(problem, query, backend, limits, observer, threads, executor)


def backtracking(walk: Walk, mode: tuple[str, bool, bool], wanted: int, cap: Any) -> tuple[int, int]:
    """Walk until `wanted` goals are found. Under "min" or "max", only one that beats the others counts."""
    optimising, minimising, capped = mode[0] in ("min", "max"), mode[0] == "min", mode[2]
    count, (best, ties) = 0, walk.rival
    for state, cost in walk.nodes():
        if walk.is_goal(state):
            if (optimising and not _beats(cost, best, ties, minimising)) or (capped and exceeds(cost, cap)):
                walk.prune(state)
                continue
            walk.accept()
            count, best, ties = count + 1, cost, False
            if count == wanted:
                return SOLVED, count
        elif optimising and not _beats(walk.hope(state, cost), best, ties, minimising):  # noqa: SIM114
            walk.prune(state)
        elif capped and (best is None or not minimising) and is_beyond(cost, walk.heuristic(state), cap):
            walk.prune(state)
        elif walk.stopped():
            return STOPPED, count
        else:
            walk.expand()
    return EXHAUSTED, count


def _beats(cost: Any, best: Any, ties: bool, minimising: bool) -> Any:
    if best is None:
        return cost != (inf if minimising else -inf)
    return (cost < best if minimising else cost > best) or (ties and cost == best)


def ask(
    problem: Problem[S, A],
    query: Query,
    backend: Backend,
    limits: Limits | None,
    observer: Observer | None,
    threads: int = 1,
) -> Result[S, A]:
    """The answer from this process."""
    if own := getattr(problem, "_search_tree", None):
        result: Result[S, A] = own(query, backend, limits, observer)
        if result is not NotImplemented:
            return result
    return (_COUNT if query.goal == "count" else _FIND)(problem, backend, limits, observer, query, threads)


def _shared(
    problem: Problem[S, A],
    query: Query,
    backend: Backend,
    limits: Limits | None,
    observer: Observer | None,
    threads: int,
    executor: Executor | None,
) -> Result[S, A]:
    """Dead ends that are remembered serve the whole tree, so `memo` keeps the search in one piece."""
    threads, executor = sharing(threads, executor, backend, limits, observer)
    if query.memo or (threads == 1 and executor is None):
        return ask(problem, query, backend, limits, observer)
    if executor is None and not hasattr(problem, "_split_tree"):
        return ask(problem, query, backend, limits, observer, threads)
    from searchcore.engines.trees import split

    run = begin(problem, backend, limits, None)[0]
    if hasattr(problem, "_split_tree"):
        return split.search_parts(run, query, ask, executor or threads, backend)
    keep_best(run, query)
    return _result(run, query, split.search(run, query, walk_piece, executor, backend))


def _solve(run: Run, query: Query, threads: int) -> Result[Any, Any]:
    if query.best is not None:
        keep_best(run, query)
    if threads > 1 and run.backend == "native":
        split = run.imported("searchcore.engines.trees.split")
        return _result(run, query, split.search(run, query, walk_piece, threads, "native"))
    return _result(run, query, walk_piece(run, query, None))


def walk_piece(run: Run, query: Query, start: Start | None) -> Walked:
    """Walk from `start`, or the whole tree without a pause."""
    wanted = 1 if query.goal == "first" else min(query.at_most or _NEVER, _NEVER)
    walked: Walked | None = None
    if query.goal == "count" and run.backend == "native":
        walked = run.imported("searchcore.engines.trees.tally").quick_count(run, wanted, start)
    if walked is None:
        loop, given = (PIECE, (run, start)) if start else (_WHOLE, (run,) if run.backend == "native" else ())
        walked = loop(run, wanted, query.cap and fitted(run, query.cap), mode=query.mode, given=given)
    return walked


def _result(run: Run, query: Query, walked: Walked) -> Result[Any, Any]:
    if query.goal == "count":
        return counted(run, query, walked.counts, walked.found, walked.stopped, walked.partial)
    return found(run, query, walked)


PIECE, _WHOLE = Loop(backtracking, WalkPiece), Loop(backtracking, Walk)
_COUNT, _FIND = Runner(_solve), Runner(_solve, tied=True)
