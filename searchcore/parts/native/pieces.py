"""Depth-first parts that begin at a position, and can pause and say where they stand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.path import Path, Stack
from searchcore.parts.native.position import amount_at, flattened, is_over, unflattened
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.walk import Walk
from searchcore.parts.protocols import SOLVED
from searchcore.parts.python.pieces import walked_path

__unchecked__ = True


class WalkPiece(Walk):
    """It goes down the path of its position as a walk would, but takes the children from the position.

    It is on that path while `generated` is `cue`. A bound that has become tighter may prune it on the way.
    """

    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        run, start = given
        states, *rest = flattened(problem, start)
        line = Walk.line(problem, mode, run)
        return (
            states,
            line,
            *rest,
            start.rival is not None,
            start.ties,
            *start.counts,
            start.counts[0] + start.patience,
        )

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        walked, goals, standing = report
        return Walk.finish(problem, mode, inputs, walked)._replace(
            goals=goals, position=unflattened(*standing)
        )

    def __init__(
        self, problem: Any, mode: Any, states: Any, line: Any, places: Any, costs: Any, over: Any, *rest: Any
    ) -> None:
        self.prepare(problem, mode, states, line)
        self.given, self.places, self.costs, self.over = Vec(self.like), places, costs, over
        has_rival, ties, self.watch.expanded, self.generated, self.stored, self.pruned, self.patience = rest
        self.rival = amount_at(costs, len(states), self.zero) if has_rival else None, ties
        self.keeps, self.kept, self.as_placed = self.goal == "each", Rows(self.like), Vec(self.like)
        for state in states:
            self.given.append(p.settle("state", state))
        self.cue, self.is_paused, self.top = self.generated + 1, False, p.scratch_mark()
        self._take_level()

    def _take_level(self) -> None:
        at = 2 * len(self.levels)
        for i in range(self.end, self.places[at + 1]):
            self.waiting.append(
                (self.given[i], amount_at(self.costs, i, self.zero) if self.weighed else None)
            )
        self.first, self.end = self.places[at], self.places[at + 1]
        if at + 2 < len(self.places):
            self.first -= 1
        else:
            self.cue = -1

    def accept(self) -> None:
        Walk.accept(self)
        if self.keeps:
            self.kept.append(self.state)

    def stopped(self) -> bool:
        if p.unlikely(self.generated == self.cue):
            return False
        is_due = self.watch.is_due()
        if not (self.keeps and len(self.kept) and self.watch.expanded >= self.patience):
            if Walk.stopped(self):
                return True
            if (
                self.keeps
                or not p.unlikely(is_due)
                or not is_over(self.over, self.watch, len(self.levels), self.end)
            ):
                return False
        if self.weighed:
            self.waiting[self.first - 1] = self.placed, self.cost
        self.first, self.generated, self.is_paused = self.first - 1, self.generated - 1, True
        return True

    def expand(self) -> None:
        if self.weighed:
            self.as_placed.size = len(self.levels)
            self.as_placed.append(self.placed)
        if p.unlikely(self.generated == self.cue):
            self.levels.append((self.first, self.end, self.top))
            self.generated, self.top = self.generated - 1, p.scratch_mark()
            self._take_level()
        else:
            Walk.expand(self)

    def report(self, outcome: Any) -> Any:
        walked, goals = Walk.report(self, outcome), Vec(self.like)
        if self.keeps:
            for i in range(len(self.kept)):
                goals.append(self.kept[i])
        if self.weighed:
            for depth in range(len(self.levels) * self.is_paused):
                self.waiting[self.levels[depth][0] - 1] = self.as_placed[depth], self.taken(depth)[1]
        self.levels.append((self.first, self.end, self.top))
        goes_on = self.is_paused or (self.keeps and outcome[0] == SOLVED)
        return walked, goals.as_list(), _standing(self, goes_on, self.weighed)


class PathPiece(Path):
    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        start = given[-1]
        return States(problem.initial_states()), *flattened(problem, start), bool(start.position)

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        path, standing, beyond = report
        return walked_path(Path.finish(problem, mode, inputs, path), unflattened(*standing), beyond)

    def __init__(
        self,
        problem: Any,
        mode: Any,
        starts: Any,
        states: Any,
        places: Any,
        costs: Any,
        over: Any,
        resuming: bool,
    ) -> None:
        Path.__init__(self, problem, mode, starts)
        self.bound, self.beyond = amount_at(costs, len(states), self.beyond), self.endless
        self.over, self.is_resuming, self.has_begun, self.is_paused = over, resuming, False, False
        for i in range(len(states) * resuming):
            self.waiting.append((p.settle("state", states[i]), amount_at(costs, i, self.zero)))
        above = (len(places) >> 1) - 1
        for depth in range(above):
            self.trail.push(self.key(self.waiting[places[2 * depth] - 1][0]))
            self.levels.append((places[2 * depth], places[2 * depth + 1], p.scratch_mark()))
        self.first = places[2 * above]
        self.generated = (self.first - len(states)) * resuming  # `pop` will count them again

    def restart(self) -> Any:
        has_begun, self.has_begun = self.has_begun, True
        return None if has_begun else self.bound

    def children(self) -> Iterator[tuple[Any, Any]]:
        if p.unlikely(self.is_resuming):
            self.is_resuming = False
        else:
            yield from Path.children(self)

    def stopped(self) -> bool:
        if not p.unlikely(self.watch.is_due()):
            return False
        if self.watch.stopped():
            return True
        self.is_paused = is_over(self.over, self.watch, len(self.levels), self.end)
        return self.is_paused

    def report(self, outcome: Any) -> Any:
        path = Path.report(self, outcome)
        if self.is_paused:
            self.levels[len(self.levels) - 1] = self.first - 1, self.end, self.top
        return (
            path,
            _standing(self, self.is_paused, True),
            None if self.beyond == self.endless else self.beyond,
        )


def _standing(stack: Stack, goes_on: bool, weighed: bool) -> tuple[Any, Any, Any]:
    """The arguments of `unflattened`, where `levels` includes the deepest."""
    states, places, costs = Vec(stack.like), Vec(0), Vec(stack.zero)
    if goes_on:
        for i in range(stack.end):
            states.append(stack.waiting[i][0])
            if weighed:
                costs.append(stack.waiting[i][1])
        for first, end, _ in stack.levels:
            places.append(first)
            places.append(end)
    return states.as_list(), places.as_list(), costs.as_list()
