"""The distance to every reachable state: Dijkstra's algorithm with no goal."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import ItemsView, Iterator, Mapping, Sequence, ValuesView
from heapq import heappop, heappush
from math import inf
from typing import Any, Generic

import attrs

from searchcore.core.errors import SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Event, Observer, Result, Status
from searchcore.engines import paths
from searchcore.engines.paths import Node, checked_weight
from searchcore.runtime.dispatch import Engine
from searchcore.runtime.run import Run


def explore(
    problem: Problem[S, A],
    max_cost: float | None = None,
    *,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Distances[S, A]:
    """The least cost of reaching each state, up to `max_cost`. It ignores `is_goal` and the heuristic.

    A limit raises `SearchStopped`, whose `result.solution` is the mapping for the states settled so far.
    """
    return _ENGINE(problem, backend, limits, observer, paths.cost_cap(max_cost))


def decoded(problem: Problem[S, A], states: tuple[S, ...], actions: tuple[A, ...]) -> Any:
    """The `solution` of a path to a goal."""
    if whole := hook(problem, "path_solution"):
        return whole(actions)
    return problem.solution(states[-1]) if callable(problem.solution) else states[-1]


class Distances(Mapping[S, Any], Generic[S, A]):
    """A read-only mapping from state to distance, nearest first. States with equal keys share an entry."""

    def __init__(self, run: Run, counts: Sequence[int]) -> None:
        self._problem = run.problem
        self._summary = run.result(Status.SOLVED, counts)
        self.stats, self.backend, self.reason = self._summary.stats, run.backend, run.reason

    def path_to(self, state: S) -> Result[S, A]:
        """A cheapest path to a state, as an engine would give it; `KeyError` if it was not reached."""
        cost, states, actions = self._path(state)
        solution = decoded(self._problem, states, actions) if self._problem.is_goal(states[-1]) else None
        return attrs.evolve(
            self._summary,
            value=cost,
            states=states,
            actions=actions,
            solution=solution,
            optimal=True,
            bound=cost,
        )

    def farthest(self) -> tuple[S, Any]:
        """A state at the greatest distance, and that distance."""
        if not self:
            raise ValueError("no state was reached")
        return self._last()

    def values(self) -> ValuesView[Any]:
        return _Values(self)

    def items(self) -> ItemsView[S, Any]:
        return _Items(self)

    def __repr__(self) -> str:
        return f"<distances to {len(self):,} states>"

    @abstractmethod
    def _path(self, state: S) -> paths.Path: ...

    @abstractmethod
    def _last(self) -> tuple[S, Any]: ...

    @abstractmethod
    def _costs(self) -> Iterator[Any]:
        """The distances in the order of iteration, without a look-up for each."""


class _Values(ValuesView[Any]):
    _mapping: Distances[Any, Any]

    def __iter__(self) -> Iterator[Any]:
        return self._mapping._costs()


class _Items(ItemsView[Any, Any]):
    _mapping: Distances[Any, Any]

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return zip(self._mapping, self._mapping._costs(), strict=True)


def finished(run: Run, counts: Sequence[int], distances: Distances[S, A], stopped: bool) -> Distances[S, A]:
    """The answer on either back end."""
    if stopped:
        raise SearchStopped(attrs.evolve(run.result(run.stop_status, counts), solution=distances))
    return distances


class Settled(Distances[S, A]):
    """The Python back end's mapping: the settled nodes, by key."""

    def __init__(self, run: Run, counts: Sequence[int], nodes: dict[Any, Node]) -> None:
        super().__init__(run, counts)
        self._nodes, self._key = nodes, hook(run.problem, "key")

    def __getitem__(self, state: S) -> Any:
        return self._node(state)[1]

    def __iter__(self) -> Iterator[S]:
        return (node[0] for node in self._nodes.values())

    def __len__(self) -> int:
        return len(self._nodes)

    def _node(self, state: S) -> Node:
        node = self._nodes.get(self._key(state) if self._key else state)
        if node is None:
            raise KeyError(state)
        return node

    def _path(self, state: S) -> paths.Path:
        return paths.path_to(self._node(state))

    def _last(self) -> tuple[S, Any]:
        return next(reversed(self._nodes.values()))[:2]

    def _costs(self) -> Iterator[Any]:
        return (node[1] for node in self._nodes.values())


def _search(problem: Problem[Any, Any], run: Run, cap: Any) -> Distances[Any, Any]:
    successors, key, observe = problem.successors, hook(problem, "key"), run.observer
    best: dict[Any, Node] = {}
    settled: dict[Any, Node] = {}
    frontier: list[tuple[Any, int, Any, Node]] = []
    generated = pruned = age = depth = 0

    # The start states enter as the steps out of a node that is not there.
    node: Any = None
    state, cost = None, 0
    steps: Any = [(None, start, 0) for start in problem.initial_states()]
    while True:
        for action, child, weight in steps:
            generated += 1
            if type(weight) is not int or weight < 0:
                weight = checked_weight(weight, state)
            total = cost + weight
            name = key(child) if key else child
            if total == inf or (name in best and best[name][1] <= total):
                continue
            if total > cap:
                pruned += 1
                continue
            best[name] = new = (child, total, depth, action, node)
            age -= 1
            heappush(frontier, (total, age, name, new))
            if observe:
                observe(Event("generate", child, depth))

        while frontier and best[frontier[0][2]] is not frontier[0][3]:
            heappop(frontier)
        if not frontier or (len(settled) >= run.due and run.stopped(len(settled))):
            counts, stopped = (len(settled), generated, len(best), pruned), bool(frontier)
            paths.discard(best, frontier)
            return finished(run, counts, Settled(run, counts, settled), stopped)
        _, _, name, node = heappop(frontier)
        settled[name] = state, cost, depth, _, _ = node
        if observe:
            observe(Event("expand", state, depth))
        steps, depth = successors(state), depth + 1


_ENGINE = Engine(_search, "survey.explore", raising=True)
