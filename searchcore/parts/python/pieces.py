"""Depth-first parts that begin at a position, and can pause and say where they stand."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Any

from searchcore.parts.protocols import SOLVED, STOPPED, Call
from searchcore.parts.python.path import Path
from searchcore.parts.python.position import (
    LARGEST,
    Level,
    Position,
    Retracer,
    Start,
    cost_after,
    may_pause,
    steps_from,
)
from searchcore.parts.python.walk import Walk, Walked


class WalkPiece(Walk):
    """`resumed` has the parent and the steps of each level that it began with."""

    def __init__(self, call: Call, mode: tuple[str, bool, bool], _: Call, start: Start) -> None:
        Walk.__init__(self, call, mode)
        self.expanded, self.generated, self.stored, self.pruned = start.counts
        self.rival, self.over = (start.rival, start.ties), start.over
        self.position: Position = ()
        self.resumed: list[tuple[Any, list[Any]]] = []
        for depth, (level, steps, node) in enumerate(Retracer(self.problem).follow(start.position), 1):
            self.resumed.append((self.parent, steps))
            self.steps, self.taken = iter(steps[level.taken :]), level.taken
            if depth < len(start.position):
                self.blocked[name := self.key(node[0]) if self.key else node[0]] = None
                self.stack.append((self.parent, self.steps, name, 0, self.taken))
                self.parent = node

    def stopped(self) -> bool:
        is_due = self.expanded >= self.call.due
        if Walk.stopped(self):
            return True
        if is_due and may_pause(self.expanded, len(self.stack), 0) and self.over():
            self.position, self.over = self.standing(), bool
        return bool(self.position)

    def standing(self) -> Position:
        """Where the walk stands, before the step being looked at. Empty if successors may be endless."""
        position, size = [], 0
        frames = (*((frame[0], frame[4]) for frame in self.stack[:LARGEST]), (self.parent, self.taken - 1))
        for depth, (node, taken) in enumerate(frames):
            if depth < len(self.resumed) and self.resumed[depth][0] is node:
                steps = self.resumed[depth][1]
            else:
                try:
                    steps = list(islice(steps_from(self.problem, node), LARGEST))
                except Exception:  # the walk may end before it comes to that step
                    return ()
            if (size := size + len(steps)) >= LARGEST:
                return ()
            costs = () if self.counting else [cost_after(node, step[2]) for step in steps]
            position.append(Level([step[1] for step in steps], taken, costs))
        return position

    def report(self, outcome: Any) -> Any:
        self.generated -= bool(self.position)
        walked = Walk.report(self, outcome)
        return walked._replace(stopped=False, position=self.position) if self.position else walked


class PathPiece(Path):
    """A piece of one pass of IDA*."""

    def __init__(self, call: Call, mode: Any, _: Call, start: Start) -> None:
        Path.__init__(self, call)
        self.bound, self.over, self.beyond = start.rival, start.over, inf
        self.is_resuming, self.is_paused, parent = bool(start.position), False, None
        for depth, (level, steps, node) in enumerate(Retracer(self.problem, False).follow(start.position)):
            for action, child, weight in reversed(steps[level.taken :]):
                self.waiting.append(
                    (self._name(child), (child, cost_after(parent, weight), depth, action, parent))
                )
            if depth < len(start.position) - 1:
                self.trail[self._name(node[0])], parent = None, node

    def _name(self, state: Any) -> Any:
        return self.key(state) if self.key else state

    def restart(self) -> Any:
        bound, self.bound = self.bound, None
        return bound

    def children(self) -> Iterator[tuple[Any, Any]]:
        if not self.is_resuming:
            return Path.children(self)
        self.is_resuming, self.elder = False, len(self.waiting)
        return iter(())

    def stopped(self) -> bool:
        if self.expanded < self.call.due:
            return False
        if self.call.stopped(self.expanded):
            return True
        self.is_paused = may_pause(self.expanded, self.depth, len(self.waiting)) and self.over()
        return self.is_paused

    def standing(self) -> Position:
        levels, node = [], self.node
        while node is not None:
            levels.append([node])
            node = node[4]
        levels.reverse()
        for _, node in reversed(self.waiting):
            levels[node[2]].append(node)
        return [
            Level([node[0] for node in nodes], int(nodes is not levels[-1]), [node[1] for node in nodes])
            for nodes in levels
        ]

    def report(self, outcome: Any) -> Any:
        position, beyond = (
            self.standing() if self.is_paused else (),
            None if self.beyond == inf else self.beyond,
        )
        return walked_path(Path.report(self, outcome), position, beyond)


def walked_path(report: Any, position: Position, beyond: Any) -> Walked:
    """What a `Path` reports, as a walk would."""
    counts, (ending, path, _, _) = report
    if ending == SOLVED:
        return Walked(counts[:4], False, 1, path)
    return Walked(counts[:4], ending == STOPPED and not position, 0, None, path, (), position, beyond)
