"""Dynamic programming over an acyclic state graph."""

from __future__ import annotations

from typing import Any, Literal

from searchcore.dispatch import Engine
from searchcore.engines.dp import memo, stages
from searchcore.errors import InputError, ProblemError
from searchcore.limits import Limits
from searchcore.problem import A, Problem, S, hook
from searchcore.result import Backend, Observer, Result
from searchcore.run import Run

__all__ = ["dp"]

SWITCH_NODES = 20_000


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
    return _ENGINE(problem, backend, limits, observer, objective)


def has_stages(problem: Problem[Any, Any]) -> bool:
    """Whether to work forwards, stage by stage, rather than depth first with a memo."""
    if hook(problem, "stage"):
        return True
    if hook(problem, "dominance"):
        raise ProblemError("dominance compares the states of one stage: define stage(state) as well")
    return False


def search(problem: Problem[Any, Any], run: Run, objective: str) -> Result[Any, Any]:
    method = stages if has_stages(problem) else memo
    if objective == "min" or objective == "max":
        return method.optimise(problem, run, objective == "max")  # type: ignore[no-any-return]
    return method.add_up(problem, run, objective == "sum")  # type: ignore[no-any-return]


_ENGINE = Engine(search, "dp.dp", SWITCH_NODES)
