"""Tasks on one machine do not overlap: overload checking, edge finding and detectable precedences."""

from __future__ import annotations

from typing import ClassVar

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.global_constraints import NoOverlap
from searchcore.csp.model import Model
from searchcore.csp.pools import LARGEST
from searchcore.csp.propagators import Ints, Propagator, order
from searchcore.csp.propagators.sorting import sort
from searchcore.csp.store import BOUNDS, OPEN, Store
from searchcore.csp.twins import Cells

__unchecked__ = True

MOST_ORDERED = 100
_MOST_PAIRS = 10_000
"""Each node scans the order variables, so a model with more pairs of tasks branches on start times."""
_LONG_AGO = -4 * LARGEST


@attrs.define
class Disjunctive(Propagator):
    """The rules raise earliest starts. With time running backwards, the same rules lower latest ends."""

    starts: Ints
    durations: Ints
    orders: int
    slow: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        n, durations = len(self.starts), self.durations
        early, late, raised = store.scratch(0, n), store.scratch(1, n), store.scratch(2, n)
        for backwards in range(2):
            for i in range(n):
                start, end = store.min(self.starts[i]), store.max(self.starts[i]) + durations[i]
                early[i], late[i] = (-end, -start) if backwards else (start, end)
                raised[i] = early[i]
            by_start = store.memory(self.orders + backwards * n, n)
            sort(store, by_start, early)
            for k in range(n):
                store.toil(3 * n)
                if not self._find_edges(by_start, early, late, late[k], raised, store.scratch(3, n)):
                    store.fail()
                    return
                end = _LONG_AGO  # of the tasks that must start before `k` can end
                for i in by_start:
                    if i != k and late[i] - durations[i] < early[k] + durations[k]:
                        end = (end if end > early[i] else early[i]) + durations[i]
                raised[k] = end if end > raised[k] else raised[k]
            for i in range(n):
                if backwards:
                    store.remove_above(self.starts[i], -raised[i] - durations[i])
                else:
                    store.remove_below(self.starts[i], raised[i])

    def _find_edges(
        self, by_start: Cells, early: Cells, late: Cells, deadline: int, raised: Cells, ends: Cells
    ) -> bool:
        """Nuijten's rule: a task that cannot fit among those due by the deadline comes after them.

        False if those do not fit themselves. `ends` gets the soonest end of the ones that start no earlier.
        """
        durations, work, end = self.durations, 0, _LONG_AGO
        for k in range(len(by_start) - 1, -1, -1):
            i = by_start[k]
            if late[i] <= deadline:
                work += durations[i]
                end = early[i] + work if early[i] + work > end else end
            ends[i] = end
        if end > deadline:
            return False
        earlier = _LONG_AGO
        for i in by_start:
            if late[i] <= deadline:
                earlier = early[i] + work if early[i] + work > earlier else earlier
                work -= durations[i]
            elif earlier + durations[i] > deadline:
                raised[i] = end if end > raised[i] else raised[i]
            elif early[i] + work + durations[i] > deadline:
                raised[i] = ends[i] if ends[i] > raised[i] else raised[i]
        return True


def post(builder: Builder, constraint: NoOverlap) -> None:
    tasks = zip(builder.watched(builder.variables(constraint.variables)), constraint.durations, strict=True)
    post_tasks(builder, {builder.whole(x): duration for x, duration in tasks if duration})


def _has_few_pairs(model: Model) -> bool:
    sizes = (len(each.variables) for each in model.constraints if isinstance(each, NoOverlap))
    return sum(n * (n - 1) // 2 for n in sizes) <= _MOST_PAIRS


def post_tasks(builder: Builder, tasks: dict[int, int]) -> None:
    n, starts, durations = len(tasks), list(tasks), list(tasks.values())
    if n < 2:
        return
    by_weight = builder.is_arc and builder.settings.variable_order == "dom_wdeg"
    if (
        by_weight
        and builder.gate == OPEN
        and n <= MOST_ORDERED
        and builder.once(None, _has_few_pairs, builder.model)
    ):
        order.post(builder, starts, durations)
        if n == 2:
            return
    elif builder.gate == OPEN:
        builder.tasks += starts
    builder.need_scratch(4 * n)
    builder.post(
        Disjunctive(starts, durations, builder.allocate(2 * n, [*range(n), *range(n)])), starts, BOUNDS
    )
