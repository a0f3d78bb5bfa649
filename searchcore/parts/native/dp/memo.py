"""Memoized depth-first evaluation: the twin of `engines.dp.memo`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.engines.dp.memo import TRIES
from searchcore.parts.native.dp.recurrence import CYCLE, EVEN, FINISHED, STOPPED, Recurrence
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch
from searchcore.runtime.run import PARTIAL_STATES

__unchecked__ = True

_OPEN, _EXACT = TRIES + 1, TRIES + 2
"""Marks. A lower one is the number of searches that have failed to beat a cutoff, and left a floor."""


class Memo:
    """A node for each state met, and the stack of steps that are still to be tried, the next on top.

    While `even` holds, every node has been met at one depth only.
    """

    def __init__(self, rules: Recurrence, key_range: int | None, even: bool) -> None:
        self.rules, self.space = rules, rules.space
        self.table = StateTable(self.space.key_like, key_range)
        self.states = Rows(rules.state) if self.space.keyed else self.table.keys
        self.values, self.marks, self.choices = Vec(rules.zero), Vec(0, "u1"), Vec(0, "i4")
        self.steps = Vec((rules.state, rules.zero))
        self.untried = Vec((0, rules.zero))
        self.even, self.depths = even, Vec(0, "i4")
        self.generated = 0
        self.reached = False

    def push_steps(self, parent: Any, depth: int, watch: Watch) -> bool:
        """Turn `steps` into nodes to try. False if a limit was hit."""
        rules, table, count = self.rules, self.table, len(self.steps)
        table.unstage()
        for child, _ in self.steps:
            table.stage(self.space.key(child))
        if not table.make_room(watch):
            return False
        self.generated += count
        self.untried.reserve(self.untried.size + count)
        for back in range(count):
            step = count - 1 - back
            child, weight = self.steps[step]
            if not rules.is_step(weight, parent):
                continue
            node = table.find(step)
            if node < 0:
                node = table.add(step)
                self._add(child, depth)
            elif self.even and self.depths[node] >= 0:
                self.even = self.depths[node] == depth
            self.untried[self.untried.size] = node, rules.cost(weight)
            self.untried.size += 1
        return True

    def _add(self, state: Any, depth: int) -> None:
        goal = self.space.is_goal(state)
        self.reached |= goal
        if self.space.keyed:
            self.states.append(state)
        self.values.append(self.rules.empty_path)
        self.marks.append(_EXACT if goal else 0)
        if not self.rules.adds:
            self.choices.append(-1)
        if self.even:
            self.depths.append(-1 if goal else depth)

    def settle(self, node: int, value: Any, choice: int) -> None:
        self.values[node], self.marks[node] = value, _EXACT
        if not self.rules.adds:
            self.choices[node] = choice


def memo(problem: Any, starts: Any, key_range: int | None, complain: Any, trial: int, objective: str) -> Any:
    """Gives `(ending, counts, value, whether a goal was met, best path, current path)`.

    If the graph looks even, and its paths often meet, after `trial` expansions it stops with `EVEN`.
    """
    rules, watch = Recurrence(problem, starts, complain, objective), Watch()
    nodes = Memo(rules, key_range, trial > 0 and not rules.bounded)
    untried, top = nodes.untried, rules.top
    frames = Vec((0, rules.zero, 0))  # the first untried step, the value so far and the choice so far
    windows = Vec((rules.zero, rules.zero))  # with a bound: the cutoff and the floor
    for start in starts:
        nodes.steps.append((p.settle("state", start), rules.empty_path))
    mark = p.scratch_mark()
    state, first, value, choice, cutoff, floor = rules.state, 0, rules.no_path, -1, top, top
    pruned = reopened = 0
    node, ending = -1, STOPPED

    def fold(child: int, cost: Any) -> None:
        nonlocal value, choice
        known = nodes.values[child]
        if rules.adds:
            value = rules.summed(value, rules.joined(cost, known))
        elif known != top and (total := rules.joined(cost, known)) < value:
            value, choice = total, child

    # The step being followed stays on top of its parent's untried steps, until its node is done.
    while nodes.push_steps(state, len(frames), watch):
        p.scratch_rewind(mark)
        node, child_cutoff = -1, top
        while node < 0 and (len(untried) > first or frames):
            if len(untried) == first:
                done, cost = untried[first - 1]
                least = floor
                if not rules.bounded or value < cutoff or value <= floor:
                    nodes.settle(done, value, choice)
                else:
                    nodes.values[done], nodes.marks[done] = floor, nodes.choices[done] + 1
                first, value, choice = frames.pop()
                if rules.bounded:
                    cutoff, floor = windows.pop()
                    if nodes.marks[done] != _EXACT:
                        floor = min(floor, rules.floor_through(cost, least))
                        untried.pop()
                continue
            child, cost = untried[len(untried) - 1]
            tries = nodes.marks[child]
            if tries == _EXACT:
                fold(child, cost)
                untried.pop()
                continue
            if rules.bounded and tries != _OPEN:
                least = nodes.values[child] if tries else rules.least_to_come(nodes.states[child])
                least, to_beat = rules.floor_through(cost, least), min(cutoff, value)
                p.scratch_rewind(mark)
                if least >= to_beat:
                    floor, pruned = min(floor, least), pruned + 1
                    untried.pop()
                    continue
                if tries < TRIES and to_beat != top:
                    child_cutoff = p.add(to_beat, p.multiply(cost, -1))
            node = child

        if node < 0 or nodes.marks[node] == _OPEN:
            ending = FINISHED if node < 0 else CYCLE
            break
        if p.unlikely(nodes.even and watch.expanded == trial):
            nodes.even = False
            if nodes.generated > len(nodes.table) * 3 // 2:
                ending = EVEN
                break
        if watch.stopped():
            break
        watch.expanded += 1
        frames.append((first, value, choice))
        if rules.bounded:
            windows.append((cutoff, floor))
            reopened += nodes.marks[node] > 0
            nodes.choices[node] = nodes.marks[node]  # an open node has no choice yet: keep its tries there
        nodes.marks[node] = _OPEN
        first, value, choice, cutoff, floor = len(untried), rules.no_path, -1, child_cutoff, top
        state, node = nodes.states[node], -1
        nodes.steps.clear()
        for step in rules.steps(state):
            nodes.steps.append(step)

    current, best = Vec(rules.state), Vec(rules.state)
    for depth in range(1, len(frames) + 2):
        if depth <= len(frames):
            on_path = untried[(frames[depth][0] if depth < len(frames) else first) - 1][0]
        elif (on_path := node) < 0:
            break
        if depth > PARTIAL_STATES and ending != CYCLE:
            break
        current.append(nodes.states[on_path])
    while frames:  # unwind as if no step were left to try
        done, cost = untried[first - 1]
        nodes.settle(done, value, choice)
        first, value, choice = frames.pop()
        fold(done, cost)
    while not rules.adds and choice >= 0:
        best.append(nodes.states[choice])
        choice = nodes.choices[choice]
    counts = watch.expanded, nodes.generated, len(nodes.table), pruned, reopened
    return ending, counts, value, nodes.reached, best.as_list(), current.as_list()
