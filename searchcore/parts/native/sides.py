"""The two trees of a bidirectional search, which share one table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.parts.native.history import path_to
from searchcore.parts.native.replay import follow, route_of
from searchcore.parts.native.space import key_range
from searchcore.parts.native.tree import Queue
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import SOLVED

__unchecked__ = True


class Sides(Queue):
    """A layer is a run of nodes. `ahead` and `behind` are the two ends of the step where the sides met."""

    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        ends = States(problem.initial_states())
        count = len(ends)
        ends += problem.goals()
        return ends if 0 < count < len(ends) else (), key_range(problem, keyed=False), count

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        (ends, _, count), (counts, ending, optimal, bound, head, tail) = inputs, report
        if ending != SOLVED:
            return counts, (ending, head, optimal, bound)
        states, actions, weights = follow(problem.successors, ends[ends.index(head[0])], head[1:])
        if tail:
            later, moves, more = follow(problem.predecessors, ends[ends.index(tail[0], count)], tail[1:])
            states += later[-2::-1]
            actions += moves[::-1]
            weights += more[::-1]
        return counts, (SOLVED, route_of(states, actions, weights), optimal, bound)

    def __init__(self, problem: Any, mode: Any, ends: Any, key_range: Any, start_count: int) -> None:
        Queue.__init__(self, problem, mode, ends, key_range, False)
        self.is_back, self.backward, self.met = Vec(0, "u1"), False, False
        self.ahead = self.behind = self.newest = -1
        self.stage()
        for step in range(len(ends)):
            self.backward, known = step >= start_count, self.look_up(step)
            if known < 0:
                self.push(self.like)
            elif self.is_back[known] != self.backward and (not self.met or known < self.ahead):
                self.met, self.ahead = True, known
        self.forwards, self.backwards = (0, self.newest + 1), (self.newest + 1, len(self.parents))
        self.next = 0

    def width(self, backward: bool) -> int:
        first, end = self.backwards if backward else self.forwards
        return end - first

    def turn_to(self, backward: bool) -> None:
        self.backward, (self.next, self.layer_end) = backward, self.backwards if backward else self.forwards
        self.layer_start = len(self.parents)

    def pop(self) -> bool:
        if self.next < self.layer_end:
            self.visit(self.next)
            self.next += 1
            return True
        if self.backward:
            self.backwards = self.layer_start, len(self.parents)
        else:
            self.forwards = self.layer_start, len(self.parents)
        return False

    def children(self, reopening: bool) -> Iterator[tuple[Any, Any]]:
        self.watch.expanded += 1
        if self.backward:
            self.fill_steps(True, False)
        else:
            self.fill_steps(False, False)
        self.stage()
        for step in range(len(self.steps)):
            if self.look_up(step) < 0 or p.unlikely(self.is_back[self.known] != self.backward):
                yield self.steps[step]

    def may_matter(self, known: int, weight: Any, reopening: bool) -> Any:
        return (known < 0) | (self.is_back[max(known, 0)] != self.backward)

    def push(self, state: Any) -> bool:  # type: ignore[override]
        if self.known >= 0:
            return True
        node = self.new_node(state, self.node, self.zero)
        self.is_back.append(self.backward)
        self.newest = self.newest if self.backward else node
        return False

    def meet(self, state: Any) -> None:
        self.met = self.closed = True
        self.ahead, self.behind = (self.known, self.node) if self.backward else (self.node, self.known)

    def step_weight(self) -> Any:
        return max(self.weights.most, self.zero)

    def report(self, outcome: Any) -> Any:
        ending, _, optimal, bound = outcome
        head = self._states_to(self.ahead if ending == SOLVED else self.newest, ending)
        tail = self._states_to(self.behind, ending)
        if ending == SOLVED and tail:  # the side that moved last took the step between the two halves
            if self.backward:
                tail.append(head[len(head) - 1])
            else:
                head.append(tail[len(tail) - 1])
        counts = self.watch.expanded, self.generated, len(self.parents) + self.met  # both hold the meeting
        return counts, ending, optimal, bound, head.as_list(), tail.as_list()

    def _states_to(self, node: int, ending: int) -> Vec[Any]:
        return path_to(node, self.parents, ending == SOLVED, self.like, lambda at: self.states[at])
