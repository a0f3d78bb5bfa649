"""What the explored graph proves about the way from each state to a goal.

It shares no code with the engines, so that it can judge what they rely on.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from math import inf
from typing import Any

from searchcore.lab.check.space import Space


def closure(starts: Iterable[int], links: Sequence[Sequence[int]] | Mapping[int, Sequence[int]]) -> set[int]:
    found = set(starts)
    pending = list(found)
    while pending:
        for other in links[pending.pop()]:
            if other not in found:
                found.add(other)
                pending.append(other)
    return found


class Futures:
    """The true least weight from state `i` to a goal lies between `floor[i]` and `cheapest[i]`.

    `dearest` and `routes` (the number of paths) are known only if the graph has no cycle. They, and
    `cheapest`, are exact for the states that are not `unfinished`.
    """

    def __init__(self, space: Space) -> None:
        self._space = space
        size = len(space.nodes)
        self._into: list[list[tuple[int, Any]]] = [[] for _ in range(size)]
        for at, edge in space.edges():
            self._into[edge.target].append((at, edge.weight))
        goals, fringe = space.where(lambda n: n.goal), space.where(lambda n: n.edges is None)
        self.unfinished = closure(fringe, [[at for at, _ in steps] for steps in self._into])
        self.cheapest: list[Any] = [inf] * size
        self.floor: list[Any] = [-inf] * size
        self.dearest: list[Any] = [-inf] * size
        self.routes = [0] * size
        self.acyclic = self._fold()
        if all(edge.weight >= 0 for _, edge in space.edges()):
            self.cheapest, self.floor = self._distances(goals), self._distances(goals + fringe)

    def _fold(self) -> bool:
        nodes = self._space.nodes
        graph = {at: [edge.target for edge in node.edges or ()] for at, node in enumerate(nodes)}
        try:
            order = list(TopologicalSorter(graph).static_order())
        except CycleError:
            return False
        for at in order:
            if nodes[at].goal:
                self.cheapest[at], self.dearest[at], self.routes[at] = 0, 0, 1
            for _, target, weight in nodes[at].edges or ():
                if self.routes[target]:
                    self.cheapest[at] = min(self.cheapest[at], weight + self.cheapest[target])
                    self.dearest[at] = max(self.dearest[at], weight + self.dearest[target])
                    self.routes[at] += self.routes[target]
            if at not in self.unfinished:
                self.floor[at] = self.cheapest[at]
        return True

    def _distances(self, ends: list[int]) -> list[Any]:
        distances: list[Any] = [inf] * len(self._into)
        frontier = [(0, at) for at in sorted(ends)]
        while frontier:
            distance, at = heappop(frontier)
            if distances[at] == inf:
                distances[at] = distance
                for source, weight in self._into[at]:
                    heappush(frontier, (distance + weight, source))
        return distances
