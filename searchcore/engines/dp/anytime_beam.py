"""Complete anytime beam search (CABS): beam search again and again, twice as wide each time."""

from __future__ import annotations

from typing import Any, Literal

from searchcore.core.errors import InputError, ProblemError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Observer, OnImprove, Result
from searchcore.engines.dp.results import best_result, keep_best
from searchcore.engines.dp.stages import sweep
from searchcore.parts.protocols import CYCLE, STOPPED
from searchcore.parts.python.depths import Depths
from searchcore.parts.python.stages import Stages
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run
from searchcore.runtime.workers.cores import sharing

WIDEST_ALONE = 512
"""Threads take over after this width. A narrower stage is done before they could meet."""

_TOO_WIDE = -1


@declare("recurrence", rank=125, usual=False)
def anytime_beam(
    problem: Problem[S, A],
    objective: Literal["min", "max"] = "min",
    *,
    on_improve: OnImprove | None = None,
    threads: int = 1,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """Complete anytime beam search: better and better paths, until the lightest or heaviest is proved.

    Each sweep keeps the most promising states of each `stage`, or of each depth if the problem has no stages.
    It ranks and prunes by `heuristic` ("min") or `upper_bound` ("max"), and by `dominance` within a stage.
    Weights may be negative. There may be cycles, if going round them gains nothing. `threads` (0 for all
    cores) share each stage of the wide sweeps, for the same value. A stop gives the best path so far.
    """
    if objective not in ("min", "max"):
        raise InputError(f'objective must be "min" or "max", not {objective!r}')
    threads = threads if threads == 1 else sharing(threads, None, backend, limits, observer)[0]
    best = Incumbent(on_improve, objective == "max")
    return _RUNNER(problem, backend, limits, observer, objective, best, threads)


def widening(stages: Stages, objective: str, width: int, widest: int) -> int:
    while width <= widest:
        ending = sweep(stages, width, 0)
        if ending == STOPPED or stages.is_proved():
            return ending
        width *= 2
    return _TOO_WIDE


def _solve(run: Run, objective: str, best: Incumbent, threads: int) -> Result[Any, Any]:
    keep_best(run, best)
    loop, is_shared = (
        _BY_STAGE if hook(run.problem, "stage") else _BY_DEPTH,
        threads > 1 and run.backend == "native",
    )
    found = loop(run, 1, WIDEST_ALONE if is_shared else 2**62, mode=objective, given=(run,))
    if found.ending == _TOO_WIDE:
        shards = run.imported("searchcore.engines.dp.shards")
        if (shared := shards.go_on(run, found, widening, objective, 2 * WIDEST_ALONE, threads)) is None:
            return _solve(run, objective, best, 1)
        found = shared
    if found.ending == CYCLE:
        raise ProblemError(
            "there is no best path: going round a cycle makes a path ever "
            + ("heavier; backtrack finds the heaviest simple path" if objective == "max" else "lighter")
        )
    return best_result(run, found, objective == "max")


_BY_STAGE, _BY_DEPTH = Loop(widening, Stages, signed=True), Loop(widening, Depths, signed=True)
_RUNNER = Runner(_solve, tied=True)
