"""The depth-first walk of the backtracking engines. It makes all of a state's successors at once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.core.problem import hook
from searchcore.core.result import PARTIAL_STATES
from searchcore.parts.native import replay
from searchcore.parts.native.herald import Herald
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.path import Stack
from searchcore.parts.native.primitives import blame, defines
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import Route
from searchcore.parts.python.walk import Walked

__unchecked__ = True


class Walk(Stack):
    """When it looks for one path it is `weighed`, and the path holds its states as `propagate` left them."""

    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        return States(problem.initial_states()), Walk.line(problem, mode, given[0])

    @staticmethod
    def line(problem: Any, mode: Any, run: Any) -> Any:
        return Herald.line(run, partial(_route, problem)) if mode[0] in ("min", "max") else None

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        counts, stopped, found, best, path = report
        if mode[0] in ("count", "each"):
            return Walked(
                counts, stopped, found, None, list(map(problem.propagate, path)) if stopped else None
            )
        route = _route(problem, best) if best else None
        return Walked(counts, stopped, found, route, [state for state, _ in path] or None)

    def __init__(self, problem: Any, mode: Any, starts: Any, line: Any) -> None:
        self.prepare(problem, mode, starts, line)
        for start in starts:
            self.waiting.append((p.settle("state", start), self.cost))
        self.end, self.top = len(self.waiting), p.scratch_mark()
        self.rival: tuple[Any, bool] = None, False

    def prepare(self, problem: Any, mode: Any, states: Any, line: Any) -> None:
        self.goal, self.memo, capped = mode
        self.weighed, self.optimising = self.goal not in ("count", "each"), self.goal in ("min", "max")
        Stack.__init__(self, problem, states, self.weighed)
        self.costs_matter, self.doubts, self.placed = self.optimising or capped, 0, self.like
        if self.weighed:
            self.best, self.deepest = Snapshot(self), Snapshot(self)
        if self.optimising:
            self.herald = Herald(line)
        if self.memo:
            self.dead, self.doubts_before = StateTable(self.key_like), Vec(0)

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
            self.generated, self.placed = self.generated + 1, state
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
                self.pruned, self.doubts = self.pruned + 1, self.doubts + self.costs_matter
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
        if self.optimising:
            self.herald.announce(
                self.cost, None, self.counts(), lambda: self.best.pairs(len(self.best.costs))
            )

    def stopped(self) -> bool:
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

    def counts(self) -> tuple[int, ...]:
        return self.watch.expanded, self.generated, self.stored, self.pruned

    def report(self, outcome: Any) -> Any:
        found, stopped = outcome[1], self.watch.halted()
        if self.weighed:
            best = self.best.pairs(len(self.best.costs))
            return self.counts(), stopped, found, best, self.deepest.pairs(PARTIAL_STATES * stopped)
        path = Vec(self.like)
        for depth in range(min(len(self.levels) + 1, PARTIAL_STATES) * stopped):
            path.append(self.taken(depth)[0])
        return self.counts(), stopped, found, (), path.as_list()


class Snapshot:
    """A path that outlives backtracking. Taking the next one copies only the part that differs."""

    def __init__(self, stack: Stack) -> None:
        self.unpacked = Vec((stack.like, stack.zero))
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
        pairs = self.unpacked
        pairs.clear()
        for depth in range(min(most, self.costs.size)):
            pairs.append((self.states[depth], self.costs[depth]))
        return pairs.as_list()


def _route(problem: Any, pairs: Any) -> Route:
    steps, starts = problem.successors, list(problem.initial_states())
    if propagate := hook(problem, "propagate"):
        starts = list(map(propagate, starts))

        def steps(state: Any) -> Iterator[tuple[Any, Any, Any]]:
            return ((a, propagate(child), weight) for a, child, weight in problem.successors(state))

    return replay.to_goal(problem, replay.replay(steps, starts, pairs))
