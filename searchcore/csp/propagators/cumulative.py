"""Tasks share a resource: time-tabling, on the parts that tasks occupy wherever they start."""

from __future__ import annotations

from typing import ClassVar

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.global_constraints import Cumulative
from searchcore.csp.propagators import Ints, Propagator, disjunctive
from searchcore.csp.propagators.sorting import sort
from searchcore.csp.store import BOUNDS, Store
from searchcore.csp.twins import Cells

__unchecked__ = True


@attrs.define
class Timetable(Propagator):
    """Events `2 * i` and `2 * i + 1` are a task's latest start and earliest end. It runs between them."""

    starts: Ints
    durations: Ints
    demands: Ints
    capacity: int
    order: int
    slow: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        n, durations = len(self.starts), self.durations
        times, events = store.scratch(0, 2 * n), store.memory(self.order, 2 * n)
        begins, ends, loads = store.scratch(1, 2 * n), store.scratch(2, 2 * n), store.scratch(3, 2 * n)
        for i in range(n):
            times[2 * i], times[2 * i + 1] = (
                store.max(self.starts[i]),
                store.min(self.starts[i]) + durations[i],
            )
        sort(store, events, times)
        steps = load = 0
        for k in range(2 * n - 1):
            event, i = events[k], events[k] >> 1
            if times[2 * i] < times[2 * i + 1]:
                load += -self.demands[i] if event & 1 else self.demands[i]
            if load > 0 and times[events[k + 1]] > times[event]:
                if load > self.capacity:
                    store.fail()
                    return
                begins[steps], ends[steps], loads[steps] = times[event], times[events[k + 1]], load
                steps += 1
        for i in range(n):
            x, spare = self.starts[i], self.capacity - self.demands[i]
            low, high = store.min(x), store.max(x)
            store.toil(steps + 1)
            for k in range(steps if low < high else 0):
                if _bars(begins[k], ends[k], low, durations[i], times, i) and loads[k] > spare:
                    low = ends[k]
                back = steps - 1 - k
                if _bars(begins[back], ends[back], high, durations[i], times, i) and loads[back] > spare:
                    high = begins[back] - durations[i]
            store.keep_between(x, low, high)


def _bars(begin: int, end: int, start: int, duration: int, times: Cells, i: int) -> bool:
    """Whether the task would meet a step of the profile that does not count it already."""
    return (
        begin < start + duration and start < end and not (times[2 * i] <= begin and end <= times[2 * i + 1])
    )


def post(builder: Builder, constraint: Cumulative) -> None:
    """The tasks that need over half of the resource are also like tasks on one machine."""
    variables = builder.watched(builder.variables(constraint.variables))
    given = zip(variables, constraint.durations, constraint.demands, strict=True)
    tasks = [(builder.whole(x), duration, demand) for x, duration, demand in given if duration and demand]
    if any(demand > constraint.capacity for _, _, demand in tasks):
        builder.fail()
    elif sum(demand for _, _, demand in tasks) > constraint.capacity:
        starts, durations, demands = ([task[k] for task in builder.watched(tasks)] for k in range(3))
        builder.tasks += starts
        builder.need_scratch(8 * len(tasks))
        order = builder.allocate(2 * len(tasks), range(2 * len(tasks)))
        builder.post(Timetable(starts, durations, demands, constraint.capacity, order), starts, BOUNDS)
        disjunctive.post_tasks(
            builder, {x: time for x, time, demand in tasks if 2 * demand > constraint.capacity}
        )
