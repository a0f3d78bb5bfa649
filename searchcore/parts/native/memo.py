"""The table and the stack of a memoized recursion."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.core.result import PARTIAL_STATES
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.recurrence import Recurrence
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import CYCLE, EVEN, EXHAUSTED

__unchecked__ = True

_OPEN, _EXACT = -1, -2
"""Marks. Any other is the number of searches that have failed to beat a cutoff, and left a floor."""


class Memo(Recurrence):
    """A node for each state met, and a stack of the steps that are `untried`, the next on top.

    The step being followed stays on top of its parent's, until its node is done. While `even` holds, every
    node has been met at one depth only. If so after `trial` expansions, and paths often meet, it gives way.
    There is one trial for whole weights, and one for floats.
    """

    def __init__(
        self,
        problem: Any,
        objective: str,
        starts: Any,
        complain: Any,
        line: Any,
        key_range: Any,
        *trials: int,
    ) -> None:
        Recurrence.__init__(self, problem, objective, starts, complain, line)
        if self.keyed:
            p.reorders()  # it expands the first state made with a key, and Python the first visited
        trial = trials[0] if self.whole else trials[1]
        self.table = StateTable(self.key_like, key_range, clustered=True)
        self.states = Rows(self.like) if self.keyed else self.table.keys
        self.values, self.marks, self.choices = Vec(self.no_path), Vec(0, "i1"), Vec(0, "i4")
        self.untried = Vec((0, self.zero))
        self.frames = Vec(
            (0, self.no_path, 0)
        )  # the first untried step, the value so far and the choice so far
        self.windows = Vec((self.zero, self.zero))  # with a bound: the cutoff and the floor
        self.trial, self.even, self.depths = trial, not self.bounded and trial > 0, Vec(0, "i4")
        self.first, self.value, self.choice, self.cutoff, self.floor = 0, self.no_path, -1, self.top, self.top
        self.child, self.step_cost, self.tries, self.depth, self.reopened = -1, self.zero, 0, 0, 0
        self.spent, self.least, self.best = self.zero, self.top, Vec(self.like)
        """The cost of the path to the top state, and that of the best whole path so far."""
        self.spents = Vec(self.zero)
        self.to_beat, self.next_cutoff, self.is_skipped = self.top, self.top, False
        self.fill_starts()
        self.mark, self.fresh = p.scratch_mark(), True

    def _push_steps(self) -> None:
        """Turn the `steps` out of the child, or at first the starts, into nodes to try."""
        table, count = self.table, len(self.steps)
        table.unstage()
        for child, _ in self.steps:
            table.stage(self.key(child))
        table.make_room()
        self.generated += count
        self.untried.reserve(self.untried.size + count)
        for back in range(count):
            step = count - 1 - back
            child, weight = self.steps[step]
            if not self.is_step(weight, lambda: self.states[self.child]):
                continue
            node = table.find(step)
            if node < 0:
                node = table.add(step)
                self._add(child)
            elif self.even and self.depths[node] >= 0:
                self.even = self.depths[node] == self.depth
            self.untried[self.untried.size] = node, self.cost(weight)
            self.untried.size += 1
        p.scratch_rewind(self.mark)

    def _add(self, state: Any) -> None:
        goal = self.is_goal(state)
        self.reached |= goal
        if self.keyed:
            self.states.append(state)
        self.values.append(self.empty_path)
        self.marks.append(_EXACT if goal else 0)
        if not self.adds:
            self.choices.append(-1)
        if self.even:
            self.depths.append(-1 if goal else self.depth)

    def unsolved(self) -> Iterator[int]:
        while True:
            if self._step():
                self.is_skipped = False
                if self.bounded:
                    self.to_beat = min(self.value, self.cutoff)
                yield self.tries
                if not self.is_skipped:
                    self._open(self.next_cutoff)
            elif self.depth:
                self._close(not self.bounded or self.value < self.cutoff or self.value <= self.floor)
            else:
                return

    def _step(self) -> bool:
        if self.fresh:  # here, and not in `_open` and at the start, so that it is compiled once
            self.fresh = False
            self._push_steps()
        while len(self.untried) > self.first:
            self.child, self.step_cost = self.untried[len(self.untried) - 1]
            self.tries = self.marks[self.child]
            if self.tries != _EXACT:
                return True
            self._fold(*self.untried.pop())
            if not self.adds and self.value != self.top and p.unlikely(self.spent + self.value < self.least):
                self.least, self.is_new = self.joined(self.spent, self.value), True
        return False

    def _fold(self, child: int, cost: Any) -> None:
        known = self.values[child]
        if self.adds:
            self.value = self.added(self.value, self.joined(cost, known))
        elif known != self.top and (total := self.joined(cost, known)) < self.value:
            self.value, self.choice = total, child

    def child_floor(self) -> Any:
        least = self.values[self.child] if self.tries else self.least_to_come(self.states[self.child])
        p.scratch_rewind(self.mark)
        return self.floor_through(self.step_cost, least)

    def skip(self, floor: Any) -> None:
        self.floor, self.pruned, self.is_skipped = min(self.floor, floor), self.pruned + 1, True
        self.untried.pop()

    def stopped(self) -> bool:
        if not self.adds and p.unlikely(self.is_new):
            self.tell(self.least, -self.top, self.counts(), lambda: self._best_path()[1])
        if p.unlikely(self.even and self.watch.expanded == self.trial):
            self.even = False
            if self.generated > len(self.table) * 3 // 2:
                return True
        return self.watch.stopped() or not self.table.make_room(self.watch)

    def _open(self, cutoff: Any) -> None:
        self.watch.expanded += 1
        self.depth += 1
        if not self.adds:
            if not self.whole:  # a float cannot be taken off again exactly
                self.spents.append(self.spent)
            self.spent = self.joined(self.spent, self.step_cost)
        self.frames.append((self.first, self.value, self.choice))
        if self.bounded:
            self.windows.append((self.cutoff, self.floor))
            self.reopened += self.tries > 0
            self.choices[self.child] = self.tries  # an open node has no choice yet: keep its tries there
            self.cutoff, self.floor = cutoff, self.top
        self.marks[self.child] = _OPEN
        self.first, self.value, self.choice = len(self.untried), self.no_path, -1
        self.fill_steps(self.states[self.child])
        self.fresh = True

    def _close(self, solved: bool) -> None:
        (done, cost), least = self.untried[self.first - 1], self.floor
        if solved:
            self.values[done], self.marks[done] = self.value, _EXACT
            if not self.adds:
                self.choices[done] = self.choice
        else:
            self.values[done], self.marks[done] = least, self.choices[done] + 1
        self.untried.size, self.depth = self.first - 1, self.depth - 1
        self.first, self.value, self.choice = self.frames.pop()
        if not self.adds:
            self.spent = self.spent - cost if self.whole else self.spents.pop()
        if self.bounded:
            self.cutoff, self.floor = self.windows.pop()
        if solved:
            self._fold(done, cost)
        else:
            self.floor = min(self.floor, self.floor_through(cost, least))

    def counts(self) -> tuple[int, ...]:
        return self.watch.expanded, self.generated, len(self.table), self.pruned, self.reopened

    def _on_stack(self, depth: int) -> tuple[int, Any]:
        """The node at a depth, counted from 1, and the cost of the step to it."""
        return self.untried[(self.frames[depth][0] if depth < self.depth else self.first) - 1]

    def _best_path(self) -> tuple[Any, Any]:
        """The cost and the states of the best whole path so far. It leaves the stack at some depth."""
        value, choice, leaves = self.value, self.choice, self.depth
        for back in range(self.depth):
            depth = self.depth - back
            _, above, its_choice = self.frames[depth - 1]
            if value == self.top or above <= (value := self.joined(self._on_stack(depth)[1], value)):
                value, choice, leaves = above, its_choice, depth - 1
        self.best.clear()
        while choice >= 0:
            if len(self.best) < leaves:
                node = self._on_stack(len(self.best) + 1)[0]
            else:
                node, choice = choice, self.choices[choice]
            self.best.append(self.states[node])
        return value, self.best.as_list()

    def report(self, ending: Any) -> Any:
        path = Vec(self.like)
        for depth in range(1, (self.depth if ending == CYCLE else min(self.depth, PARTIAL_STATES)) + 1):
            path.append(self.states[self._on_stack(depth)[0]])
        if ending != EXHAUSTED:
            path.append(self.states[self.child])
            ending = ending if ending == CYCLE or self.watch.halted() else EVEN
        while self.adds and ending != CYCLE and self.depth:  # unwind as if no step were left to try
            self._close(True)
        value, best = (self.value, ()) if self.adds else self._best_path()
        return ending, self.counts(), value, self.reached, best, path.as_list()
