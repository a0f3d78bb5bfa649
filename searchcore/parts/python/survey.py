"""The frontiers that report on many states at once: all their distances, or all their tied steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from searchcore.core.costs import exceeds
from searchcore.parts.protocols import STOPPED, Call, Route
from searchcore.parts.python.space import Node, discard, route_to
from searchcore.parts.python.tree import Frontier


class Settled(dict[Any, Node]):
    """The nodes whose costs are final, by key, nearest first."""

    def cost(self, name: Any) -> Any:
        return self[name][1]

    def route(self, name: Any) -> Route:
        return route_to(self[name])

    def states(self) -> Iterator[Any]:
        return (node[0] for node in self.values())

    def costs(self) -> Iterator[Any]:
        return (node[1] for node in self.values())

    def last(self) -> tuple[Any, Any]:
        return next(reversed(self.values()))[:2]


class Survey(Frontier):
    """A frontier that reports the distance to each state."""

    def __init__(self, call: Call, mode: Any = None) -> None:
        Frontier.__init__(self, call)
        self.settled = Settled()

    def settle(self) -> None:
        """Note that the current node's cost is final."""
        self.settled[self.key(self.state) if self.key else self.state] = self.node

    def report(self, outcome: Any) -> Any:
        counts = self.expanded, self.generated, len(self.best), self.pruned
        discard(self.best, self.waiting)
        return counts, outcome, self.settled


class Ties(Frontier):
    """A frontier that remembers every step that ties for the cheapest way to a state. It ignores `key`.

    `ties` has the other steps into each state than its node's: the node left, and the cost on arrival.
    """

    def __init__(self, call: Call, mode: Any = None) -> None:
        Frontier.__init__(self, call)
        self.key, self.ties = None, defaultdict(list)
        self.goals: dict[Any, None] = {}

    def push(self, state: Any, cost: Any, priority: Any) -> Any:
        if (old := self.best.get(state)) and not exceeds(old[1], cost):
            self.ties[state].append((old[4], old[1]))
        return Frontier.push(self, state, cost, priority)

    def accept(self) -> None:
        """Note that the current node is a goal."""
        self.goals[self.state] = None

    def report(self, outcome: Any) -> Any:
        """Adds the states behind the cheapest goals, their costs, the number of goals, and their sources."""
        best = self.best
        counts = self.expanded, self.generated, len(best), self.pruned
        if outcome.ending == STOPPED:
            discard(best, self.waiting)
            discard(self.ties)
            return counts, outcome, None
        states = [goal for goal in self.goals if not exceeds(best[goal][1], outcome.bound)]
        ends, numbers = len(states), {goal: i for i, goal in enumerate(states)}
        sources: list[list[int]] = []
        for state in states:
            sources.append([])
            for node, total in (best[state][4], best[state][1]), *self.ties.get(state, ()):
                if node and best[source := node[0]] is node and not exceeds(total, best[state][1]):
                    if source not in numbers:
                        numbers[source] = len(states)
                        states.append(source)
                    sources[-1].append(numbers[source])
        return counts, outcome, (states, [best[state][1] for state in states], ends, sources)
