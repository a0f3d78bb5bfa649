"""A model under `backtrack`, `count_solutions` and `iter_solutions`, and the results of both back ends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any

from searchcore.core.errors import SearchStopped
from searchcore.core.result import Result, Status
from searchcore.csp.constraints import exact
from searchcore.csp.model import Choices
from searchcore.csp.walk import SWITCH_NOW, SWITCH_WORK, Walk
from searchcore.engines import tree
from searchcore.runtime.dispatch import Engine, OutOfMemory, refused
from searchcore.runtime.run import Run

if TYPE_CHECKING:
    from searchcore.csp.problem import CSP

_PASSES_AT_LEAST = 3


def _search(csp: CSP, run: Run, query: tree.Query) -> Result[Any, Any]:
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


ENGINE = Engine(_search, "..csp.native.search", switch_nodes=SWITCH_NOW)


def final_state(values: Sequence[Any]) -> Choices:
    return Choices(tuple(map(frozenset, zip(values))), (1 << len(values)) - 1)


def number(value: Any) -> Any:
    """An exact objective as it is reported."""
    return int(value) if value.denominator == 1 else float(value)


def result(
    csp: CSP,
    run: Run,
    query: tree.Query,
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
        return tree.counted(run, query, counts, count, stopped_at is not None, partial)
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


def each(csp: CSP, run: Run, backend: str, paths: bool) -> Iterator[Any]:
    """Every solution. "auto" hands what is left of the tree to the native back end once that pays."""
    count, counts = 0, [0] * 6
    stopped_at: list[Choices] = []
    run.started = perf_counter()
    for values in _all_values(csp, run, backend, counts, stopped_at):
        count += 1
        if paths:
            item = result(csp, run, tree.Query("first"), counts, 1, values, None)
        else:
            item = csp.solution(final_state(values))
        paused = perf_counter()
        yield item
        run.started += perf_counter() - paused
    if stopped_at:
        raise SearchStopped(result(csp, run, tree.Query("count"), counts, count, None, stopped_at[0]))


class _Switch(Exception):
    """The Python walk has found nothing yet, and has used up what "auto" allows it."""


def _all_values(
    csp: CSP, run: Run, backend: str, counts: list[int], stopped_at: list[Choices]
) -> Iterator[Sequence[Any]]:
    """The solutions as values. It keeps `counts` current, and after a stop adds to `stopped_at`."""

    def switch(expanded: int) -> None:
        if expanded == SWITCH_NOW:
            raise _Switch

    parts = [csp]
    if backend == "python" or (backend == "auto" and not _is_large(csp)):
        walk = Walk(csp._model, csp._settings, csp._domains(), run, "each")
        run.on_look = switch if backend == "auto" else None
        try:
            for values in walk.solutions():
                run.on_look, counts[:] = None, walk.counts
                yield values
                if backend == "auto" and csp._model.work > SWITCH_WORK:
                    parts = [csp._with_domains(domains) for domains in walk.remaining()]
                    break
            else:
                counts[:] = walk.counts
                stopped_at += [walk.deepest] if walk.stopped else []
                return
        except _Switch:
            run.on_look = None

    from searchcore.csp import native

    run.backend = "native"
    for part in parts:
        if not stopped_at:
            try:
                yield from native.each(part, run, counts, stopped_at)
            except OutOfMemory:
                raise SearchStopped(refused(run)) from None
