"""The path of an iterative-deepening search, and the children that wait along it."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from searchcore.core.costs import checked_weight
from searchcore.parts.protocols import STOPPED, Call
from searchcore.parts.python.space import Node, Space, discard

_NOWHERE = object()


class Path(Space):
    """`state` and `cost` are its end's. `trail` has its keys, and `waiting` is a stack of `(key, node)`."""

    def __init__(self, call: Call, mode: Any = None) -> None:
        Space.__init__(self, call)
        self.trail: dict[Any, None] = {}
        self.waiting: list[tuple[Any, Node]] = []
        self.node: Any = None
        self.state: Any = None
        self.cost: Any = 0
        self.beyond: Any = 0
        self.came_from = self.name = self.action = _NOWHERE
        self.depth = self.iterations = self.elder = 0

    def restart(self) -> Any:
        """Begin a pass. Gives the least priority that the last one cut off: 0 at first, `None` for none."""
        bound, self.beyond = self.beyond, inf
        self.node, self.cost, self.depth, self.came_from = None, 0, 0, _NOWHERE
        return None if bound == inf else bound

    def children(self) -> Iterator[tuple[Any, Any]]:
        """Expand the end, or at first give the starts: `(state, cost)`, less any step straight back."""
        cost, key, came_from, generated = self.cost, self.key, self.came_from, 0
        self.elder = len(self.waiting)
        if self.node is None:
            self.iterations += 1
            steps = self.starts()
        else:
            self.expanded += 1
            steps = self.successors(self.state)
        for self.action, child, weight in steps:
            if type(weight) is not int or weight < 0:
                weight = checked_weight(weight, self.state)
                if weight == inf:
                    continue
            self.name = name = key(child) if key else child
            if name != came_from:
                generated += 1
                yield child, cost + weight
        self.generated += generated

    def push(self, state: Any, cost: Any) -> None:
        """Have the child just given wait its turn, after its elder siblings."""
        self.waiting.append((self.name, (state, cost, self.depth, self.action, self.node)))

    def cut_off(self, state: Any, priority: Any) -> None:
        """Leave the child just given to a later pass."""
        self.pruned += 1
        if priority < self.beyond:
            self.beyond = priority

    def pop(self) -> bool:
        """Move the end to the next child that repeats no state, backing up as needed. False if none."""
        waiting, trail = self.waiting, self.trail
        if len(waiting) > self.elder + 1:
            waiting[self.elder :] = waiting[self.elder :][::-1]
        while waiting:
            name, node = waiting.pop()
            depth = node[2]
            while len(trail) > depth:
                trail.popitem()
            if name not in trail:
                self.came_from = next(reversed(trail)) if depth else name
                trail[name] = None
                self.node, self.state, self.cost, self.depth = node, node[0], node[1], depth + 1
                if depth >= self.stored:
                    self.stored = depth + 1
                return True
        return False

    def length(self) -> int:
        """The number of states on the path."""
        return self.depth

    def counts(self) -> tuple[int, ...]:
        return self.expanded, self.generated, self.stored, self.pruned, 0, self.iterations

    def report(self, outcome: Any) -> Any:
        report = Space.report(self, outcome._replace(node=self.node))
        if outcome.ending == STOPPED:
            discard(self.trail, self.waiting)
        return report
