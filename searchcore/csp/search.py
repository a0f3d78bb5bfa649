"""A model under `backtrack`, `count_solutions` and `iter_solutions`."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from typing import Any

from searchcore.core.costs import ROUNDING
from searchcore.core.errors import SearchStopped
from searchcore.core.result import Result, Status
from searchcore.csp.constraints import Linear
from searchcore.csp.model import final_state
from searchcore.csp.solver import Solver, is_large
from searchcore.csp.walk import COUNT, ENOUGH_NODES, EXPANDED, FOUND, NEVER, STOPPED
from searchcore.engines.trees.results import Query, counted
from searchcore.runtime.dispatch import Items, Runner, stream
from searchcore.runtime.run import Run

_MOST_VALUES_AT_ONCE = 100_000
_NODES_AHEAD = 5000


def _solve(run: Run, query: Query) -> Result[Any, Any]:
    run.best = query.best
    solver = Solver(_capped(run.problem, query.cap), run, query.goal, query.rival)
    outcome = solver.advance(1 if query.goal == "first" else min(query.at_most or NEVER, NEVER))
    if query.goal == "count":
        return count_of(solver, query, outcome)
    return solver.result(outcome, None if query.goal == "max" else query.cap)


def _capped(csp: Any, cap: Any) -> Any:
    """A copy with `max_cost` as one more constraint. A cap with a fraction may have been rounded."""
    if cap is None:
        return csp
    objective, twin = csp._model.objective, copy.copy(csp)
    terms = objective._terms if objective else {}
    twin.add(Linear(terms, "<=", cap + abs(cap) * ROUNDING if isinstance(cap, float) and cap % 1 else cap))
    return twin


RUNNER = Runner(_solve, by_work=True)


def count_of(solver: Solver, query: Query, outcome: int) -> Result[Any, Any]:
    stopped = outcome == STOPPED
    return counted(
        solver.run, query, solver.counts, solver.found, stopped, solver.partial() if stopped else None
    )


def each(run: Run, backend: str, paths: bool) -> Iterator[Any]:
    """Every solution. Under "auto", the kernel takes over the search where it stands once that pays."""
    solutions = _Solutions(run, paths)
    return stream(run, backend, solutions.in_python, solutions.natively, tied=False)


class _Solutions:
    def __init__(self, run: Run, paths: bool) -> None:
        self.run, self.paths = run, paths
        self.solver: Solver | None = None

    def in_python(self, may_leave: bool) -> Items:
        if may_leave and self.run.is_kernel_ready is None and is_large(self.run.problem):
            return True
        return (yield from self._search(may_leave, 1))

    def natively(self) -> Items:
        """A growing number from each call of the kernel, but never far ahead of the caller."""
        return (
            yield from self._search(False, 1 + _MOST_VALUES_AT_ONCE // (1 + len(self.run.problem.variables)))
        )

    def _search(self, may_leave: bool, most: int) -> Items:
        solver = self.solver = self.solver or Solver(self.run.problem, self.run, "each")
        solver.may_leave, wanted, outcome = may_leave, 1, STOPPED if solver.walk is None else FOUND
        while solver.walk is not None:
            solver.walk.engine.pausing = False
            for values in solver.take_written(wanted):  # at first, those of a kernel that stepped aside
                yield self._item(solver, values)
            if outcome != FOUND:
                break
            solver.cells[ENOUGH_NODES] = solver.cells[EXPANDED] + _NODES_AHEAD
            outcome = solver.advance(solver.cells[COUNT] + wanted)
            wanted = min(2 * wanted, most)
        if outcome == STOPPED and self.run.stop_reason is not None:
            raise SearchStopped(count_of(solver, Query("count"), STOPPED))
        return outcome == STOPPED

    def _item(self, solver: Solver, values: Sequence[Any]) -> Any:
        if self.paths:
            return self.run.result(Status.SOLVED, solver.counts, *solver.path(values))
        return solver.csp.solution(final_state(values))
