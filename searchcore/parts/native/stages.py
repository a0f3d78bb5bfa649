"""The unfinished stages of a forward evaluation, and the paths into them."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.parts.native.history import History
from searchcore.parts.native.layers import BETWEEN_LOOKS, Later, Merged, Ranked
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.primitives import defines
from searchcore.parts.native.recurrence import Recurrence
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import EXHAUSTED, STOPPED
from searchcore.parts.python.recurrence import Evaluated
from searchcore.parts.python.stages import LARGE

__unchecked__ = True

BATCH = 64
"""About how many successors are looked up side by side."""

_BEFORE_ALL = -(2**63)
_ROOMY = 2.0**62


class Stages(Recurrence):
    """The current stage is the history from `first` on, with its `costs`; `next` is stage `target`.

    It keeps the states of a stage in the same order as its Python twin, so the two break ties alike. For a
    problem with no `stage`, which is for subclasses, a state's stage is the number of steps to it.
    """

    in_turn = False

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        found = Evaluated(*report)
        return found._replace(floor=-inf) if found.floor == 1 - 2**63 else found

    def __init__(
        self, problem: Any, objective: str, starts: Any, complain: Any, line: Any, key_range: Any
    ) -> None:
        Recurrence.__init__(self, problem, objective, starts, complain, line)
        self.by_depth = not defines(problem, "stage")
        self.is_whole = True
        """Whether it has all of each stage, and not one thread's part."""
        self.probing = not self.adds and not self.by_depth
        self.ranked, self.thrifty = self.probing and defines(problem, "dominance"), False
        self.next: Any = (
            Ranked(self) if self.ranked else Merged(self, key_range, not self.adds and self.in_turn)
        )
        self.later, self.history = Later(self), History(self.like)
        self.costs = Vec((self.no_path, self.zero))  # the cost so far, and the floor
        self.ranking = Vec(self.zero)
        self.goal, self.goal_parent, self.best = Rows(self.like), -1, Vec(self.like)
        self.value, self.floor, self.so_far = self.no_path, -self.top, self.no_path
        self.stage_floor = self.dropped = self.proved = self.top
        self.stage = self.target = self.first = self.cursor = self.stored = self.sweeps = 0
        self.node = self.leader = -1
        self.mark = p.scratch_mark()

    def restart(self) -> None:
        self.stage = self.target = _BEFORE_ALL
        self.stage_floor, self.dropped = -self.top if self.by_depth else self.top, self.top
        self.first = self.cursor = len(self.history)
        self.node, self.so_far, self.sweeps = -1, self.empty_path, self.sweeps + 1
        self.fill_starts()

    def expand(self) -> Iterator[tuple[Any, Any]]:
        if not p.unlikely(self.node < 0):
            self.watch.expanded += 1
            self.fill_steps(self.history.states[self.node])
        self.generated += len(self.steps)
        for child, weight in self.steps:
            if self.is_step(weight, lambda: self.history.states[self.node]):
                cost = self.joined(self.cost(weight), self.so_far)
                if p.unlikely(self.is_goal(child)):
                    yield child, cost
                else:
                    self.offer(child, cost)

    def arrive(self, goal: Any, cost: Any) -> None:
        self.reached = True
        if self.adds:
            self.value = self.added(self.value, cost)
        elif cost < self.value:
            self.value, self.goal_parent, self.is_new = cost, self.node, True
            self.goal.clear()
            self.goal.append(goal)

    def announce(self) -> None:
        if self.adds:
            return
        if self.is_new:
            self.tell(self.value, self.floor, self.counts(), self.best_path)
        elif self.bounded and self.floor != self.proved:
            self.herald.prove(self.as_bound(self.floor))
        self.proved = self.floor

    def best_path(self) -> Any:
        self.history.fill_path(self.best, self.goal_parent, True)
        if self.reached and not self.adds:
            self.best.append(self.goal[0])
        return self.best.as_list()

    def offer(self, state: Any, cost: Any) -> None:
        if self.by_depth or ((stage := self.stage_of(state)) == self.target and self.node >= 0):
            self.next.offer(state, cost, self.node)
        elif stage <= self.stage and self.node >= 0:
            self.object_to(self.history.states[self.node])
        else:
            floor = self.floor_through(cost, self.least_to_come(state)) if self.bounded else self.zero
            if self.bounded and floor >= self.value:
                self.pruned += 1
            else:
                self.later.put(stage, state, cost, floor, self.node)

    def pop(self) -> bool:
        p.scratch_rewind(self.mark)
        while self.cursor < len(self.history):
            self.node, self.cursor = self.cursor, self.cursor + 1
            self.so_far, floor = self.costs[self.node - self.first]
            if not self.bounded or floor < self.value:
                return True
            self.pruned += 1
        return False

    def stopped(self) -> bool:
        """What was offered is looked up here, a batch at a time, where a limit may interrupt it."""
        is_full = p.unlikely(len(self.next.offered) >= BATCH)
        return self.watch.stopped() or (is_full and not self.next.commit(self.watch))

    def interrupted(self) -> bool:
        return self.watch.halted()

    def is_proved(self) -> bool:
        return bool(self.dropped == self.top or (self.bounded and self.floor >= self.value))

    def next_stage(self, width: int, roomy: int) -> bool:
        if self.bounded and not self.by_depth and self.target == _BEFORE_ALL:
            self.floor = max(self.floor, self.later.floor())
        if not self.by_depth and self.later.size and not self.next.origins and not self.next.offered:
            self.target = self.later.earliest()
        is_open = False
        while True:  # it goes round again to give the next stage its old entries before any new one
            while self.next.commit(self.watch) and not self.by_depth and self.later.has(self.target):
                self.recall_some()
                if self.watch.halted():
                    break
            if self.watch.halted() or is_open:
                break
            if not self.next.origins:
                self.floor = max(self.floor, self.dropped) if self.bounded else self.floor
                return False
            self.open(width, roomy)
            self.cursor, is_open = self.first, True
            if self.watch.halted() or self.by_depth or not self.later.has(self.target):
                break
        return not self.watch.halted()

    def recall_some(self) -> None:
        """Move entries that were put off until the target stage into it."""
        for _ in range(BATCH):
            if not self.later.has(self.target):
                break
            state, cost, floor, parent = self.later.take()
            self.stage_floor = min(self.stage_floor, floor)
            self.next.offer(state, cost, parent)
            if p.unlikely(self.later.size % BETWEEN_LOOKS == BETWEEN_LOOKS - 1):
                self.watch.allows(0)
        p.scratch_rewind(self.mark)

    def open(self, width: int, roomy: int) -> None:
        """Make the next stage the current one, without its dominated and hopeless states."""
        history, waiting = self.history, self.next
        self.stored = max(self.stored, len(self.costs) + len(waiting.origins) + self.later.size)
        if self.adds:
            history.truncate(0)
        self.costs.clear()
        self.first = leader = len(history)
        least, seen = self.top, 0
        for entry in waiting.survivors(self.watch):
            seen += 1
            if p.unlikely(seen % BETWEEN_LOOKS == 0) and not self.watch.allows(0):
                break
            cost, parent = waiting.origins[entry]
            if not self.is_fresh(entry, cost):
                continue
            floor = self.zero if self.adds else cost
            if self.bounded:
                floor = self.floor_through(cost, self.least_to_come(waiting.states[entry]))
                p.scratch_rewind(self.mark)
                if floor >= self.value:
                    continue
            elif self.ranked and self.thrifty:
                used = min(_ROOMY, max(-_ROOMY, waiting.used * 1.0))
                floor = int(used) if self.whole else used
                if self.whole and p.kind(waiting.used) != "int":
                    p.reorders()
            if floor < least:
                least, leader = floor, len(history)
            history.add(waiting.states, entry, parent)
            self.costs.append((cost, floor))
        if self.watch.halted():
            return
        if self.is_too_deep(width):
            self.dropped, self.costs.size = min(self.dropped, least), 0
            history.truncate(self.first)
        elif (
            not self.adds
            and 0 < width < len(self.costs)
            and (len(self.costs) > roomy or self.dropped != self.top)
        ):
            leader = self._narrow(width, least)
        if (
            self.bounded
            and self.is_whole
            and not self.later.size
            and (len(self.costs) > LARGE or self.target == _BEFORE_ALL)
        ):
            self.floor = max(self.floor, min(self.dropped, least))
        self.pruned += len(waiting.origins) - len(self.costs)
        self.stage, self.target, self.stage_floor = self.target, p.add(self.target, 1), least
        self.leader = leader if self.costs else self.leader
        waiting.clear()
        if self.by_depth:
            self.note_stage()
        if not self.adds and len(history) > history.crowded:
            self._collect()

    def is_fresh(self, entry: int, cost: Any) -> bool:
        """Whether no earlier stage has had this entry's state as cheaply."""
        return True

    def is_too_deep(self, width: int) -> bool:
        return False

    def _narrow(self, width: int, least: Any) -> int:
        """Keep the states with the least floors, in their order. Gives a node whose floor is `least`."""
        ranking, costs = self.ranking, self.costs
        ranking.clear()
        for _, floor in costs:
            ranking.append(floor)
        worst, ties = _select(ranking, width)
        kept, leader = 0, self.first
        for i in range(len(costs)):
            floor, node = costs[i][1], self.first + i
            if floor < worst or (floor == worst and ties > 0):
                self.history.move(self.first + kept, node, self.history.parents[node])
                leader = self.first + kept if floor == least else leader
                costs[kept], kept, ties = costs[i], kept + 1, ties - (floor == worst)
            else:
                self.dropped = min(self.dropped, floor)
        costs.size = kept
        self.history.truncate(self.first + kept)
        return leader

    def note_stage(self) -> None:
        """For a subclass whose stages are depths: look over the one just opened."""

    def _collect(self) -> None:
        history, waiting = self.history, self.later.parents
        history.begin_collection()
        history.keep(self.goal_parent)
        history.keep(self.leader)
        for parent in waiting:
            history.keep(parent)
        history.collect(self.first)
        self.goal_parent, self.leader = history.moved(self.goal_parent), history.moved(self.leader)
        for slot in range(len(waiting)):
            waiting[slot] = history.moved(waiting[slot])
        self.first = len(history) - len(self.costs)
        history.crowded += len(waiting)

    def counts(self) -> tuple[int, ...]:
        return self.watch.expanded, self.generated, self.stored, self.pruned, 0, self.sweeps

    def report(self, ending: Any) -> Any:
        ending = STOPPED if self.watch.halted() else ending
        if self.bounded and ending == STOPPED:
            self.floor = max(self.floor, min(self.dropped, self.stage_floor, self.later.floor()))
        best, path = self.best_path(), Vec(self.like)
        self.history.fill_path(path, self.leader if ending != EXHAUSTED and not self.adds else -1, False)
        return ending, self.counts(), self.value, self.reached, best, path.as_list(), self.floor


def _select(values: Vec[Any], count: int) -> tuple[Any, int]:
    """Quickselect: the greatest of the `count` least values, and how many of those equal it."""
    first, end, seed = 0, len(values), 1
    while True:
        seed *= MULTIPLIER
        pivot, less, more = (
            values[first + p.shift_right(p.shift_right(seed, 32) * (end - first), 32)],
            first,
            0,
        )
        for i in range(first, end):  # with no branch, since which way it would go cannot be predicted
            value, values[i] = values[i], values[less]
            values[less], less, more = value, less + (value < pivot), more + (value > pivot)
        if count <= less:
            end = less
        elif count <= end - more:
            return pivot, count - less
        else:
            count, first = count - (end - more - less), less
            for i in range(first, end):
                values[less] = value = values[i]
                less += value > pivot
            end = less
