"""Dynamic programming over an acyclic state graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from searchcore.core.errors import InputError, ProblemError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Observer, OnImprove, Result
from searchcore.engines.dp import memo, stages
from searchcore.engines.dp.results import best_result, keep_best, total_result
from searchcore.parts.protocols import CYCLE
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.incumbent import Incumbent, Spectator
from searchcore.runtime.run import Run

__all__ = ["dp"]

_CYCLE_SHOWN = 12


@declare("recurrence", rank=120)
def dp(
    problem: Problem[S, A],
    objective: Literal["min", "max", "count", "sum"] = "min",
    *,
    on_improve: OnImprove | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """The best path to a goal, or a total over all such paths, where no state leads back to itself.

    "min" and "max" give the lightest or heaviest path; weights may be negative. "count" gives the number
    of paths, and "sum" adds up the product of the weights along each. A cycle raises `ProblemError`.

    Optional hooks make it quicker: `heuristic` (for "min") and `upper_bound` (for "max") prune against the
    best path so far, `stage` lets finished states be forgotten, and `dominance` drops states that another
    of their stage beats. `on_improve` is called with a `Result` for each better path.
    """
    if objective not in ("min", "max", "count", "sum"):
        raise InputError(f'objective must be "min", "max", "count" or "sum", not {objective!r}')
    best = Incumbent(on_improve, objective == "max") if objective in ("min", "max") else None
    if best is None and on_improve is not None and not isinstance(on_improve, Spectator):
        raise InputError(f'on_improve needs the objective "min" or "max": a {objective} does not improve')
    if hook(problem, "dominance") and not hook(problem, "stage"):
        raise ProblemError("dominance compares the states of one stage: define stage(state) as well")
    runner = _COUNTING if objective == "count" else _RUNNER
    return runner(problem, backend, limits, observer, objective, best)


def _solve(run: Run, objective: str, best: Incumbent | None) -> Result[Any, Any]:
    if best is not None:
        keep_best(run, best)
    if run.backend == "native":
        found = run.imported("searchcore.engines.dp.natively").evaluate(run, objective)
    elif hook(run.problem, "stage"):
        found = stages.LOOP(run, mode=objective)
    else:
        found = memo.LOOP(run, mode=objective)
        if found.counts[0] >= memo.SAME_ROUNDING:
            run.same_order, run.may_differ = False, True
    if found.ending == CYCLE:
        raise _cycle_error(found.path, hook(run.problem, "key"))
    return total_result(run, found) if best is None else best_result(run, found, objective == "max")


def _cycle_error(path: Sequence[Any], key: Any) -> ProblemError:
    """The path ends at a state that it has met before."""
    keys = list(map(key, path)) if key else path
    states = path[keys.index(keys[-1]) :]
    names = [f"{state!r:.80}" for state in states[:_CYCLE_SHOWN]]
    if len(states) > _CYCLE_SHOWN:
        names[-1:] = [f"({len(states) - _CYCLE_SHOWN} more)", f"{states[-1]!r:.80}"]
    return ProblemError(f"dp needs an acyclic problem, but this one has the cycle {' -> '.join(names)}")


_RUNNER, _COUNTING = Runner(_solve, tied=True), Runner(_solve)  # a count has no ties and no rounding
