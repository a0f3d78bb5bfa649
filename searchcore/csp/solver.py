"""One search of a model under a run's limits: the Python around the loop of `walk`, on either back end."""

from __future__ import annotations

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from operator import mul
from time import perf_counter
from typing import TYPE_CHECKING, Any

from searchcore.core.result import Result, Status
from searchcore.csp import branching as b
from searchcore.csp import walk as w
from searchcore.csp.arguments import exact
from searchcore.csp.bit_sets import zeros
from searchcore.csp.interpreted import WORK_BETWEEN_LOOKS, InterpretedStore, walk_of
from searchcore.csp.model import Choices, final_state, number
from searchcore.csp.network import network_of
from searchcore.csp.pools import LARGEST, ends_of
from searchcore.csp.store import FAILED, LEVEL, MIN, SIZE
from searchcore.csp.walk import EXHAUSTED, FOUND, NEVER, STOPPED
from searchcore.parts.python.herald import WANTED, Herald
from searchcore.runtime.dispatch import SWITCH_NOW
from searchcore.runtime.run import Halted, Run

if TYPE_CHECKING:
    from searchcore.csp.problem import CSP

SWITCH_WORK = 600_000
"""The steps taken in Python, over all searches of one model, after which "auto" goes native."""

FIRST_PATIENCE = 50
"""The dead ends allowed before the first restart."""

_SENSES = {"min": 1, "max": -1}
_LOOK_SECONDS = 0.002


