"""Forward evaluation, one stage at a time: the twin of `engines.dp.stages`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.engines.dp.stages import WIDTHS
from searchcore.parts.native.dp.history import History
from searchcore.parts.native.dp.layers import BETWEEN_LOOKS, Later, Merged, Ranked
from searchcore.parts.native.dp.recurrence import FINISHED, STOPPED, UNEVEN, Recurrence
from searchcore.parts.native.frontier import Heap
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch
from searchcore.runtime.run import PARTIAL_STATES

__unchecked__ = True

_BATCH = 64
"""About how many successors are looked up side by side."""

_BEFORE_ALL = -(2**63)
_WHOLE = 2**62
_SAMPLE_BITS = 6


def stages(problem: Any, starts: Any, key_range: int | None, complain: Any, objective: str) -> Any:
    """Gives `(ending, counts, value, whether a goal was met, best path, most promising path, floor)`.

    For a problem with no `stage`, a state's stage is the number of steps to it. That is always right, but
    repeats work unless the graph is even, so the kernel ends with `UNEVEN` once it sees that it is not.
    """
    rules = Recurrence(problem, starts, complain, objective)
    search, sweeps = Sweeps(rules, key_range), 0
    while search.ending == FINISHED and (not sweeps or (rules.bounded and search.floor < search.value)):
        search.sweep(starts, WIDTHS[sweeps] if rules.bounded else 0)
        sweeps += 1
    counts = search.watch.expanded, search.generated, search.stored, search.pruned, 0, sweeps
    best = search.history.path(search.goal_parent, _WHOLE)
    goal = Vec(rules.state)
    if search.reached and not rules.adds:
        goal.append(search.goal[0])
    promising = search.history.path(
        -1 if rules.adds or search.ending == FINISHED else search.leader, PARTIAL_STATES
    )
    return search.ending, counts, search.value, search.reached, best, goal.as_list(), promising, search.floor


class Sweeps:
    """The current stage is the history from `first` on, with its `costs`; `next` is stage `target`."""

    def __init__(self, rules: Recurrence, key_range: int | None) -> None:
        self.rules, self.watch = rules, Watch()
        self.by_depth = not p.defines(rules.problem, "stage")
        ranked = not rules.adds and p.defines(rules.problem, "dominance")
        self.next: Any = Ranked(rules) if ranked else Merged(rules, key_range)
        self.later, self.history = Later(rules), History(rules.state)
        self.costs = Vec((rules.zero, rules.zero))  # the cost so far, and the floor
        self.steps = Vec((rules.state, rules.zero, 0))  # a state, the weight of the step to it, its parent
        self.ranking = Heap(rules.zero)
        self.samples = StateTable(rules.space.key_like)
        self.goal, self.goal_parent = Rows(rules.state), -1
        self.value, self.reached = rules.no_path, False
        self.floor = -rules.top
        self.stage_floor = self.dropped = rules.top
        self.stage = self.target = self.first = 0
        self.leader = -1
        self.generated = self.stored = self.pruned = 0
        self.ending = FINISHED
        self.mark = p.scratch_mark()

    def sweep(self, starts: Any, width: int) -> None:
        """Go through the stages, expanding the `width` most promising states of each, or all for 0."""
        rules, later = self.rules, self.later
        self.stage = self.target = _BEFORE_ALL
        self.stage_floor = self.dropped = rules.top
        self.first = node = len(self.history)
        for start in starts:
            self.steps.append((p.settle("state", start), rules.empty_path, -1))

        # The loop has one place for each kind of work, so that each hook is compiled as few times as can be.
        while True:
            self._place_steps()
            if not self.next.commit(self.watch):
                self.ending = STOPPED
            p.scratch_rewind(self.mark)
            if rules.bounded and self.target == _BEFORE_ALL:
                self.floor = max(self.floor, later.floor())
            if self.ending != FINISHED or (rules.bounded and self.floor >= self.value):
                break
            if node < len(self.history):
                node = self._expand_some(node)
            elif not self.by_depth and later.has(self.target):
                self._recall_some()
            elif self.next.origins:
                self._open(width)
                node = self.first
            elif not self.by_depth and later.size:
                self.target = later.earliest()
            else:
                self.stage_floor = rules.top
                break
        if rules.bounded:
            self.floor = max(self.floor, min(self.dropped, self.stage_floor, later.floor()))

    def _expand_some(self, node: int) -> int:
        rules, watch, steps = self.rules, self.watch, self.steps
        while node < len(self.history) and len(steps) < _BATCH:
            if rules.bounded and self.costs[node - self.first][1] >= self.value:
                self.pruned += 1
            elif watch.stopped():
                self.ending = STOPPED
                break
            else:
                watch.expanded += 1
                for child, weight in rules.steps(self.history.states[node]):
                    steps.append((child, weight, node))
                if not steps:
                    p.scratch_rewind(self.mark)
            node += 1
        return node

    def _place_steps(self) -> None:
        """Count in the goals among the steps, and send the other states to their stages."""
        rules = self.rules
        self.generated += len(self.steps)
        for child, weight, parent in self.steps:
            cost = weight
            if parent >= 0:
                is_finite = rules.whole or weight - weight == 0
                if p.unlikely(not is_finite) and not rules.is_step(weight, self.history.states[parent]):
                    continue
                cost = rules.joined(self.costs[parent - self.first][0], rules.cost(weight))
            if p.unlikely(rules.space.is_goal(child)):
                self._arrive(child, cost, parent)
            elif self.by_depth or ((stage := rules.stage(child)) == self.target and parent >= 0):
                self.next.offer(child, cost, parent)
            elif stage <= self.stage and parent >= 0:
                rules.object_to(self.history.states[parent])
            else:
                floor = rules.floor_through(cost, rules.least_to_come(child)) if rules.bounded else rules.zero
                if rules.bounded and floor >= self.value:
                    self.pruned += 1
                else:
                    self.later.put(stage, child, cost, floor, parent)
        self.steps.clear()

    def _arrive(self, goal: Any, cost: Any, parent: int) -> None:
        self.reached = True
        if self.rules.adds:
            self.value = self.rules.summed(self.value, cost)
        elif cost < self.value:
            self.value, self.goal_parent = cost, parent
            self.goal.clear()
            self.goal.append(goal)

    def _recall_some(self) -> None:
        """Move entries that were put off until the target stage into it."""
        for _ in range(_BATCH):
            if not self.later.has(self.target):
                break
            state, cost, floor, parent = self.later.take()
            self.stage_floor = min(self.stage_floor, floor)
            self.next.offer(state, cost, parent)
            if p.unlikely(self.later.size % BETWEEN_LOOKS == BETWEEN_LOOKS - 1) and not self.watch.allows(0):
                self.ending = STOPPED

    def _open(self, width: int) -> None:
        """Make the next stage the current one, without its dominated and hopeless states."""
        rules, history, waiting = self.rules, self.history, self.next
        self.stored = max(self.stored, len(self.costs) + len(waiting.origins) + self.later.size)
        if rules.adds:
            history.truncate(0)
        self.costs.clear()
        self.first = leader = len(history)
        least, seen = rules.top, 0
        for entry in waiting.survivors(self.watch):
            seen += 1
            if p.unlikely(seen % BETWEEN_LOOKS == 0) and not self.watch.allows(0):
                break
            cost, parent = waiting.origins[entry]
            floor = cost
            if rules.bounded:
                floor = rules.floor_through(cost, rules.least_to_come(waiting.states[entry]))
                p.scratch_rewind(self.mark)
                if floor >= self.value:
                    continue
            if floor < least:
                least, leader = floor, len(history)
            history.add(waiting.states, entry, parent)
            self.costs.append((cost, floor))
        if self.watch.due < 0:
            self.ending = STOPPED
            return
        if rules.bounded and 0 < width < len(self.costs):
            leader = self._narrow(width, least)
        self.pruned += len(waiting.origins) - len(self.costs)
        self.stage, self.target, self.stage_floor = self.target, p.add(self.target, 1), least
        self.leader = leader if self.costs else self.leader
        waiting.clear()
        if self.by_depth:
            self._sample()
        if not rules.adds and len(history) > history.crowded:
            self._collect()

    def _narrow(self, width: int, least: Any) -> int:
        """Keep the states with the least floors, in their order. Gives a node whose floor is `least`."""
        ranking, costs = self.ranking, self.costs
        ranking.entries.clear()
        for i in range(len(costs)):  # the top of the heap is the worst so far, and the last among equals
            if i < width or -costs[i][1] > ranking.entries[0][0]:
                if i >= width:
                    ranking.pop()
                ranking.push(-costs[i][1], i)
        worst, last, kept, leader = -ranking.entries[0][0], ranking.entries[0][1], 0, self.first
        for i in range(len(costs)):
            floor, node = costs[i][1], self.first + i
            if floor < worst or (floor == worst and i <= last):
                self.history.move(self.first + kept, node, self.history.parents[node])
                leader = self.first + kept if floor == least else leader
                costs[kept], kept = costs[i], kept + 1
            else:
                self.dropped = min(self.dropped, floor)
        costs.size = kept
        self.history.truncate(self.first + kept)
        return leader

    def _sample(self) -> None:
        """Look for states that an earlier stage had, among a few that their hashes pick.

        The first of each stage is always among them, so that going round a cycle is noticed.
        """
        for node in range(self.first, len(self.history)):
            key = self.rules.space.key(self.history.states[node])
            if node == self.first or not p.shift_right(p.hash_of(key) * MULTIPLIER, 64 - _SAMPLE_BITS):
                self.samples.unstage()
                self.samples.stage(key)
                if not self.samples.make_room(self.watch) or self.samples.find(0) >= 0:
                    self.ending = STOPPED if self.watch.due < 0 else UNEVEN
                    return
                self.samples.add(0)
            p.scratch_rewind(self.mark)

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
