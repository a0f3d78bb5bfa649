"""The frontiers that report on many states at once: all their distances, or all their tied steps."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.core.costs import ROUNDING, exceeds
from searchcore.parts.native.saved import saved
from searchcore.parts.native.space import is_infinite, key_range
from searchcore.parts.native.tree import Frontier
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import STOPPED

__unchecked__ = True


class Survey(Frontier):
    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        """The distances stay packed: in place of a table, it gives the starts and the saved arrays."""
        return *report[:2], (inputs[0], *report[2:])

    def __init__(self, problem: Any, mode: Any, starts: Any, key_range: Any) -> None:
        Frontier.__init__(self, problem, mode, starts, key_range)
        self.settled = Vec(0, "i4")

    def settle(self) -> None:
        self.settled.append(self.node)

    def report(self, outcome: Any) -> Any:
        size = len(self.parents)
        self.table.slots.release()
        states = saved(self.states, self.like, size)
        keys = saved(self.table.keys, self.key_like, size) if self.keyed else None
        tree = self.settled.as_bytes(), self.parents.as_bytes(), self.costs.as_bytes(), p.kind(self.zero)
        counts = self.watch.expanded, self.generated, size - self.reopened, self.pruned
        return counts, outcome, tree, states, keys


class Ties(Frontier):
    """An arrival is `(source node, the state's arrival before it, cost)`. `latest` has each node's last."""

    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        return States(problem.initial_states()), key_range(problem, keyed=False)

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        counts, outcome, *graph, sources, offsets = report
        return counts, outcome, (*graph, [sources[a:b] for a, b in pairwise([0, *offsets])])

    def __init__(self, problem: Any, mode: Any, starts: Any, key_range: Any) -> None:
        Frontier.__init__(self, problem, mode, starts, key_range, False)
        self.arrivals, self.latest, self.goals = Vec((0, 0, self.zero)), Vec(0), Vec(0)

    def may_matter(self, known: int, weight: Any, reopening: bool) -> Any:
        total = self.add(self.cost, weight)
        least = total - total * ROUNDING if p.kind(total) == "float" else total
        return (known < 0) | (least <= self.costs[max(known, 0)]) | is_infinite(total)

    def if_new(self, known: int, child: Any, weight: Any, reopening: bool) -> Iterator[tuple[Any, Any]]:
        total = self.add(self.cost, weight)
        if known < 0 or total < self.costs[known]:
            yield child, total
        elif not exceeds(total, self.costs[known]):
            self._arrive(known, total)

    def push(self, state: Any, cost: Any, priority: Any) -> Any:
        self.latest.append(self.latest[self.known] if self.known >= 0 else -1)
        node = Frontier.push(self, state, cost, priority)
        self._arrive(node, cost)
        return node

    def _arrive(self, node: int, cost: Any) -> None:
        if self.node >= 0:
            self.arrivals.append((self.node, self.latest[node], cost))
            self.latest[node] = len(self.arrivals) - 1

    def accept(self) -> None:
        self.goals.append(self.node)

    def report(self, outcome: Any) -> Any:
        behind, numbers = Vec(0), Vec(0, "i4")  # nodes in the order met going back, and their places plus 1
        if outcome.ending != STOPPED:
            numbers.resize(len(self.parents))
            for goal in self.goals:
                if self.costs[goal] >= 0 and not exceeds(self.costs[goal], outcome.bound):
                    behind.append(goal)
                    numbers[goal] = len(behind)
        ends, states, costs, sources, offsets = len(behind), Vec(self.like), Vec(self.zero), Vec(0), Vec(0)
        while len(states) < len(behind):
            node = behind[len(states)]
            states.append(self.states[node])
            costs.append(self.costs[node])
            arrival = self.latest[node]
            while arrival >= 0:
                source, arrival, total = self.arrivals[arrival]
                if self.costs[source] >= 0 and not exceeds(total, self.costs[node]):
                    if not numbers[source]:
                        behind.append(source)
                        numbers[source] = len(behind)
                    sources.append(numbers[source] - 1)
            offsets.append(len(sources))
        counts = self.watch.expanded, self.generated, len(self.parents) - self.reopened, self.pruned
        return counts, outcome, states.as_list(), costs.as_list(), ends, sources.as_list(), offsets.as_list()
