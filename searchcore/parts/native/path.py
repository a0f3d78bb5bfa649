"""The path of a depth-first search. Its states stay unpacked, in scratch memory."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.core.result import PARTIAL_STATES
from searchcore.parts.native.primitives import blame, blame_in_registers
from searchcore.parts.native.space import Space
from searchcore.parts.native.trail import Trail
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import SOLVED

__unchecked__ = True


class Stack(Space):
    """The current path, and in `waiting` the `(state, cost)` of the children of each state on it.

    A level is `(the next child, the end of its children, the scratch memory in use)`. The deepest is held
    in `first`, `end` and `top`, and the others in `levels`.
    """

    def __init__(self, problem: Any, starts: Any, weighed: bool) -> None:
        Space.__init__(self, problem, starts)
        self.state, self.cost = self.like, self.zero if weighed else None
        self.waiting = Vec((self.like, self.cost))
        self.levels = Vec((0, 0, p.scratch_mark()))
        self.trail = Trail(self.key_like)
        self.first = self.end = self.stored = 0
        self.top = p.scratch_mark()

    def taken(self, depth: int) -> Any:
        """The child that the path takes at a depth, the last one taken included."""
        return self.waiting[(self.levels[depth][0] if depth < len(self.levels) else self.first) - 1]

    def back_up(self) -> None:
        self.first, self.end, self.top = self.levels.pop()
        self.trail.pop()


class Path(Stack):
    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        return (States(problem.initial_states()),)

    def __init__(self, problem: Any, mode: Any, starts: Any) -> None:
        blame_in_registers()
        Stack.__init__(self, problem, starts, True)
        self.starts, self.spare, self.mark = starts, Vec((self.like, self.zero)), p.scratch_mark()
        self.beyond, self.iterations = p.amount("priority", 0), 0
        self.endless = inf if p.kind(self.beyond) == "float" else 2**63 - 1

    def restart(self) -> Any:
        bound, self.beyond, self.end = self.beyond, self.endless, 0
        p.scratch_rewind(self.mark)
        return None if bound == self.endless else bound

    def children(self) -> Iterator[tuple[Any, Any]]:
        self.first = self.waiting.size = self.end
        if p.unlikely(not self.levels):
            self.iterations += 1
            for start in self.starts:
                yield p.settle("state", start), self.zero
            return
        self.watch.expanded += 1
        came_from = self.trail[max(len(self.trail) - 2, 0)]
        for child, weight in self._steps_from_one_place(self.state):
            if self.key(child) != came_from:
                yield child, self.add(self.cost, weight)

    def _steps_from_one_place(self, state: Any) -> Iterator[tuple[Any, Any]]:
        """The steps, by way of `spare` if the loop over them would be written out twice."""
        if p.yield_count(self.steps_from(state)) <= 1:
            for step in self.steps_from(state):
                yield step
                blame("successors", state)
        else:
            self.spare.clear()
            for step in self.steps_from(state):
                self.spare.append(step)
            yield from self.spare

    def push(self, state: Any, cost: Any) -> None:
        self.waiting.append((state, cost))

    def cut_off(self, state: Any, priority: Any) -> None:
        priority = self.as_priority(priority)
        if p.kind(priority) == "int" and priority == self.endless:
            p.fault("a total outgrows 64 bits; scale the weights down")
        self.pruned, self.beyond = self.pruned + 1, min(self.beyond, priority)

    def pop(self) -> bool:
        self.end, self.top = self.waiting.size, p.scratch_mark()
        self.generated += self.end - self.first
        while True:
            if self.first < self.end:
                (self.state, self.cost), self.first = self.waiting[self.first], self.first + 1
                p.scratch_rewind(self.top)
                if self.trail.push(self.key(self.state)):
                    self.levels.append((self.first, self.end, self.top))
                    self.stored = max(self.stored, len(self.levels))
                    return True
            elif self.levels:
                self.back_up()
            else:
                self.state, self.cost = self.like, self.zero  # so that the old ones need not be kept
                return False

    def length(self) -> int:
        return len(self.levels)

    def report(self, outcome: Any) -> Any:
        ending, _, optimal, bound = outcome
        pairs = Vec((self.like, self.zero))
        for depth in range(len(self.levels) if ending == SOLVED else min(len(self.levels), PARTIAL_STATES)):
            pairs.append(self.taken(depth))
        counts = (
            self.watch.expanded,
            self.generated + self.pruned,
            self.stored,
            self.pruned,
            0,
            self.iterations,
        )
        return counts, ending, pairs.as_list(), optimal, bound
