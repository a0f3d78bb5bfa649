"""What is asked of a search tree, and the results that answer it."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any, Literal, NamedTuple

from searchcore.core.problem import Problem, hook
from searchcore.core.result import Result, Status
from searchcore.parts.python.walk import Walked, outlook
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.run import Run


class Query(NamedTuple):
    goal: Literal["first", "min", "max", "count"]
    at_most: int | None = None
    memo: bool = False
    cap: Any = None
    """`max_cost`: only a path that does not exceed it is an answer."""
    best: Incumbent | None = None
    """For "min" and "max"."""
    rival: Any = None
    """The value of an answer from another piece of the tree. Only a better one is wanted."""

    @property
    def mode(self) -> tuple[str, bool, bool]:
        return self.goal, self.memo, self.cap is not None


def keep_best(run: Run, query: Query) -> None:
    """Have the run keep the best answer so far, beside the problem's bound at the start."""
    run.best = best = query.best
    if best is not None and query.goal != "first":
        best.prove(_root_bound(run.problem, query.goal))


def counted(
    run: Run, query: Query, counts: Sequence[int], count: int, stopped: bool, partial: Sequence[Any] | None
) -> Result[Any, Any]:
    """The result of counting, on either back end."""
    if stopped:
        return run.result(run.stop_status, counts, count, bound=count, partial=partial)
    if count == query.at_most:
        return run.result(Status.SOLVED, counts, count, bound=count)
    return run.result(Status.SOLVED if count else Status.UNSOLVABLE, counts, count, optimal=True, bound=count)


def found(run: Run, query: Query, walked: Walked) -> Result[Any, Any]:
    """The result of looking for one path, on either back end."""
    counts, stopped, _, route, partial = walked[:5]
    optimising = query.goal != "first"
    if stopped:
        return run.result(run.stop_status, counts, *(route or ()), partial=partial)
    if route is None:
        return run.result(Status.UNSOLVABLE, counts, bound=None if query.goal == "max" else query.cap)
    return run.result(
        Status.SOLVED, counts, *route, optimal=optimising, bound=route.cost if optimising else None
    )


def _root_bound(problem: Problem[Any, Any], goal: str) -> Any:
    """What is proved before any search: no path beats the outlook of every start."""
    propagate = hook(problem, "propagate")
    starts = list(problem.initial_states())
    if propagate:
        starts = [state for state in map(propagate, starts) if state is not None]
    hopes = [0 if problem.is_goal(state) else outlook(problem, goal, state) for state in starts]
    bound = min(hopes, default=inf) if goal == "min" else max(hopes, default=inf)
    return None if abs(bound) == inf else bound
