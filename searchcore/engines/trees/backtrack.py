"""Backtracking: one path, the best path, or the number of paths.

A problem inside this package may bring its own search, by defining `_search_tree(query, backend, limits,
observer)` and `_iter_tree(paths, backend, limits, observer)`. Either may return `NotImplemented`.
"""

from __future__ import annotations

import operator
from math import inf
from typing import TYPE_CHECKING, Any, Literal

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.trees.results import Query, counted, found
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED
from searchcore.parts.python.walk import Walk
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner, begin
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run

if TYPE_CHECKING:
    from concurrent.futures import Executor

SWITCH_NODES = 40_000
"""It counts work, not time, since the back ends may take the items of a set in different orders."""

_NEVER = 2**63 - 1


@declare("arrangement", rank=100)
def backtrack(
    problem: Problem[S, A],
    *,
    objective: Literal["min", "max"] | None = None,
    memo: bool = False,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """The first path to a goal, depth first in the order yielded, that visits no state twice.

    With an `objective`, the lightest or heaviest such path, by branch and bound with the problem's
    `heuristic` or `upper_bound`; a stop gives the best so far. `memo` also remembers dead ends.
    """
    if objective not in (None, "min", "max"):
        raise InputError(f'objective must be "min", "max" or None, not {objective!r}')
    return _ask(problem, Query(objective or "first", memo=bool(memo)), backend, limits, observer)


@declare("count", rank=110)
def count_solutions(
    problem: Problem[S, A],
    at_most: int | None = None,
    *,
    executor: Executor | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """How many paths reach a goal without visiting a state twice. The count is the result's `value`.

    Reaching `at_most` is `SOLVED` with `optimal` false. An `executor` counts subtrees side by side, under
    one time limit for the whole; an observer or a limit on nodes keeps the count in this process.
    """
    if at_most is not None:
        if not hasattr(at_most, "__index__") or at_most < 0:
            raise InputError(f"at_most must be a whole number, 0 or more, or None; got {at_most!r}")
        at_most = operator.index(at_most)
    run, query = begin(problem, backend, limits, None)[0], Query("count", at_most)
    if at_most == 0:
        return counted(run, query, (), 0, False, None)
    if executor is not None and observer is None and (limits is None or limits.nodes is None):
        from searchcore.engines.trees import split

        return split.count(_ask, run, query, executor, backend)
    return _ask(problem, query, backend, limits, observer)


def backtracking(walk: Walk, mode: tuple[str, bool], wanted: int) -> tuple[int, int]:
    """Walk until `wanted` goals are found. Under "min" or "max", only one that beats the others counts."""
    optimising, minimising = mode[0] in ("min", "max"), mode[0] == "min"
    count, best = 0, None
    for state, cost in walk.nodes():
        if walk.is_goal(state):
            if optimising and not _beats(cost, best, minimising):
                walk.prune(state)
                continue
            walk.accept()
            count, best = count + 1, cost
            if count == wanted:
                return SOLVED, count
        elif optimising and not _beats(walk.hope(state, cost), best, minimising):
            walk.prune(state)
        elif walk.stopped():
            return STOPPED, count
        else:
            walk.expand()
    return EXHAUSTED, count


def _beats(cost: Any, best: Any, minimising: bool) -> Any:
    if best is None:
        return cost != (inf if minimising else -inf)
    return cost < best if minimising else cost > best


def _ask(
    problem: Problem[S, A], query: Query, backend: Backend, limits: Limits | None, observer: Observer | None
) -> Result[S, A]:
    if own := getattr(problem, "_search_tree", None):
        result: Result[S, A] = own(query, backend, limits, observer)
        if result is not NotImplemented:
            return result
    return (_COUNT if query.goal == "count" else _FIND)(problem, backend, limits, observer, query)


def _solve(run: Run, query: Query) -> Result[Any, Any]:
    walked, wanted = None, 1 if query.goal == "first" else min(query.at_most or _NEVER, _NEVER)
    if query.goal == "count" and run.backend == "native":
        walked = run.imported("searchcore.engines.trees.tally").quick_count(run, query.start, wanted)
    walked = walked or LOOP(run, wanted, mode=(query.goal, query.memo), given=(query.start,))
    if query.goal == "count":
        return counted(run, query, walked.counts, walked.found, walked.stopped, walked.partial)
    return found(run, query, walked)


LOOP = Loop(backtracking, Walk)
_COUNT, _FIND = Runner(_solve), Runner(_solve, SWITCH_NODES, alike=True)
