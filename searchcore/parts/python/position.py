"""Where a depth-first walk stands, in a form that both back ends can go on from."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

from searchcore.core.costs import plain
from searchcore.core.errors import ProblemError
from searchcore.core.problem import Problem
from searchcore.parts.python.space import Node

Step = tuple[Any, Any, Any]


class Level(NamedTuple):
    """The starts, or the successors of a state on the path, before `propagate`; and how many were taken.

    A position is a list of these from the root down. The path runs through the last taken at each level.
    """

    children: Sequence[Any]
    taken: int


def steps_from(problem: Problem[Any, Any], node: Node | None) -> Iterator[Step]:
    """The steps out of a node; with no node, those to the start states."""
    if node is None:
        return ((None, start, 0) for start in problem.initial_states())
    return (step for step in problem.successors(node[0]) if step[2] != inf)


class Stage(NamedTuple):
    """A level with its steps, in the order of its children, and the node that the last one taken leads to."""

    level: Level
    steps: list[Step]
    node: Any


class Retracer:
    """Finds the actions and costs along positions. What one shares with the last is not worked out again."""

    def __init__(self, problem: Problem[Any, Any]) -> None:
        self._problem = problem
        self._stages: list[Stage] = []

    def follow(self, position: Sequence[Level]) -> list[Stage]:
        stages, depth = self._stages, 0
        while depth < min(len(stages), len(position)) and stages[depth].level == position[depth]:
            depth += 1
        del stages[depth:]
        for level in position[depth:]:
            parent = stages[-1].node if stages else None
            steps, node = self._ordered(parent, level.children), None
            if level.taken:
                action, child, weight = steps[level.taken - 1]
                cost = parent[1] + plain(weight) if parent else 0
                node = self._problem.propagate(child), cost, len(stages), action, parent
            stages.append(Stage(level, steps, node))
        return stages

    def _ordered(self, parent: Node | None, children: Sequence[Any]) -> list[Step]:
        steps: defaultdict[Any, deque[Step]] = defaultdict(deque)
        for step in steps_from(self._problem, parent):
            steps[step[1]].append(step)
        try:
            return [steps[child].popleft() for child in children]
        except IndexError:
            raise ProblemError("two calls of successors gave different states; make it pure") from None
