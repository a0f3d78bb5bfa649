"""Where a depth-first walk stands, in a form that both back ends can go on from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

from searchcore.core.costs import plain
from searchcore.core.errors import ProblemError
from searchcore.core.problem import Problem
from searchcore.parts.python.space import Node

Step = tuple[Any, Any, Any]

LARGEST = 100_000
"""A walk does not pause while more states than this wait along its path."""

_SHALLOW = 256


class Level(NamedTuple):
    """Starts, or successors of a state on the path, before `propagate`; and how many of them were taken.

    A position is a list of these from the root down. The path runs through the last taken at each level. A
    walk that weighs its paths gives the cost of the path to each child as well.
    """

    children: Sequence[Any]
    taken: int
    costs: Sequence[Any] = ()

    def cut(self, first: int, end: int | None, taken: int) -> Level:
        return Level(self.children[first:end], taken, self.costs[first:end])


Position = Sequence[Level]


class Start(NamedTuple):
    """Where a piece of a walk begins: at a `position`, or at the starts; with `counts` of work behind it.

    It pauses at the first look at the limits that finds it `over`. Once it holds a goal, a native walk for
    "each" also pauses after `patience` more expansions. An answer must beat the cost `rival`, or equal it
    if it wins `ties`. For IDA*, `rival` is the bound of the pass.
    """

    position: Position = ()
    counts: Sequence[int] = (0, 0, 0, 0)
    patience: int = 2**62
    over: Callable[[], bool] = bool
    rival: Any = None
    ties: bool = False


def may_pause(expanded: int, depth: int, waiting: int) -> bool:
    """Whether a piece has done enough to be worth the cost of its position, which grows with the depth."""
    return expanded > max(0, 4 * (depth - _SHALLOW)) and waiting < LARGEST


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

    def __init__(self, problem: Problem[Any, Any], propagating: bool = True) -> None:
        self._problem, self._propagating = problem, propagating
        self._stages: list[Stage] = []

    def follow(self, position: Position) -> list[Stage]:
        stages, depth = self._stages, 0
        while depth < min(len(stages), len(position)) and stages[depth].level == position[depth]:
            depth += 1
        del stages[depth:]
        for level in position[depth:]:
            parent = stages[-1].node if stages else None
            steps, node = self._ordered(parent, level), None
            if level.taken:
                action, child, weight = steps[level.taken - 1]
                child = self._problem.propagate(child) if self._propagating else child
                node = child, cost_after(parent, weight), len(stages), action, parent
            stages.append(Stage(level, steps, node))
        return stages

    def _ordered(self, parent: Node | None, level: Level) -> list[Step]:
        """Of several steps to one child, the costs tell which are meant."""
        steps: defaultdict[Any, list[Step]] = defaultdict(list)
        for step in steps_from(self._problem, parent):
            steps[step[1]].append(step)
        found = []
        for place, child in enumerate(level.children):
            if not (ways := steps[child]):
                raise ProblemError("two calls of successors gave different states; make it pure")
            misses = (
                [abs(cost_after(parent, way[2]) - level.costs[place]) for way in ways] if level.costs else [0]
            )
            found.append(ways.pop(misses.index(min(misses))))
        return found


def cost_after(parent: Node | None, weight: Any) -> Any:
    return parent[1] + plain(weight) if parent else 0
