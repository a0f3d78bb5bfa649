"""The depth-first walk of the backtracking engines. It makes all of a state's successors at once."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.core.problem import hook
from searchcore.core.result import PARTIAL_STATES
from searchcore.parts.native import replay
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.path import Stack
from searchcore.parts.native.primitives import blame, defines
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import EXHAUSTED
from searchcore.parts.python.position import Level
from searchcore.parts.python.walk import Walked

__unchecked__ = True


class Walk(Stack):
    """When it looks for one path it is `weighed`, and the path holds its states as `propagate` left them."""

    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        """`states` holds the path and then the children. `places` has `first` and `end` for each level."""
        above, starts, position, counts, patience = given[0]
        position = position or [Level(list(problem.initial_states() if starts is None else starts), 0)]
        states = States([*above, *(problem.propagate(level[taken - 1]) for level, taken in position[:-1])])
        depth, places = len(states), array("q", [0, 0] * len(above))
        for children, taken in position:
            places.extend((len(states) - depth + taken, len(states) - depth + len(children)))
            states += children
        return states, places, *counts, counts[0] + patience

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        counts, stopped, found, kept, rest, places = report
        if mode[0] in ("count", "each"):
            if stopped:
                above = inputs[0][: len(inputs[1]) // 2 - 1] if mode[0] == "count" else ()
                return Walked(counts, True, found, None, [*above, *map(problem.propagate, rest)], kept)
            levels = zip([0, *places[1::2]], places[::2], places[1::2], strict=False)
            position = [Level(rest[start:end], first - start) for start, first, end in levels]
            return Walked(counts, False, found, None, None, kept, position)
        steps, starts = problem.successors, inputs[0]
        if propagate := hook(problem, "propagate"):
            starts = list(map(propagate, starts))

            def steps(state: Any) -> Iterator[tuple[Any, Any, Any]]:
                return ((a, propagate(child), weight) for a, child, weight in problem.successors(state))

        route = replay.to_goal(problem, replay.replay(steps, starts, kept)) if kept else None
        return Walked(counts, stopped, found, route, [state for state, _ in rest] or None)

    def __init__(self, problem: Any, mode: Any, states: Any, places: Any, *work: int) -> None:
        self.goal, self.memo = mode
        self.weighed, self.keeps = self.goal not in ("count", "each"), self.goal == "each"
        Stack.__init__(self, problem, states, self.weighed)
        self.watch.expanded, self.generated, self.stored, self.pruned, self.patience = work
        self.above, self.doubts = (len(places) >> 1) - 1, 0
        if self.weighed:
            self.best, self.deepest = Snapshot(self), Snapshot(self)
        if self.keeps:
            self.kept = Rows(self.like)
        if self.memo:
            self.dead, self.doubts_before = StateTable(self.key_like), Vec(0)
        for i, given in enumerate(states):
            if not self.weighed and i < self.above:
                self.trail.push(self.key(p.settle("state", given)))
            else:
                self.waiting.append((p.settle("state", given), self.cost))
        for depth in range(self.above + 1):
            self.levels.append((places[2 * depth], places[2 * depth + 1], p.scratch_mark()))
        self.first, self.end, self.top = self.levels.pop()

    def nodes(self) -> Iterator[tuple[Any, Any]]:
        while True:
            if self.first == self.end:
                if not self.levels:
                    return
                self._leave()
                continue
            p.scratch_rewind(self.top)
            state, self.cost = self.waiting[self.first]
            self.first += 1
            self.generated += 1
            if defines(self.problem, "propagate"):
                blame("propagate", state)
                forced = self.problem.propagate(state)
                if forced is None:
                    self.pruned += 1
                    continue
                state = p.settle("state", forced)
            key = self.key(state)
            if self.memo and self.dead.look_up(key) >= 0:
                self.pruned += 1
            elif not self.trail.push(key):
                self.pruned, self.doubts = self.pruned + 1, self.doubts + (self.goal != "first")
            else:
                self.state = state
                if self.weighed and defines(self.problem, "propagate"):
                    self.waiting[self.first - 1] = state, self.cost
                yield state, self.cost

    def _leave(self) -> None:
        if self.memo and self.doubts == self.doubts_before.pop():
            self.dead.make_room()
            self.dead.look_up(self.trail[len(self.trail) - 1])
            self.dead.add(0)
        self.back_up()
        if self.weighed:
            self.best.undo(len(self.levels))
            self.deepest.undo(len(self.levels))

    def prune(self, state: Any) -> None:
        self.trail.pop()
        self.pruned, self.doubts = self.pruned + 1, self.doubts + 1

    def accept(self) -> None:
        self.trail.pop()
        self.doubts += 1
        if self.weighed:
            self.best.take(self)
        elif self.keeps:
            self.kept.append(self.state)

    def stopped(self) -> bool:
        if self.keeps and len(self.kept) and self.watch.expanded >= self.patience:
            self.first, self.generated = self.first - 1, self.generated - 1  # a pause, before this node
            return True
        if self.weighed and p.unlikely(len(self.deepest.costs) <= len(self.levels) < PARTIAL_STATES):
            self.deepest.take(self)
        return self.watch.stopped() or (self.memo and not self.dead.make_room(self.watch))

    def expand(self) -> None:
        self.watch.expanded += 1
        self.stored = max(self.stored, len(self.trail) + (len(self.dead) if self.memo else 0))
        if self.memo:
            self.doubts_before.append(self.doubts)
        self.levels.append((self.first, self.end, self.top))
        self.first = self.waiting.size = self.end
        for child, weight in self.steps_from(self.state):
            self.waiting.append((child, self.add(self.cost, weight) if self.weighed else None))
        self.end, self.top = len(self.waiting), p.scratch_mark()

    def hope(self, state: Any, cost: Any) -> Any:
        if self.goal == "min":
            return p.exact("estimate", self.add(cost, self.heuristic(state)))
        if not defines(self.problem, "upper_bound"):
            return inf
        blame("upper_bound", state)
        bound = p.amount("upper bound", self.problem.upper_bound(state))
        if bound != bound:
            p.fault("the upper bound is NaN")
        return p.exact("upper bound", self.add(cost, bound))

    def report(self, outcome: Any) -> Any:
        """`rest` is the path in a stop. In a pause it is the children, which `places` divides into levels."""
        (ending, found), stopped = outcome, self.watch.halted()
        counts = self.watch.expanded, self.generated, self.stored, self.pruned
        if self.weighed:
            best = self.best.pairs(len(self.best.costs))
            return counts, stopped, found, best, self.deepest.pairs(PARTIAL_STATES * stopped), ()
        goals, rest, places = Vec(self.like), Vec(self.like), Vec(0)
        if stopped:
            for depth in range(0 if self.keeps else self.above, min(len(self.levels) + 1, PARTIAL_STATES)):
                rest.append(self.taken(depth)[0])
        if self.keeps:
            for i in range(found):
                goals.append(self.kept[i])
            if ending != EXHAUSTED and not stopped:
                self.levels.append((self.first, self.end, self.top))
                for i in range(self.end):
                    rest.append(self.waiting[i][0])
                for first, end, _ in self.levels:
                    places.append(first)
                    places.append(end)
        return counts, stopped, found, goals.as_list(), rest.as_list(), places.as_list()


class Snapshot:
    """A path that outlives backtracking. Taking the next one copies only the part that differs."""

    def __init__(self, stack: Stack) -> None:
        self.pair = stack.like, stack.zero
        self.states, self.costs, self.shared = Rows(stack.like), Vec(stack.zero), 0

    def undo(self, depth: int) -> None:
        self.shared = min(self.shared, depth)

    def take(self, stack: Stack) -> None:
        self.states.size = self.costs.size = self.shared
        self.shared = len(stack.levels)
        for depth in range(self.costs.size, self.shared + 1):
            state, cost = stack.taken(depth)
            self.states.append(state)
            self.costs.append(cost)

    def pairs(self, most: int) -> Any:
        pairs = Vec(self.pair)
        for depth in range(min(most, self.costs.size)):
            pairs.append((self.states[depth], self.costs[depth]))
        return pairs.as_list()
