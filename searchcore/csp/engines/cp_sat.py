"""Handing a model to OR-Tools' CP-SAT solver."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.result import Backend, Observer, OnImprove, Result, Status
from searchcore.csp.engines.shared import check_objective
from searchcore.csp.problem import CSP
from searchcore.csp.solver import answer, most_nodes
from searchcore.parts.python.random import checked_seed
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import begin
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.run import Halted, Run

if TYPE_CHECKING:
    from searchcore.csp.engines.translation import Translation

_LOOK_SECONDS = 0.01


@declare("arrangement", rank=108, needs=("_search_tree",), usual=False)
def cp_sat(
    csp: CSP,
    objective: Literal["min", "max", "count"] | None = None,
    *,
    seed: int = 0,
    threads: int = 1,
    parameters: Mapping[str, Any] | None = None,
    on_improve: OnImprove | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[Any, Any]:
    """Solve a model with OR-Tools, which `pip install "searchcore[ortools]"` adds.

    Args:
        objective: `None` for any solution, "min" or "max" for the best, or "count" for their number.
        threads: CP-SAT's workers, or 0 for one on each core. A count uses one.
        parameters: CP-SAT's own settings by name, such as `{"linearization_level": 0}`.
        backend: Makes no difference, and an `observer` is told nothing.
        limits: `nodes` limits CP-SAT's conflicts.
    """
    run, _ = begin(csp, backend, limits, None, CSP)
    check_objective(csp, objective, (None, "min", "max", "count"))
    if not isinstance(threads, int) or threads < 0:
        raise InputError(f"threads must be a whole number, or 0 for all cores, not {threads!r}")
    try:
        translation = run.imported("searchcore.csp.engines.translation")
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != "ortools":
            raise
        raise InputError('cp_sat needs OR-Tools: pip install "searchcore[ortools]"') from None
    run.backend = "native"
    if objective in ("min", "max"):
        run.best = Incumbent(on_improve, maximise=objective == "max")
    settings = {"random_seed": checked_seed(seed) % 2**31, "num_workers": threads or os.cpu_count() or 1}
    settings |= {**(parameters or {}), "catch_sigint_signal": False}
    if objective == "count":
        settings |= {"enumerate_all_solutions": True, "num_workers": 1}
    if run.limits.nodes is not None:
        settings["max_number_of_conflicts"] = most_nodes(run)
    try:
        return _solve(run, translation.Translation(csp, objective, run), objective, settings)
    except Halted as cause:
        return run.halted(cause)


def _solve(run: Run, model: Translation, objective: str | None, settings: dict[str, Any]) -> Result[Any, Any]:
    from ortools.sat.python import cp_model

    solver, best = cp_model.CpSolver(), run.best
    for name, value in settings.items():
        try:
            setattr(solver.parameters, name, value)
        except (AttributeError, TypeError):
            raise InputError(f"CP-SAT has no parameter {name} that can be {value!r}") from None
    seen: set[tuple[int, ...]] = set()

    def hear(codes: tuple[int, ...], bound: float, counts: tuple[int, ...]) -> None:
        if best is None:
            seen.add(codes)
        else:
            best.prove(model.bound(bound))
            found = answer(run.problem, model.values(codes))
            best.offer(run, found[0], counts, tuple, found)

    status = _search(run, solver, model, hear if objective else None)
    if status == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refuses this model or its parameters: {solver.solution_info():.300}")
    counts = _counts(solver)
    finished = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    if not finished and run.stop_reason is None and not run.stopped(solver.num_conflicts):
        run.stop_reason = "CP-SAT reached a limit of its own"
    if status == cp_model.INFEASIBLE:
        return run.result(Status.UNSOLVABLE, counts, 0 if objective == "count" else None)
    outcome = Status.SOLVED if finished else run.stop_status
    if objective == "count":
        return run.result(outcome, counts, len(seen), optimal=finished, bound=len(seen))
    if status == cp_model.UNKNOWN:
        return run.result(outcome, counts)
    found = answer(run.problem, model.values(model.codes(solver)))
    if best is None:
        return run.result(Status.SOLVED, counts, *found)
    bound = found[0] if finished else model.bound(solver.best_objective_bound)
    return run.result(outcome, counts, *found, optimal=bound == found[0], bound=bound)


def _search(run: Run, solver: Any, model: Translation, hear: Callable[..., None] | None) -> Any:
    """CP-SAT runs in another thread, which leaves this one to the limits, Ctrl-C and `on_improve`."""
    from concurrent.futures import ThreadPoolExecutor, wait
    from queue import Empty, SimpleQueue

    from ortools.sat.python import cp_model

    news: SimpleQueue[Callable[[], None]] = SimpleQueue()

    class Listener(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            assert hear is not None
            news.put(partial(hear, model.codes(self), self.best_objective_bound, _counts(self)))

    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(solver.solve, model.model, hear and Listener())
        search.add_done_callback(lambda _: news.put(lambda: None))
        try:
            while not search.done() and not run.stopped(0):
                with suppress(Empty):
                    news.get(timeout=_LOOK_SECONDS)()
        finally:
            while not search.done():  # a stop is lost if the search has not begun
                solver.stop_search()
                wait([search], _LOOK_SECONDS)
    while not news.empty():
        news.get()()
    return search.result()


def _counts(solver: Any) -> tuple[int, ...]:
    return solver.num_branches, solver.num_branches, 0, solver.num_conflicts
