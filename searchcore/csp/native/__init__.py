"""Running a `CSP` natively: one search, its solutions in turn, or many rows of givens."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from searchcore.compiler.link.calling import Callback
from searchcore.core.errors import NotCompilable, SearchStopped
from searchcore.core.result import Result
from searchcore.csp import CSP, INFERENCES, VALUE_ORDERS, VARIABLE_ORDERS, Batch, ordering
from searchcore.csp.batch import blank
from searchcore.csp.inference import pruned
from searchcore.csp.kernel import network
from searchcore.csp.kernel import search as kernel
from searchcore.csp.kernel.search import EXPANDED, GENERATED, PRUNED, RESTARTS, ROW, STOPPED, STORED
from searchcore.csp.model import Choices, Settings
from searchcore.csp.native.bits import Array, bit_set, numbers_in
from searchcore.csp.native.lowering import lowered
from searchcore.csp.search import result
from searchcore.engines.trees.results import Query
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

_SEARCH = Kernel(kernel.search)
_GOALS = {"min": network.MINIMISE, "max": network.MAXIMISE}
_MOST_VALUES_AT_ONCE = 100_000
_PAUSE_NODES = 5000
_ANY_MODEL = CSP()
_NOTHING = np.zeros(0, np.int64)


def _call(function: Kernel, run: Run, *args: Any) -> Any:
    """A `Kernel` keeps a variant for each class of problem; these kernels need just one for all."""
    problem, run.problem = run.problem, _ANY_MODEL
    try:
        return function(run, *args)
    finally:
        run.problem = problem


class _Stopped(Exception):
    """A limit was reached before the kernel began."""


class _Clock:
    """Answers a kernel that asks whether to stop. In a batch, the time limit starts again with each row."""

    def __init__(self, run: Run, before: int = 0) -> None:
        self.run, self.before, self.row = run, before, 0
        self.tally = np.zeros(STOPPED + 1, np.int64)

    def most_nodes(self) -> int:
        run = self.run
        if (run.due == 0 or self.before) and run.stopped(self.before):
            return 0
        nodes = run.limits.nodes
        return network.UNBOUNDED if nodes is None else math.ceil(min(nodes, network.UNBOUNDED)) - self.before

    def __call__(self, _: int) -> int:
        row, expanded = self.tally[: EXPANDED + 1].tolist()
        if row != self.row:
            self.row, self.run.started = row, perf_counter() - self.run.compile_seconds
        return self.run.stopped(self.before + expanded - 1)

    def stopped(self) -> bool:
        """Whether the kernel stopped short, in which case the run now knows why."""
        return bool(self.tally[STOPPED]) and self.run.stopped(self.before + int(self.tally[EXPANDED]))

    def counts(self) -> list[int]:
        tally = self.tally.tolist()
        return [tally[EXPANDED], tally[GENERATED], tally[STORED], tally[PRUNED], 0, tally[RESTARTS] + 1]


class _Call:
    """One call of the general kernel, and the Python that it calls back."""

    def __init__(self, csp: CSP, run: Run, before: int = 0) -> None:
        self.csp, self.run, self.clock = csp, run, _Clock(run, before)
        self.reached = np.zeros(len(csp._model.pools), np.int32)
        self.resume = _NOTHING

    def _look(self) -> None:
        if self.run.seconds() > 0.05 and self.run.stopped(-1):
            raise _Stopped

    def solve(self, givens: Array, goal: str, at_most: int, kept: int, resume: Array = _NOTHING) -> Batch:
        """Search each row of givens, and write down the first `kept` solutions of each."""
        csp, rows = self.csp, len(givens)
        found = blank(rows, len(self.reached), "native", kept)
        try:
            model = lowered(csp._model, self._look)
        except _Stopped:
            self.clock.tally[STOPPED] = 1
            return found
        if model is None:
            return found
        self.model, net, words = model, model.net, len(model.start)
        if goal in _GOALS and net.objective < 0:
            raise NotCompilable("the objective does not fit in 61 bits; use smaller weights or values")
        self.cells = np.zeros(words + 3 * len(net.length) + 1 + len(net.variable), np.int64)
        self.cells[:words] = self.model.start
        self.verdict = np.empty(words, np.int64)
        for v, domain in csp._narrowed.items():
            position = csp._model.pools[v].position
            if len(domain) == 1 and rows == 1 and not givens[0, v]:
                givens[0, v] = position[next(iter(domain))] + 1
            else:
                self.cells[self._words(v)] &= bit_set(list(map(position.__getitem__, domain)), len(position))
        arrays = givens.ravel(), resume, found.counts, found.expanded, found.solutions.ravel(), self.reached
        sheet = kernel.Sheet(self.cells, self.verdict, *arrays, self.clock.tally)
        job = _job(csp._settings, goal, at_most, kept, self.clock.most_nodes(), resumed=len(resume) > 0)
        self.resume = np.array(_call(_SEARCH, self.run, net, job, sheet, Callback(self._host)), np.int64)
        return found

    def _words(self, v: int) -> slice:
        return slice(self.model.net.word_start[v], self.model.net.word_start[v + 1])

    def _host(self, c: int) -> int:
        """Propagate a constraint that has no native form."""
        if c == network.LOOK:
            return self.clock(c)
        constraint, model = self.model.sources[c], self.csp._model
        places = [(model.pools[v], self._words(v)) for v in model.scope(constraint)]
        domains = [frozenset(map(pool.values.__getitem__, numbers_in(self.cells[at]))) for pool, at in places]
        left = pruned(constraint, domains)
        if left is None:
            return False
        for (pool, at), old, new in zip(places, domains, left, strict=True):
            same = len(old) == len(new)
            self.verdict[at] = -1 if same else bit_set([pool.position[v] for v in new], len(pool.values))
        return True

    def free(self) -> Array:
        return np.zeros((1, len(self.reached)), np.int32)

    def stopped_at(self) -> Choices | None:
        if not self.clock.stopped():
            return None
        sides = zip(self.csp._domains(), self.csp._model.pools, self.reached.tolist(), strict=True)
        return Choices(tuple(frozenset([pool.values[k - 1]]) if k else whole for whole, pool, k in sides), 0)


def _job(
    settings: Settings, goal: str, at_most: int, kept: int, most_nodes: int, resumed: bool
) -> network.Job:
    seeded = settings.seed is not None
    return network.Job(
        inference=INFERENCES.index(settings.inference),
        variable_order=VARIABLE_ORDERS.index(settings.variable_order),
        value_order=VALUE_ORDERS.index(settings.value_order),
        goal=_GOALS.get(goal, network.FIRST),
        at_most=min(at_most, network.UNBOUNDED),
        kept=kept,
        most_nodes=most_nodes,
        pause_nodes=_PAUSE_NODES if goal == "each" else network.UNBOUNDED,
        seeded=seeded,
        seed=random.Random(settings.seed).getrandbits(62) if seeded else 0,
        patience=float(ordering.FIRST_PATIENCE) if settings.restarts and not resumed else math.inf,
        patience_growth=ordering.PATIENCE_GROWTH,
        noise=ordering.NOISE,
        score_weight=ordering.SCORE_WEIGHT,
        score_decay=ordering.SCORE_DECAY,
    )


def search(csp: CSP, run: Run, query: Query) -> Result[Any, Any]:
    call = _Call(csp, run)
    found = call.solve(
        call.free(), query.goal, 1 if query.goal == "first" else query.at_most or network.UNBOUNDED, 1
    )
    count = int(found.counts[0])
    last = csp._model.values(found.solutions[0].tolist()) if count else None
    return result(csp, run, query, call.clock.counts(), count, last, call.stopped_at())


def each(csp: CSP, run: Run, counts: list[int], stopped_at: list[Choices]) -> Iterator[Sequence[Any]]:
    """The solutions, a growing number from each call of the kernel. It adds its work to `counts`."""
    wanted, resume = 1, _NOTHING
    while True:
        call = _Call(csp, run, counts[0])
        found = call.solve(call.free(), "each", wanted, wanted, resume)
        expanded, generated, stored, failed, _, _ = call.clock.counts()
        counts[:4] = counts[0] + expanded, counts[1] + generated, max(counts[2], stored), counts[3] + failed
        stop = call.stopped_at()
        yield from map(csp._model.values, found.solutions[: found.counts[0]].tolist())
        stopped_at += [stop] if stop else []
        if stop or not len(call.resume):
            return
        wanted, resume = min(2 * wanted, 1 + _MOST_VALUES_AT_ONCE // len(call.reached)), call.resume


def solve_rows(csp: CSP, run: Run, rows: Array, at_most: int) -> Batch:
    call = _Call(csp, run)
    found = call.solve(rows, "count", at_most, 1)
    if (stop := call.stopped_at()) is not None:
        count = int(found.counts[call.clock.tally[ROW]])
        raise SearchStopped(result(csp, run, Query("count"), call.clock.counts(), count, None, stop))
    return found
