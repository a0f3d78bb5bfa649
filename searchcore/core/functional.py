"""Problems without a class: made from plain functions, or from a graph."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self

from searchcore.core.costs import is_path_weight, plain
from searchcore.core.errors import InputError
from searchcore.core.problem import A, Problem, S

Weight = Hashable | Callable[[Any, Any, Any], float | None]


def of(
    start: S,
    successors: Callable[[S], Iterable[tuple[A, S, float]]],
    is_goal: Callable[[S], bool],
    heuristic: Callable[[S], float] | None = None,
) -> Problem[S, A]:
    """A problem whose methods are these functions of a state."""
    _check_function("successors", successors)
    _check_function("is_goal", is_goal)
    if heuristic is None:
        return Functions(start, successors, is_goal)
    return GuidedFunctions(start, successors, is_goal).guided_by(heuristic)


def _check_function(name: str, function: object) -> None:
    if not callable(function):
        raise InputError(f"{name} must be a function of a state, not {function!r:.60}")


class Functions(Problem[S, A]):
    def __init__(
        self, start: S, steps: Callable[[S], Iterable[tuple[A, S, float]]], test: Callable[[S], bool]
    ) -> None:
        self.start, self.steps, self.test = start, steps, test

    def initial(self) -> S:
        return self.start

    def is_goal(self, state: S) -> bool:
        return self.test(state)

    def successors(self, state: S) -> Iterable[tuple[A, S, float]]:
        return self.steps(state)


class _Guided:
    """Only a class that has a heuristic defines the method, since engines look for it."""

    def guided_by(self, estimate: Callable[[Any], float]) -> Self:
        _check_function("heuristic", estimate)
        self.estimate = estimate
        return self

    def heuristic(self, state: Any) -> float:
        return self.estimate(state)


class GuidedFunctions(_Guided, Functions[S, A]):
    pass


def from_graph(
    graph: Any,
    source: S,
    target: S,
    *,
    weight: Weight = "weight",
    heuristic: Callable[[S], float] | None = None,
) -> Problem[S, S]:
    """Paths from one node to another. States are nodes, and each action is the node moved to.

    `graph[node]` gives a node's neighbours: as a mapping to each edge's attributes, as in networkx, or to its
    weight, or as a plain collection. An edge without the `weight` attribute weighs 1, as all do if `weight`
    is `None`. As in networkx, `weight` may be a function of `(node, neighbour, graph[node][neighbour])`,
    whose `None` hides the edge. The edges are copied, so later changes to the graph have no effect.
    """
    if not hasattr(graph, "__getitem__") or not (hasattr(graph, "adj") or isinstance(graph, Mapping)):
        raise InputError(f"expected a networkx graph or a mapping of node to neighbours, not {graph!r:.60}")
    multi = hasattr(graph, "is_multigraph") and graph.is_multigraph()
    edges = {node: tuple(_edges(node, graph[node], weight, multi)) for node in graph}
    if weight not in (None, "weight") and not callable(weight) and _no_edge_has(graph, weight, multi):
        warnings.warn(f"no edge has the attribute {weight!r}, so every edge weighs 1", stacklevel=3)
    edges |= {node: () for out in edges.values() for node, _ in out if node not in edges}
    if callable(weight):  # a node that only hidden edges lead to is still in the graph
        edges |= {other: () for node in graph for other in graph[node] if other not in edges}
    for role, node in ("source", source), ("target", target):
        if node not in edges:
            raise InputError(f"the {role} {node!r:.60} is not in the graph")
    if heuristic is None:
        return Graph(edges, source, target)
    return GuidedGraph(edges, source, target).guided_by(heuristic)


def _edges(tail: Any, neighbours: Any, weight: Weight, multi: bool) -> Iterator[tuple[Any, Any]]:
    pairs: Any = neighbours.items() if isinstance(neighbours, Mapping) else ((n, {}) for n in neighbours)
    for head, between in pairs:
        if callable(weight):
            if (given := weight(tail, head, between)) is not None:
                yield head, plain(given)
            continue
        for edge in between.values() if multi else (between,):
            if weight is None:
                yield head, 1
            else:
                yield head, plain(edge.get(weight, 1) if isinstance(edge, Mapping) else edge)


def _no_edge_has(graph: Any, name: Hashable, multi: bool) -> bool:
    """Whether there are edges, and none of them has this attribute or is itself a weight."""
    found = False
    for node in graph:
        neighbours = graph[node]
        for between in neighbours.values() if isinstance(neighbours, Mapping) else ({} for _ in neighbours):
            for edge in between.values() if multi else (between,):
                if not isinstance(edge, Mapping) or name in edge:
                    return False
                found = True
    return found


Edges = dict[S, tuple[tuple[S, float], ...]]


class Graph(Problem[S, S]):
    def __init__(self, edges: Edges[S], source: S, target: S) -> None:
        self.edges, self.source, self.target = edges, source, target
        steps = ((weight, node) for node, out in edges.items() for _, weight in out)
        self._bad_step = next((step for step in steps if not is_path_weight(step[0])), None)
        """A `(weight, node)` that only `dp` may take. A search could end before it met that step."""

    def initial(self) -> S:
        return self.source

    def is_goal(self, state: S) -> bool:
        return state == self.target

    def successors(self, state: S) -> Iterator[tuple[S, S, float]]:
        for node, weight in self.edges[state]:
            yield node, node, weight

    def goals(self) -> Iterable[S]:
        return (self.target,)

    def predecessors(self, state: S) -> Iterator[tuple[S, S, float]]:
        for node, weight in self.reversed_edges[state]:
            yield state, node, weight

    @cached_property
    def reversed_edges(self) -> Edges[S]:
        into: dict[S, list[tuple[S, float]]] = {node: [] for node in self.edges}
        for node, out in self.edges.items():
            for other, weight in out:
                into[other].append((node, weight))
        return {node: tuple(edges) for node, edges in into.items()}


class GuidedGraph(_Guided, Graph[S]):
    pass
