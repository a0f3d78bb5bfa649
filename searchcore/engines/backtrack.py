"""Backtracking: one path, the best path, the number of paths, or each of them in turn.

A problem inside this package may bring its own search, by defining `_search_tree(query, backend, limits,
observer)` and `_iter_tree(paths, backend, limits, observer)`. Either may return `NotImplemented`.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, get_args

from searchcore.core.errors import InputError, ProblemError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines import tree
from searchcore.engines.each import SWITCH_NODES, Solutions
from searchcore.engines.tree import Query
from searchcore.runtime.dispatch import Engine
from searchcore.runtime.run import Run

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
    _check(problem, backend)
    query = Query("count", at_most)
    if at_most == 0:
        return tree.counted(Run(problem, limits, observer), query, (), 0, False, None)
    if executor is not None and observer is None and (limits is None or limits.nodes is None):
        from searchcore.engines import split

        return split.count(_ask, Run(problem, limits, None), query, executor, backend)
    return _ask(problem, query, backend, limits, observer)


def iter_solutions(
    problem: Problem[S, A],
    *,
    paths: bool = False,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Iterator[Any]:
    """The decoded solution of each path that `count_solutions` counts, found as it is asked for.

    With `paths`, each item is a whole `Result`. A limit raises `SearchStopped`; the time between items
    does not count towards it.
    """
    if own := getattr(problem, "_iter_tree", None):
        items: Iterator[Any] = own(paths, backend, limits, observer)
        if items is not NotImplemented:
            return items
    _check(problem, backend)
    run = Run(problem, limits, observer)
    return iter(Solutions(run, "python" if observer else backend, paths))


def _check(problem: object, backend: str) -> None:
    """The checks that an `Engine` makes, for the calls that do not start with one."""
    if backend not in get_args(Backend):
        raise InputError(f'backend must be "auto", "python" or "native", not {backend!r}')
    if not isinstance(problem, Problem):
        raise ProblemError(f"expected an instance of a searchcore.Problem subclass, got {problem!r:.80}")


def _ask(
    problem: Problem[S, A], query: Query, backend: Backend, limits: Limits | None, observer: Observer | None
) -> Result[S, A]:
    if own := getattr(problem, "_search_tree", None):
        result: Result[S, A] = own(query, backend, limits, observer)
        if result is not NotImplemented:
            return result
    return (_COUNT if query.goal == "count" else _FIND)(problem, backend, limits, observer, query)


_COUNT = Engine(tree.search, "tree.search")
_FIND = Engine(tree.search, "tree.search", SWITCH_NODES)
