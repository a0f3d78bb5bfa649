"""Dynamic programming over an acyclic state graph."""

from __future__ import annotations

from typing import Literal

from searchcore.core.errors import InputError, ProblemError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.dp import memo, stages
from searchcore.runtime.dispatch import Engine

__all__ = ["dp"]


def dp(
    problem: Problem[S, A],
    objective: Literal["min", "max", "count", "sum"] = "min",
    *,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """The best path to a goal, or a total over all such paths, where no state leads back to itself.

    "min" and "max" give the lightest or heaviest path; weights may be negative. "count" gives the number
    of paths, and "sum" adds up the product of the weights along each. A cycle raises `ProblemError`.

    Optional hooks make it quicker: `heuristic` (for "min") and `upper_bound` (for "max") prune against the
    best path so far, `stage` lets finished states be forgotten, and `dominance` drops states that another
    of their stage beats.
    """
    if objective not in ("min", "max", "count", "sum"):
        raise InputError(f'objective must be "min", "max", "count" or "sum", not {objective!r}')
    if hook(problem, "stage"):
        return _BY_STAGES(problem, backend, limits, observer, objective)
    if hook(problem, "dominance"):
        raise ProblemError("dominance compares the states of one stage: define stage(state) as well")
    return _BY_MEMO(problem, backend, limits, observer, objective)


# The back ends may break ties differently, so "auto" switches by nodes. With stages a node is more work.
_BY_MEMO = Engine(memo.search, "dp.dp", switch_nodes=30_000)
_BY_STAGES = Engine(stages.search, "dp.dp", switch_nodes=12_000)
