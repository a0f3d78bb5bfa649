"""Problems made from a graph. Its edges are copied once, and shared by all the queries on it."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from searchcore.core.costs import is_path_weight, plain
from searchcore.core.errors import InputError
from searchcore.core.functional import Guided, check_function
from searchcore.core.numbered import Links, Numbered
from searchcore.core.problem import Problem, S, hook

Weight = Hashable | Callable[[Any, Any, Any], float | None]
Estimate = Callable[[Any], float] | None
Edges = dict[S, tuple[tuple[S, float], ...]]

_RULES = ("initial", "initial_states", "is_goal", "goals", "successors", "predecessors", "key")
_MAPPINGS = (dict, Mapping)  # the first is far quicker to test for


def from_graph(
    graph: Any, source: S, target: S, weight: Weight, heuristic: Estimate, reverse_heuristic: Estimate
) -> Graph[S]:
    """Paths from one node to another. States are nodes, and each action is the node moved to.

    `graph[node]` gives a node's neighbours: as a mapping to each edge's attributes, as in networkx, or to its
    weight, or as a plain collection. An edge without the `weight` attribute weighs 1, as all do if `weight`
    is `None`. As in networkx, `weight` may be a function of `(node, neighbour, graph[node][neighbour])`,
    whose `None` hides the edge. The edges are copied, so later changes to the graph have no effect.
    """
    if not hasattr(graph, "__getitem__") or not (hasattr(graph, "adj") or isinstance(graph, Mapping)):
        raise InputError(f"expected a networkx graph or a mapping of node to neighbours, not {graph!r:.60}")
    multi = hasattr(graph, "is_multigraph") and graph.is_multigraph()
    adjacent = dict(graph.adjacency() if hasattr(graph, "adjacency") else ((n, graph[n]) for n in graph))
    edges = {node: tuple(_edges(node, near, weight, multi)) for node, near in adjacent.items()}
    if weight not in (None, "weight") and not callable(weight) and _no_edge_has(adjacent, weight, multi):
        warnings.warn(f"no edge has the attribute {weight!r}, so every edge weighs 1", stacklevel=3)
    edges |= {node: () for out in edges.values() for node, _ in out if node not in edges}
    if callable(weight):  # a node that only hidden edges lead to is still in the graph
        edges |= {other: () for near in adjacent.values() for other in near if other not in edges}
    whole = Graph(edges, source, target)
    return whole.between(source, target, heuristic=heuristic, reverse_heuristic=reverse_heuristic)


class Graph(Problem[S, S]):
    def __init__(self, edges: Edges[S], source: S, target: S) -> None:
        self.edges, self.source, self.target = edges, source, target
        self._network = Network.of(edges)

    def between(
        self, source: S, target: S, *, heuristic: Estimate = None, reverse_heuristic: Estimate = None
    ) -> Graph[S]:
        """The same graph with other ends. It copies nothing.

        A bound holds for one end only. So unless another is given, the heuristic is kept only if the target
        stays, and the reverse heuristic only if the source does.
        """
        for role, node in ("source", source), ("target", target):
            if not _is_in(node, self.edges):
                raise InputError(f"the {role} {node!r:.60} is not in the graph")
        if heuristic is None and target == self.target:
            heuristic = getattr(self, "estimate", None)
        if reverse_heuristic is None and source == self.source:
            reverse_heuristic = hook(self, "reverse_heuristic")
        if heuristic is None:
            other = Graph(self.edges, source, target)
        else:
            other = GuidedGraph(self.edges, source, target).guided_by(heuristic)
        if reverse_heuristic is not None:
            check_function("reverse_heuristic", reverse_heuristic)
            other.reverse_heuristic = reverse_heuristic  # type: ignore[assignment, method-assign]
        return other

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
        for node, weight in self._network.reversed_edges[state]:
            yield state, node, weight

    @property
    def _bad_step(self) -> tuple[Any, S] | None:
        """A `(weight, node)` that only `dp` may take. A search could end before it met that step."""
        return self._network.bad_step

    def _numbered(self) -> Numbered | None:
        """The same problem over arrays; None if one of its rules has been replaced."""
        if any(getattr(getattr(self, name), "__func__", None) is not getattr(Graph, name) for name in _RULES):
            return None
        network, numbers = self._network, self._network.numbers
        bounds = hook(self, "heuristic"), hook(self, "reverse_heuristic")
        return Numbered(network, numbers[self.source], numbers[self.target], *bounds)

    def __getstate__(self) -> dict[str, Any]:
        """What can be worked out again is not sent to a worker, nor part of a pattern database's name."""
        return {name: value for name, value in vars(self).items() if name != "_network"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _network=Network.of(state["edges"]))


class GuidedGraph(Guided, Graph[S]):
    pass


class Network:
    """What is worked out from some edges, when it is first needed."""

    def __init__(self, edges: Edges[Any]) -> None:
        self.edges = edges

    @staticmethod
    def of(edges: Edges[Any]) -> Network:
        return _NETWORKS.get(id(edges)) or _NETWORKS.setdefault(id(edges), Network(edges))

    @cached_property
    def bad_step(self) -> tuple[Any, Any] | None:
        steps = ((weight, node) for node, out in self.edges.items() for _, weight in out)
        return next((step for step in steps if not is_path_weight(step[0])), None)

    @cached_property
    def reversed_edges(self) -> Edges[Any]:
        into: dict[Any, list[tuple[Any, float]]] = {node: [] for node in self.edges}
        for node, out in self.edges.items():
            for other, weight in out:
                into[other].append((node, weight))
        return {node: tuple(edges) for node, edges in into.items()}

    @cached_property
    def nodes(self) -> tuple[Any, ...]:
        return tuple(self.edges)

    @cached_property
    def numbers(self) -> dict[Any, int]:
        return {node: number for number, node in enumerate(self.edges)}

    @cached_property
    def forward(self) -> Links:
        return Links.of(self.edges.values(), self.numbers)

    @cached_property
    def backward(self) -> Links:
        return Links.of(self.reversed_edges.values(), self.numbers)


_NETWORKS: WeakValueDictionary[int, Network] = WeakValueDictionary()
"""By the identity of their edges, so that problems which were pickled together share one again."""


def _is_in(node: Any, edges: Edges[Any]) -> bool:
    try:
        return node in edges
    except TypeError:
        return False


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
                yield head, plain(edge.get(weight, 1) if isinstance(edge, _MAPPINGS) else edge)


def _no_edge_has(adjacent: dict[Any, Any], name: Hashable, multi: bool) -> bool:
    """Whether there are edges, and none of them has this attribute or is itself a weight."""
    found = False
    for neighbours in adjacent.values():
        for between in neighbours.values() if isinstance(neighbours, Mapping) else ({} for _ in neighbours):
            for edge in between.values() if multi else (between,):
                if not isinstance(edge, Mapping) or name in edge:
                    return False
                found = True
    return found
