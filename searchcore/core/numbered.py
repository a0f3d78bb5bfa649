"""A graph as compiled searches see it: a node is a number, and the edges lie in arrays."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Any

from searchcore.core.problem import Problem

__unchecked__ = True


class Links:
    """Compressed sparse rows: the edges of node `n` are those from `firsts[n]` up to `firsts[n + 1]`."""

    def __init__(self, firsts: array[int], others: array[int], weights: Any) -> None:
        self.firsts, self.others, self.weights = firsts, others, weights

    @staticmethod
    def of(rows: Collection[Collection[tuple[Any, Any]]], numbers: dict[Any, int]) -> Links:
        """From the `(node, weight)` edges of each node. Weights of unlike types keep them, in a tuple."""
        weights: Any = tuple([weight for row in rows for _, weight in row])
        if (kinds := set(map(type, weights))) <= {int} or kinds == {float}:
            with suppress(OverflowError):
                weights = array("d" if float in kinds else "q", weights)
        others = array("i", [numbers[node] for row in rows for node, _ in row])
        return Links(array("q", accumulate(map(len, rows), initial=0)), others, weights)


class Numbered(Problem[int, None]):
    """`nodes` has the node of each number. The two bounds are functions of a node, or None."""

    def __init__(self, network: Any, source: int, target: int, ahead: Any, behind: Any) -> None:
        self.network, self.nodes, self.source, self.target = network, network.nodes, source, target
        self.ahead, self.behind = ahead, behind

    def initial(self) -> int:
        return self.source

    def is_goal(self, state: int) -> bool:
        return state == self.target

    def goals(self) -> Iterable[int]:
        return (self.target,)

    def successors(self, state: int) -> Iterator[tuple[None, int, Any]]:
        links = self.network.forward
        for edge in range(links.firsts[state], links.firsts[state + 1]):
            yield None, links.others[edge], links.weights[edge]

    def predecessors(self, state: int) -> Iterator[tuple[None, int, Any]]:
        links = self.network.backward
        for edge in range(links.firsts[state], links.firsts[state + 1]):
            yield None, links.others[edge], links.weights[edge]

    def heuristic(self, state: int) -> Any:
        return 0 if self.ahead is None else self.ahead(self.nodes[state])

    def reverse_heuristic(self, state: int) -> Any:
        return 0 if self.behind is None else self.behind(self.nodes[state])

    def key_range(self) -> int:
        return len(self.nodes)
