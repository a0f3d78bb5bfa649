"""The two frontiers of a weighted bidirectional search, each with a table of its own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native import replay
from searchcore.parts.native.primitives import blame, defines
from searchcore.parts.native.sides import Sides
from searchcore.parts.native.tree import Frontier
from searchcore.parts.protocols import SOLVED, Outcome

__unchecked__ = True


class _Side(Frontier):
    """`touched` is the node that was last pushed, or found by `cost_through`."""

    def __init__(self, problem: Any, mode: Any, ends: Any, key_range: Any) -> None:
        Frontier.__init__(self, problem, mode, ends, key_range, False)
        self.touched = -1

    def children(self, reopening: bool) -> Iterator[tuple[Any, Any]]:
        if self.node >= 0:
            self.visit(self.node)  # the other side has used the scratch memory that held its state
        yield from Frontier.children(self, reopening)

    def push(self, state: Any, cost: Any, priority: Any) -> Any:
        self.touched = Frontier.push(self, state, cost, priority)
        return self.touched

    def cost_through(self, state: Any, cost: Any) -> Any:
        self.touched = self.table.number_of(state) if self.direct else self.table.look_up(state)
        return None if self.touched < 0 else self.add(cost, self.costs[self.touched])


class _Back(_Side):
    backward = True

    def heuristic(self, state: Any) -> Any:
        if not defines(self.problem, "reverse_heuristic"):
            return 0
        blame("reverse_heuristic", state)
        return self.checked(self.problem.reverse_heuristic(state))


class Front(_Side):
    inputs = staticmethod(Sides.inputs)

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        (ends, _, count), (counts, ending, optimal, bound, head, tail) = inputs, report
        if ending != SOLVED:
            return counts, Outcome(ending, [state for state, _ in head], optimal, bound)
        back = [ends[ends.index(tail[0][0], count)], *(state for state, _ in tail[1:])]
        route = replay.replay(problem.successors, ends[:count], head)
        return counts, Outcome(SOLVED, replay.joined(problem.predecessors, route, back), optimal, bound)

    def __init__(self, problem: Any, mode: Any, ends: Any, key_range: Any, start_count: int) -> None:
        _Side.__init__(self, problem, mode, ends[:start_count], key_range)
        self.opposite = _Back(problem, mode, ends[start_count:], key_range)
        self.opposite.watch, self.mark = self.watch, p.scratch_mark()
        self.ahead = self.behind = -1

    def meet(self) -> None:
        self.ahead, self.behind = self.touched, self.opposite.touched

    def stopped(self) -> bool:
        back = self.opposite
        return back.node >= 0 and (Frontier.stopped(self) or not back.table.make_room(self.watch))

    def report(self, outcome: Any) -> Any:
        (ending, _, optimal, bound), back = outcome, self.opposite
        ours, theirs = self.counts(), back.counts()
        counts = ours[0], ours[1] + theirs[1], ours[2] + theirs[2], ours[3] + theirs[3], ours[4] + theirs[4]
        head = self.pairs(self.ahead if ending == SOLVED else self.node, ending)
        return counts, ending, optimal, bound, head, back.pairs(self.behind, ending)
