"""A bounded part of a problem's state space, as a graph whose states are numbered in the order met."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from heapq import heappop, heappush
from math import inf
from typing import Any, NamedTuple

import attrs

from searchcore.core.problem import hook
from searchcore.lab.check.calls import MOST_STEPS, Calls, Mistake
from searchcore.lab.check.inspection import Inspection
from searchcore.lab.check.report import Coverage
from searchcore.lab.check.snapshot import snapshot
from searchcore.lab.contender import Contender
from searchcore.lab.text import brief

_STEPS_A_STATE = 25


class Edge(NamedTuple):
    action: Any
    target: int
    weight: Any


class _Propagated:
    def __repr__(self) -> str:
        return "(propagate)"


@attrs.define
class Node:
    """`edges` is `None` until the state is expanded. `forced` is its propagated state; `None` if dead."""

    state: Any
    parent: int | None
    action: Any
    forced: int | None
    goal: bool = False
    estimate: Any = None
    edges: list[Edge] | None = None
    visited: bool = False
    shielded: bool = False
    """The engine propagates, and so never expands this state: a method may fail on it."""


class Space(Inspection):
    """The graph, and the findings so far."""

    def __init__(self, problem: Any, engine: Contender, max_states: int, seconds: float) -> None:
        super().__init__(problem, engine, max_states, seconds)
        self._propagates = engine.name in ("backtrack", "count_solutions")
        self.calls = Calls(problem, self.note)
        self.nodes: list[Node] = []
        self.visited = self.steps = 0
        self._numbers: dict[Hashable, int] = {}
        self._at: int | None = None

    @contextmanager
    def looking_at(self, at: int | None) -> Iterator[None]:
        """Turn a `Mistake` in the block into a finding about state `at`."""
        outer, self._at = self._at, at
        try:
            yield
        except Mistake as mistake:
            if mistake.args[0] != "error" or at is None or not self.nodes[at].shielded:
                self.note(*mistake.args)
        finally:
            self._at = outer

    def show(self, at: int) -> str:
        return brief(self.nodes[at].state)

    def in_time(self, numbers: Iterable[int]) -> Iterator[int]:
        for at in numbers:
            if self.is_late():
                return
            yield at

    def explore(self) -> None:
        """Half of the states are those nearest the start, for short examples; dives then look for goals."""
        with self.looking_at(None):
            for start in self.calls.states("initial_states"):
                self._add(start, None, None)
        starts, max_states = range(len(self.nodes)), self.max_states
        self._sweep(max_states // 2)
        if hook(self.problem, "propagate"):
            self._dive(starts, max_states * 3 // 4, propagating=True)
        self._dive(starts, max_states, propagating=False)
        self._sweep(max_states)

    def _has_room(self, limit: int) -> bool:
        if "mutated" in self.findings or self.is_late():
            return False
        return self.visited < max(limit, 1) and self.steps <= limit * _STEPS_A_STATE

    def _sweep(self, limit: int) -> None:
        at = 0
        while at < len(self.nodes) and self._has_room(limit):
            self._visit(at)
            at += 1

    def _dive(self, starts: Iterable[int], limit: int, propagating: bool) -> None:
        """Greedily by the heuristic, and depth first among equals."""
        frontier, seen = [(0, 0, at) for at in starts], set(starts)
        while frontier and self._has_room(limit):
            node = self._visit(heappop(frontier)[2])
            targets = [edge.target for edge in node.edges or ()]
            if propagating and (node.forced is None or self.nodes[node.forced] is not node):
                targets = [] if node.forced is None else [node.forced]
            age = -len(seen)
            for target in targets:
                if target not in seen:
                    seen.add(target)
                    heappush(frontier, (self.nodes[target].estimate or 0, age, target))

    def _visit(self, at: int) -> Node:
        node = self.nodes[at]
        if node.visited:
            return node
        node.visited = True
        self.visited += 1
        with self.looking_at(at):
            if hook(self.problem, "propagate"):
                forced = self.calls.value("propagate", node.state)
                node.forced = None if forced is None else self._add(forced, at, _Propagated())
        if self._propagates and node.forced != at:
            node.shielded = True
        if node.shielded:
            node.edges = []  # if `successors` fails here, there is nothing more to explore
        with self.looking_at(at):
            if node.goal:
                if hook(self.problem, "solution"):
                    self.calls.value("solution", node.state)
                return node
            steps = self.calls.steps("successors", node.state)
            self.steps += len(steps)
            node.edges = None
            if len(steps) < MOST_STEPS:
                node.edges = [Edge(a, self._add(s, at, a), w) for a, s, w in steps if w != inf]
        return node

    def _add(self, state: Any, parent: int | None, action: Any) -> int:
        name, complaint = state, None
        try:
            hash(state)
        except TypeError as error:
            name, complaint = snapshot(state), f"{brief(state)} cannot be a state ({error})"
        if name in self._numbers:
            return self._numbers[name]
        at = self._numbers[name] = len(self.nodes)
        node = Node(state, parent, action, at)
        node.shielded = parent is not None and self.nodes[parent].shielded
        self.nodes.append(node)
        with self.looking_at(at):
            if complaint:
                self.note("unhashable", f"{complaint}; use tuples, frozensets or a frozen class")
            node.goal = bool(self.calls.value("is_goal", state))
            node.edges = [] if node.goal else None
            if hook(self.problem, "heuristic"):
                node.estimate = self.calls.number("heuristic", state)
        return at

    def _example(self, at: int | None) -> tuple[Any, tuple[Any, ...] | None]:
        if (at := self._at if at is None else at) is None:
            return None, None
        actions, node = [], self.nodes[at]
        while node.parent is not None:
            actions.append(node.action)
            node = self.nodes[node.parent]
        return self.nodes[at].state, tuple(actions[::-1])

    def _coverage(self) -> Coverage:
        return Coverage(
            len(self.nodes), self.steps, len(self.where(lambda node: node.goal)), self.is_complete()
        )

    def is_complete(self) -> bool:
        return bool(self.nodes) and not self.where(lambda node: node.edges is None)

    def edges(self) -> Iterator[tuple[int, Edge]]:
        return ((at, edge) for at, node in enumerate(self.nodes) for edge in node.edges or ())

    def where(self, test: Callable[[Node], object]) -> list[int]:
        return [at for at, node in enumerate(self.nodes) if test(node)]
