"""Min-conflicts: give every variable a value, and then repair what is broken, a variable at a time."""

from __future__ import annotations

from typing import Any

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.result import Backend, Observer, Result, Status
from searchcore.csp.engines.conflicts import Conflicts, InterpretedConflicts, TellingConflicts
from searchcore.csp.engines.counters import Counters
from searchcore.csp.looks import look_for
from searchcore.csp.model import final_state
from searchcore.csp.problem import CSP
from searchcore.csp.solver import answer
from searchcore.csp.walk import NEVER
from searchcore.parts.python.random import checked_seed
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.run import Halted, Run

_FEWEST_STEPS, _STEPS_A_VARIABLE = 100_000, 100
_STUBBORN = 64


@declare("arrangement", rank=106, needs=("_search_tree",), usual=False)
def min_conflicts(
    csp: CSP,
    seed: int = 0,
    *,
    steps: int | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[Any, Any]:
    """Find a solution by local search. It suits large, loose models, and cannot prove that there is none.

    One seed gives one answer on both back ends. An objective plays no part.

    Args:
        steps: Give up, with `Status.LIMIT`, after so many. By default that is 100 for each variable and at
            least 100,000, unless `limits` has `seconds` or `nodes`.

    >>> from searchcore.csp import AllDifferent
    >>> queens = CSP()
    >>> for row in range(50):
    ...     queens.add_variable(row, range(50))
    >>> for slope in (0, 1, -1):
    ...     queens.add(AllDifferent(range(50), offsets=[slope * row for row in range(50)]))
    >>> min_conflicts(queens).status
    <Status.SOLVED: 'solved'>
    """
    if steps is not None and (not hasattr(steps, "__index__") or steps < 0):
        raise InputError(f"steps must be a whole number, 0 or more, not {steps!r}")
    return _RUNNER(csp, backend, limits, observer, checked_seed(seed), steps)


def repair(board: Conflicts, steps: int) -> None:
    """A conflict that a step cannot ease weighs more from then on, which leads out of local minima.

    No weight helps where only two changes together would ease it, so a stubborn one also gets a random move.
    """
    board.scatter()
    while board.conflicts and board.steps < steps and not board.stopped():
        conflict = board.random_conflict()
        variable = board.random_culprit(conflict)
        if not board.move_to_best_value(variable) and board.weigh_more(conflict) % _STUBBORN == 0:
            board.move_at_random(variable)


def _solve(run: Run, seed: int, steps: int | None) -> Result[Any, Any]:
    csp, limits = run.problem, run.limits
    if steps is None:
        is_limited = limits.seconds is not None or limits.nodes is not None
        steps = NEVER if is_limited else max(_FEWEST_STEPS, _STEPS_A_VARIABLE * len(csp.variables))
    try:
        counters = Counters(csp, look_for(run.interrupted))
        if counters.is_impossible:
            return run.result(Status.UNSOLVABLE, ())
        conflicts, *counts = search(run, counters, seed, min(int(steps), NEVER))
    except Halted as cause:
        return run.halted(cause)
    if not conflicts:
        return run.result(Status.SOLVED, counts, *answer(csp, counters.values()))
    run.stop_reason = run.stop_reason or f"found no solution in {steps:,} steps"
    return run.result(run.stop_status, counts, partial=(csp.initial(), final_state(counters.values())))


def search(run: Run, counters: Counters, seed: int, steps: int) -> tuple[int, int, int]:
    """`repair`, on the run's back end. Gives the conflicts that are left, the steps and the values tried."""
    if run.backend == "native":
        native = run.imported("searchcore.csp.engines.native")
        return native.search(run, repair, counters, seed, steps)  # type: ignore[no-any-return]
    board = (TellingConflicts if run.observer else InterpretedConflicts)(counters, seed, run)
    repair(board, steps)
    return board.report()


_RUNNER = Runner(_solve, takes=CSP)