class Solver:
    """Under "min" or "max", each solution must beat the last. So must the first beat a `rival` value."""

    store: InterpretedStore
    walk: Any = None
    """None if a limit came before the model was ready."""
    cost: Any = None
    """The exact objective of the best solution."""
    found = 0
    proved = False
    """Whether `improve` has shown that nothing beats the best solution, or that there is none."""
    may_leave = False
    """Whether to pause in Python once "auto" would go native."""

    def __init__(self, csp: CSP, run: Run, goal: str, rival: Any = None) -> None:
        self.csp, self.run, self.model, self.sense = csp, run, csp._model, _SENSES.get(goal, 0)
        self._kernel: Any = None
        self._herald = Herald(run, self._answer) if self.sense and run.best is not None else None
        self._passing, self._looked, self._least = 0, perf_counter(), 0
        settle_backend(run, csp)
        try:
            self.network = network_of(self.model, csp._settings, csp._narrowed, self.sense, self._look_early)
            self.store = InterpretedStore(self.network, csp._narrowed, self._look_early)
        except Halted:
            return
        self.store.look, self.cells = self._look, self.store.cells
        self._set_up(rival)
        if run.observer is None:
            self.walk = walk_of(self.store)
        else:
            from searchcore.csp.observed import ObservedWalk

            self.walk = ObservedWalk(self.store, self.model, run.observer)

    def _set_up(self, rival: Any) -> None:
        cells, settings = self.cells, self.csp._settings
        cells[w.MOST_PRUNED] = cells[w.ENOUGH_NODES] = cells[w.LIMIT] = cells[w.WANTED] = NEVER
        cells[w.MOST_NODES] = most_nodes(self.run)
        if not self.run.unlimited and self.run.stopped(-1):
            cells[w.MOST_NODES] = 0
        patience = FIRST_PATIENCE * w.PATIENCE_UNIT if settings.restarts else NEVER
        cells[w.PATIENCE] = cells[w.FIRST_PATIENCE] = patience
        if settings.seed is not None:
            cells[b.RANDOM] = cells[w.SEED] = 1 + settings.seed * 2654435761 % 4294967291
            cells[b.BY_CHANCE] = 1
        cells[w.OUT_END], cells[w.BOUND] = 1, -NEVER
        cells[w.STRIDE] = 0 if self.sense else len(self.network.shown) + 1
        objective = self.network.objective
        cells[w.GUIDE] = b.GUIDE_ORDERS if objective else 0
        if rival is None or objective is None:
            return
        if objective.is_hosted:
            self.store.best = exact(rival)
        else:
            limit = objective.limit(exact(rival))
            cells[w.LIMIT] = limit - (number(objective.value(limit)) == rival)
            self.store.remove_above(objective.x, cells[w.LIMIT])

    # Limits

    def _look_early(self, wanted: int = 0) -> None:
        """While the model is prepared, before taking `wanted` more bytes."""
        if wanted > 1 << 16 or perf_counter() - self._looked > _LOOK_SECONDS:
            self._looked = perf_counter()
            if self.run.stopped(-1, wanted):
                raise Halted

    def _look(self) -> None:
        """The limit on nodes is the loop's to see to, so the last node's propagation is never cut short."""
        run = self.run
        self.model.work += WORK_BETWEEN_LOOKS
        if run.stopped(self.cells[w.EXPANDED] - 1):
            raise Halted
        if self.model.work > SWITCH_WORK and run.backend == "python":
            if run.on_look:
                run.on_look(SWITCH_NOW)
            if self.may_leave and (run.is_kernel_ready is None or run.is_kernel_ready()):
                self.walk.engine.pausing = True

    # Searching

    def advance(self, wanted: int = NEVER) -> int:
        """Search on, until there have been `wanted` solutions in all."""
        if self.walk is None:
            return STOPPED
        cells = self.cells
        while True:
            cells[w.WANTED] = min(wanted, self.found + 1 + self._passing if self.sense else NEVER)
            outcome = self._resume()
            if cells[w.COUNT] != self.found:
                self.found = cells[w.COUNT]
                if self.sense:
                    self._improved()
            if outcome == w.FULL:
                if not self.run.stopped(cells[w.EXPANDED] - 1, 8 * len(self.store.trail)):
                    self.store.trail = self.store.trail * 2
                    continue
                outcome = STOPPED
            if outcome == STOPPED and not self.walk.engine.pausing:
                self.run.stopped(cells[w.EXPANDED])
            if outcome != FOUND or not self.sense or self.found >= wanted:
                return outcome

    def _resume(self) -> int:
        try:
            if self.run.backend != "native":
                return w.solve(self.walk)
            if self._kernel is None:
                self._kernel = self.run.imported("searchcore.csp.native").Compiled(
                    self.walk, self.run, self._look_early
                )
            return self._kernel()  # type: ignore[no-any-return]
        except Halted:
            if self.run.stop_reason is None:  # the system refused memory
                raise
            return STOPPED

    def _improved(self) -> None:
        objective = self.network.objective
        assert objective is not None
        if objective.is_hosted:
            self.store.best = self.cost = self.model.objective_value(self.values() or ())
            self.store.may_equal, self._least = False, LARGEST - self.found
            self.cells[w.LIMIT] = self._least
        else:
            self._least = self.cells[w.LIMIT] + 1
            self.cost = objective.value(self._least)
        if self._herald is None:
            self._passing = 0 if objective.is_hosted else NEVER >> 1
            return
        news = number(self.cost), self.bound(), self.counts
        if (reply := self._herald.hear(*news)) == WANTED:
            reply = self._herald.hear(*news, self.walk.out[:])
        self._passing = 0 if objective.is_hosted else reply

    def improve(
        self,
        keep: Iterable[int],
        fails: int | None,
        first: bool = False,
        slack: int = 1,
        guided: bool = False,
    ) -> int:
        """Search afresh for better solutions, among those that share the variables in `keep` with the best.

        It gives up after so many `fails`. With no `slack`, one as good as the best will do. If `guided`,
        every variable tries its value in the best solution first. The weights of dom/wdeg carry over.
        """
        if self.walk is None:
            return STOPPED
        cells, best, objective = self.cells, self.walk.out, self.network.objective
        givens, whole = array("q", [w.FREE]) * len(best), True
        for k in keep.tolist() if hasattr(keep, "tolist") else keep:
            givens[k], whole = best[k], False
        self.walk.givens, cells[w.PHASE] = givens, w.FRESH
        cells[w.MOST_PRUNED] = NEVER if fails is None else cells[w.PRUNED] + fails
        cells[w.GUIDE] = (b.GUIDE_ALL if guided else b.GUIDE_NONE) if objective else 0
        if self.found and objective:
            cells[b.GUIDED], cells[w.LIMIT] = cells[w.GUIDE], self._least - slack
            self.store.may_equal = not slack
        outcome = self.advance(self.found + 1 if first else NEVER)
        at_root = cells[FAILED] and not cells[LEVEL]
        self.proved |= outcome == EXHAUSTED and bool(whole or at_root)
        self.proved |= bool(self.found and objective and cells[w.BOUND] >= self._least)
        return outcome

    def take_written(self, room: int) -> list[list[Any]]:
        """The solutions written down since the last call. `out` then has room for so many more."""
        cells, out, stride = self.cells, self.walk.out, self.cells[w.STRIDE]
        written = [
            self.network.values(out[start : start + stride]) for start in range(0, cells[w.OUT], stride)
        ]
        self.walk.out, cells[w.OUT], cells[w.OUT_END] = zeros("q", room * stride), 0, room * stride
        return written

    # What it has found

    @property
    def orders(self) -> list[tuple[int, int, int]]:
        """For each pair of tasks: the number of their order variable, which is 1 if the first comes first."""
        if self.walk is None:
            return []
        numbered = enumerate(self.network.orders, len(self.model.pools))
        return [(k, self.network.number(x), self.network.number(y)) for k, (_, x, y, _) in numbered]

    @property
    def counts(self) -> tuple[int, ...]:
        if self.walk is None:
            return 0, 0, 0, 0, 0, 1
        return *self.cells[w.EXPANDED : w.PRUNED + 1], 0, self.cells[b.RESTARTS] + 1

    def values(self) -> list[Any] | None:
        """The first solution, or the best."""
        return self.network.values(self.walk.out) if self.found else None

    def bound(self) -> Any:
        """No solution that would beat the best so far is better than this."""
        objective = self.walk and self.network.objective
        if objective and not objective.is_hosted and self.cells[w.BOUND] > -NEVER:
            least = self.cells[w.BOUND]
            return number(objective.value(min(least, self._least) if self.found else least))
        linear, domains, best = (
            self.model.need_objective(),
            self.csp._domains(),
            min if self.sense > 0 else max,
        )
        terms = Counter(zip(map(domains.__getitem__, self.model.scope(linear)), linear.weights, strict=True))
        return number(
            sum(
                times * best((weight * exact(v) for v in ends_of(domain)), default=0)
                for (domain, weight), times in terms.items()
            )
        )

    def partial(self) -> tuple[Choices, Choices]:
        """The start, and the variables that had one value where the search stopped."""
        start = self.csp.initial()
        if self.walk is None:
            return start, start
        cells, pools, declared = self.cells, self.model.pools, self.network.declared
        only = cache(lambda pool, code: frozenset([pool.by_offset[code - pool.span.start]]))
        domains = [
            only(pool, cells[x + MIN]) if cells[x + SIZE] == 1 and whole else whole
            for x, pool, whole in zip(declared, pools, start.domains, strict=True)
        ]
        return start, Choices(tuple(domains), 0)

    def path(self, values: Sequence[Any]) -> tuple[Any, Any, Any]:
        return answer(self.csp, values)

    def _answer(self, out: Sequence[int]) -> tuple[Any, Any, Any]:
        return self.path(self.network.values(out))

    def result(self, outcome: int, cap: Any = None) -> Result[Any, Any]:
        """Any outcome but `STOPPED` must mean that the search has ended."""
        run, values = self.run, self.values()
        path = () if values is None else self.path(values)
        if outcome == STOPPED:
            bound = self.bound() if self.sense else None
            return run.result(run.stop_status, self.counts, *path, bound=bound, partial=self.partial())
        if not path:
            return run.result(Status.UNSOLVABLE, self.counts, bound=cap)
        optimal = bool(self.sense)
        return run.result(
            Status.SOLVED, self.counts, *path, optimal=optimal, bound=path[0] if optimal else None
        )


