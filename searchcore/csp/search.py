"""A model under `backtrack`, `count_solutions` and `iter_solutions`, and the results of both back ends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from searchcore.core.errors import SearchStopped
from searchcore.core.result import Result, Status
from searchcore.csp.constraints import exact
from searchcore.csp.model import Choices
from searchcore.csp.walk import SWITCH_NOW, SWITCH_WORK, Walk
from searchcore.engines.trees.results import Query, counted
from searchcore.runtime.dispatch import Items, Runner, stream
from searchcore.runtime.run import Run

if TYPE_CHECKING:
    from searchcore.csp.problem import CSP

_PASSES_AT_LEAST = 3


def _solve(run: Run, query: Query) -> Result[Any, Any]:
    csp = run.problem
    if run.backend == "native":
        return run.imported("searchcore.csp.native").search(csp, run, query)  # type: ignore[no-any-return]
    if run.on_look and _is_large(csp):
        run.on_look(SWITCH_NOW)
    walk = Walk(csp._model, csp._settings, csp._domains(), run, query.goal)
    count, last = 0, None
    for values in walk.solutions():
        count, last = count + 1, values
        if query.goal == "first" or count == query.at_most:
            break
    return result(csp, run, query, walk.counts, count, last, walk.deepest if walk.stopped else None)


def _is_large(csp: CSP) -> bool:
    """Whether the first round of propagation would use up what "auto" allows Python."""
    model = csp._model
    one_pass = sum(len(pool.values) * len(cs) for pool, cs in zip(model.pools, model.watchers, strict=True))
    return one_pass * _PASSES_AT_LEAST > SWITCH_WORK


RUNNER = Runner(_solve, switch_nodes=SWITCH_NOW)


def final_state(values: Sequence[Any]) -> Choices:
    return Choices(tuple(map(frozenset, zip(values))), (1 << len(values)) - 1)


def number(value: Any) -> Any:
    """An exact objective as it is reported."""
    return int(value) if value.denominator == 1 else float(value)


def result(
    csp: CSP,
    run: Run,
    query: Query,
    counts: Sequence[int],
    count: int,
    last: Sequence[Any] | None,
    stopped_at: Choices | None,
) -> Result[Any, Any]:
    """The result of a search whose `last` solution is given as a value for each variable.

    Its path is one step, from the start to the solution, whose action is the whole assignment.
    """
    partial = None if stopped_at is None else (csp.initial(), stopped_at)
    if query.goal == "count":
        return counted(run, query, counts, count, stopped_at is not None, partial)
    optimising = query.goal in ("min", "max")
    path: tuple[Any, ...] = ()
    if last is not None:
        action = tuple(zip(csp._model.numbers, last, strict=True))
        path = number(csp._model.objective_value(last)), (csp.initial(), final_state(last)), (action,)
    if stopped_at is not None:
        bound = _loose_bound(csp, query.goal) if optimising else None
        return run.result(run.stop_status, counts, *path, bound=bound, partial=partial)
    if not path:
        return run.result(Status.UNSOLVABLE, counts)
    return run.result(Status.SOLVED, counts, *path, optimal=optimising, bound=path[0] if optimising else None)


def _loose_bound(csp: CSP, goal: str) -> Any:
    """The objective if every variable could take its best value."""
    objective, domains, best = csp._model.objective, csp._domains(), min if goal == "min" else max
    assert objective is not None
    terms = zip(csp._model.scope(objective), objective.weights, strict=True)
    ends = ((w, (min(domains[v], default=0), max(domains[v], default=0))) for v, w in terms)
    return number(sum(best(w * exact(low), w * exact(high)) for w, (low, high) in ends))


def each(run: Run, backend: str, paths: bool) -> Iterator[Any]:
    """Every solution. "auto" hands what is left of the tree to the native back end once that pays."""
    solutions = _Solutions(run, paths)
    return stream(run, backend, solutions.in_python, solutions.natively)


class _Switch(Exception):
    """The Python walk has found nothing yet, and has used up what "auto" allows it."""


class _Solutions:
    """`parts` are the copies of the model that hold the solutions still to come."""

    def __init__(self, run: Run, paths: bool) -> None:
        self.csp: CSP = run.problem
        self.run, self.paths, self.parts = run, paths, [self.csp]
        self.found, self.counts = 0, [0] * 6

    def in_python(self, may_leave: bool) -> Items:
        def switch(expanded: int) -> None:
            if expanded == SWITCH_NOW:
                raise _Switch

        if may_leave and _is_large(self.csp):
            return True
        for csp in self.parts:
            walk = Walk(csp._model, csp._settings, csp._domains(), self.run, "each")
            self.run.on_look = switch if may_leave else None
            try:
                for values in walk.solutions():
                    self.run.on_look, self.counts = None, list(walk.counts)
                    yield self._item(values)
                    if may_leave and csp._model.work > SWITCH_WORK:
                        self.parts = [csp._with_domains(domains) for domains in walk.remaining()]
                        return True
            except _Switch:
                return True
            self.counts = list(walk.counts)
            if walk.stopped:
                self._stop(walk.deepest)
        return False

    def natively(self) -> Items:
        native = self.run.imported("searchcore.csp.native")
        stopped_at: list[Choices] = []
        while self.parts:
            yield from map(self._item, native.each(self.parts[0], self.run, self.counts, stopped_at))
            if stopped_at:
                self._stop(stopped_at[0])
            del self.parts[0]
        return False

    def _item(self, values: Sequence[Any]) -> Any:
        self.found += 1
        if self.paths:
            return result(self.csp, self.run, Query("first"), self.counts, 1, values, None)
        return self.csp.solution(final_state(values))

    def _stop(self, at: Choices) -> None:
        raise SearchStopped(result(self.csp, self.run, Query("count"), self.counts, self.found, None, at))
