"""Large-neighbourhood search: keep most of the best solution, and search the rest for a better one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from searchcore.core.limits import Limits
from searchcore.core.result import Backend, Observer, OnImprove, Result, Status
from searchcore.csp.engines.shared import check_objective
from searchcore.csp.looks import look_for
from searchcore.csp.problem import CSP
from searchcore.csp.solver import settle_backend
from searchcore.csp.walk import EXHAUSTED, STOPPED
from searchcore.parts.python.random import Random, checked_seed
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.run import Halted, Run
from searchcore.runtime.workers.cores import sharing
from searchcore.runtime.workers.side_by_side import best_of_many, seed_of

if TYPE_CHECKING:
    from searchcore.csp.engines.neighbourhoods import Neighbourhoods
    from searchcore.csp.engines.rounds import Rounds

_FAILURES, _PATIENCE = 30.0, 40.0
"""At first: the dead ends that a round may meet, and the rounds without a gain that make a stall."""
_FAILURES_GROWTH, _PATIENCE_GROWTH, _RESTART_GROWTH = 1.2, 1.6, 1.1
_PROOF_SHARE, _PROBE_SHARE = 0.5, 0.03
"""Of the dead ends that a stall may cost: what the whole model then gets, and each test of a bound."""


@declare("arrangement", rank=104, needs=("_search_tree",), usual=False)
def lns(
    csp: CSP,
    objective: Literal["min", "max"] = "min",
    seed: int = 0,
    *,
    on_improve: OnImprove | None = None,
    threads: int = 1,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[Any, Any]:
    """Optimise a model by large-neighbourhood search, which chooses its own neighbourhoods and their size.

    It goes on until it has a proof, so give a large model `limits`. On a limit, the result has the best
    solution so far and a proved `bound`. One seed gives one search on both back ends. `threads` (0 for all
    cores) runs that many searches with different seeds, until one has a proof.

    >>> from searchcore.csp import Linear
    >>> bag = CSP()
    >>> for item in "abc":
    ...     bag.add_variable(item, range(2))
    >>> bag.add(Linear({"a": 5, "b": 4, "c": 3}, "<=", 7))
    >>> bag.set_objective({"a": 9, "b": 6, "c": 4})
    >>> best = lns(bag, "max")
    >>> best.value, best.optimal
    (10, True)
    """
    best = Incumbent(on_improve, maximise=objective == "max")
    threads = sharing(threads, None, backend, limits, observer)[0]
    return _RUNNER(csp, backend, limits, observer, objective, checked_seed(seed), best, threads)


def improve(solver: Rounds, neighbourhoods: Neighbourhoods, rng: Random) -> None:
    """Whenever the neighbourhoods stall, the whole model gets a turn, and then all get more effort."""
    failures = _FAILURES
    while not solver.found and not solver.is_over():
        solver.search("everything", (), failures)
        solver.fall_back(failures)
        failures *= _RESTART_GROWTH
    if solver.found:
        solver.tighten_bound(0)

    failures, patience, stalled = _FAILURES, _PATIENCE, 0
    while not solver.is_over():
        cost = solver.cost
        if stalled < patience:
            neighbourhood = neighbourhoods.choose()
            kept, earlier = neighbourhoods.kept(neighbourhood, solver.solution())
            outcome = solver.search(neighbourhood.name, kept, failures, rng.below(2), earlier=earlier)
            neighbourhood.learn(solver.cost != cost, outcome == EXHAUSTED)
            stalled = stalled + 1 if solver.cost == cost else 0
            continue
        solver.tighten_bound(_PROBE_SHARE * patience * failures)
        if not solver.is_over():
            solver.search("everything", (), _PROOF_SHARE * patience * failures, guided=True)
        if solver.cost == cost:
            failures, patience = failures * _FAILURES_GROWTH, patience * _PATIENCE_GROWTH
        stalled = 0


def _solve(run: Run, objective: str, seed: int, best: Incumbent, threads: int = 1) -> Result[Any, Any]:
    from searchcore.csp.engines.neighbourhoods import Neighbourhoods
    from searchcore.csp.engines.rounds import Rounds

    check_objective(run.problem, objective, ("min", "max"))
    if threads > 1 and run.backend == "native":
        return best_of_many(
            run,
            best,
            threads,
            lambda own, number, its_best: _solve(own, objective, seed_of(seed, number), its_best),
            lambda result: result.status in (Status.SOLVED, Status.UNSOLVABLE),
        )
    run.best, rng = best, Random(seed)
    settle_backend(run, run.problem)
    solver = Rounds(run, objective, seed)
    if solver.is_over():
        return solver.result(STOPPED)
    try:
        neighbourhoods = Neighbourhoods(run.problem, solver.orders, rng, look_for(run.interrupted))
    except Halted:
        return solver.result(STOPPED)
    improve(solver, neighbourhoods, rng)
    return solver.result(EXHAUSTED if solver.proved else STOPPED)


_RUNNER = Runner(_solve, by_work=True, takes=CSP)
