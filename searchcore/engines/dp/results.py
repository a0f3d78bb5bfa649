"""From what a part of `dp` reports to the `Result` that the caller gets."""

from __future__ import annotations

from typing import Any

from searchcore.core.problem import hook
from searchcore.core.result import Result, Status
from searchcore.parts.protocols import EXHAUSTED
from searchcore.parts.python.recurrence import Evaluated, start_floor
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.run import Run


def keep_best(run: Run, best: Incumbent) -> None:
    """Have the run keep the best answer so far, beside the problem's bound at the start."""
    run.best = best
    if hook(run.problem, "upper_bound" if best.maximise else "heuristic"):
        floor = start_floor(run.problem, best.maximise)
        best.prove(0 - floor if best.maximise else floor)


def total_result(run: Run, found: Evaluated) -> Result[Any, Any]:
    """For "count" and "sum"."""
    if found.ending != EXHAUSTED:
        return run.result(run.stop_status, found.counts, found.value, partial=found.path)
    if not found.reached:
        return run.result(Status.UNSOLVABLE, found.counts, 0)
    return run.result(Status.SOLVED, found.counts, found.value, optimal=True, bound=found.value)


def best_result(run: Run, found: Evaluated, maximise: bool) -> Result[Any, Any]:
    """For "min" and "max"."""
    if run.backend == "native":
        found = run.imported("searchcore.engines.dp.natively").replayed(run, found, maximise)
    route = found.best
    if found.ending == EXHAUSTED:
        if not route:
            return run.result(Status.UNSOLVABLE, found.counts)
        return run.result(Status.SOLVED, found.counts, *route, optimal=True, bound=route.cost)
    bound = 0 - found.floor if maximise else found.floor
    return run.result(run.stop_status, found.counts, *route or (), bound=bound, partial=found.path)