def answer(csp: CSP, values: Sequence[Any]) -> tuple[Any, tuple[Any, ...], tuple[Any, ...]]:
    """The value, states and actions of a solution: one step, whose action is the whole assignment."""
    action = tuple(zip(csp._model.numbers, values, strict=True))
    return number(csp._model.objective_value(values)), (csp.initial(), final_state(values)), (action,)


def most_nodes(run: Run) -> int:
    """The limit on nodes, as a kernel can hold it."""
    return NEVER if run.limits.nodes is None else math.ceil(min(run.limits.nodes, NEVER))


def settle_backend(run: Run, csp: CSP) -> None:
    """Under "auto", go native before a large model is prepared, and then stay so."""
    if run.backend == "native":
        run.on_look = None  # the same loop on the same memory needs no trial against Python
    elif run.on_look and is_large(csp):
        run.on_look(SWITCH_NOW)


def is_large(csp: CSP, searches: int = 1) -> bool:
    """Whether the first rounds of propagation would use up what "auto" allows Python."""
    model = csp._model
    sizes = {pool: 16 if pool.is_long_range else len(pool.values) for pool in set(model.pools)}
    work = sum(map(mul, map(sizes.__getitem__, model.pools), map(len, model.watchers)))
    return 2 * searches * work > SWITCH_WORK
