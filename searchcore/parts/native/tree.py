"""The depth-first walk: the twin of `engines.tree`. States stay unpacked, in scratch memory."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.nodes import EXHAUSTED, SOLVED, STOPPED
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.space import Space
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.trail import Trail
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch
from searchcore.runtime.run import PARTIAL_STATES

__unchecked__ = True


class TreeSpace(Space):
    def propagate(self, state: Any) -> tuple[bool, Any]:
        """Whether the state is alive, and if so what it becomes."""
        if not p.defines(self.problem, "propagate"):
            return True, state
        p.blame("propagate", state)
        forced = self.problem.propagate(state)
        if forced is None:
            return False, state
        return True, p.settle("state", forced)

    def hope(self, goal: str, cost: Any, state: Any) -> Any:
        """The best that a path through this state could weigh."""
        if goal == "min":
            return p.exact("estimate", self.add(cost, self.heuristic(state)))
        if not p.defines(self.problem, "upper_bound"):
            return inf
        p.blame("upper_bound", state)
        bound = p.amount("upper bound", self.problem.upper_bound(state))
        if bound != bound:
            p.fault("the upper bound is NaN")
        return p.exact("upper bound", self.add(cost, bound))


class Stack:
    """The current path, and the children of each state on it.

    A level is `(the next child, the end of its children, the scratch memory in use)`. The deepest is held
    in `first`, `end` and `top`, and the others in `levels`.
    """

    def __init__(self, space: Space, zero: Any) -> None:
        self.children = Vec((space.state, zero))  # with the cost so far, where costs matter
        self.levels = Vec((0, 0, p.scratch_mark()))
        self.trail = Trail(space.key_like)
        self.first = self.end = 0
        self.top = p.scratch_mark()

    def step(self, depth: int) -> Any:
        """The child that the path takes at a depth, the last one taken included."""
        return self.children[(self.levels[depth][0] if depth < len(self.levels) else self.first) - 1]


class Snapshot:
    """A path that outlives backtracking. Taking the next one copies only the part that differs."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.states = Rows(space.state)
        self.costs = Vec(space.zero)
        self.shared = 0

    def undo(self, depth: int) -> None:
        self.shared = min(self.shared, depth)

    def take(self, stack: Stack) -> None:
        self.states.size = self.costs.size = self.shared
        self.shared = len(stack.levels)
        for depth in range(self.costs.size, self.shared + 1):
            state, cost = stack.step(depth)
            self.states.append(state)
            self.costs.append(cost)

    def pairs(self, most: int) -> Any:
        pairs = Vec((self.space.state, self.space.zero))
        for depth in range(min(most, self.costs.size)):
            pairs.append((self.states[depth], self.costs[depth]))
        return pairs.as_list()


class DeadEnds:
    """The keys of subtrees that hold no goal."""

    def __init__(self, space: Space) -> None:
        self.table = StateTable(space.key_like)

    def holds(self, key: Any) -> bool:
        self.table.unstage()
        self.table.stage(key)
        return self.table.find(0) >= 0

    def add(self, key: Any, watch: Watch) -> bool:
        """False if a limit was hit."""
        self.table.unstage()
        self.table.stage(key)
        if not self.table.make_room(watch):
            return False
        self.table.find(0)
        self.table.add(0)
        return True


def find(problem: Any, starts: Any, *, goal: str, memo: bool) -> Any:
    """`goal` is "first", "min" or "max". Gives the best path, and the deepest after a stop."""
    space, watch = TreeSpace(problem, starts), Watch()
    stack, best, deepest = Stack(space, space.zero), Snapshot(space), Snapshot(space)
    children, levels, trail = stack.children, stack.levels, stack.trail
    if memo:
        dead, doubts_before = DeadEnds(space), Vec(0)
    generated = stored = pruned = doubts = 0
    ending, found, record = EXHAUSTED, False, space.zero
    for start in starts:
        children.append((p.settle("state", start), space.zero))
    stack.end, stack.top = len(children), p.scratch_mark()

    while True:
        if stack.first == stack.end:
            if not levels:
                break
            if memo and doubts == doubts_before.pop() and not dead.add(trail[len(trail) - 1], watch):
                ending = STOPPED
                break
            stack.first, stack.end, stack.top = levels.pop()
            trail.pop()
            best.undo(len(levels))
            deepest.undo(len(levels))
            continue
        p.scratch_rewind(stack.top)
        placed, cost = children[stack.first]
        stack.first += 1
        generated += 1
        alive, state = space.propagate(placed)
        if not alive:
            pruned += 1
            continue
        key = space.key(state)
        if memo and dead.holds(key):
            pruned += 1
            continue
        if not trail.push(key):
            pruned, doubts = pruned + 1, doubts + (goal != "first")
            continue
        children[stack.first - 1] = state, cost

        if space.is_goal(state):
            trail.pop()
            doubts += 1
            if found and not (cost < record if goal == "min" else cost > record):
                pruned += 1
                continue
            found, record = True, cost
            best.take(stack)
            if goal == "first":
                ending = SOLVED
                break
            continue
        if goal != "first":
            hope = space.hope(goal, cost, state)
            if goal == "min":
                promising = hope < record if found else hope < inf
            else:
                promising = hope > record if found else hope > -inf
            if not promising:
                trail.pop()
                pruned, doubts = pruned + 1, doubts + 1
                continue

        if p.unlikely(len(deepest.costs) <= len(levels) < PARTIAL_STATES):
            deepest.take(stack)
        if watch.stopped():
            ending = STOPPED
            break
        watch.expanded += 1
        stored = max(stored, len(trail) + (len(dead.table) if memo else 0))
        if memo:
            doubts_before.append(doubts)
        levels.append((stack.first, stack.end, stack.top))
        stack.first = children.size = stack.end
        for child, weight in space.steps(state):
            children.append((child, space.add(cost, weight)))
        stack.end, stack.top = len(children), p.scratch_mark()

    counts = watch.expanded, generated, stored, pruned
    return ending, counts, best.pairs(len(best.costs)), deepest.pairs(PARTIAL_STATES * (ending == STOPPED))


def goals(
    problem: Any, states: Any, places: Any, work: Any, wanted: int, patience: int, *, keep: bool
) -> Any:
    """Count up to `wanted` goals; or with `keep`, collect them and give the position to go on from.

    The walk starts below a path. `states` holds the path and then the children, and `places` has `first`
    and `end` for each level. Once it holds a goal, it pauses when `patience` states have been expanded.
    """
    space, watch = TreeSpace(problem, states), Watch()
    stack = Stack(space, None)
    children, levels, trail = stack.children, stack.levels, stack.trail
    if keep:
        kept = Rows(space.state)
    watch.expanded, generated, stored, pruned = work
    ending, count, above = EXHAUSTED, 0, (len(places) >> 1) - 1
    for i, given in enumerate(states):
        if i < above:
            trail.push(space.key(p.settle("state", given)))
        else:
            children.append((p.settle("state", given), None))
    for depth in range(above + 1):
        levels.append((places[2 * depth], places[2 * depth + 1], p.scratch_mark()))
    stack.first, stack.end, stack.top = levels.pop()

    while True:
        if stack.first == stack.end:
            if not levels:
                break
            stack.first, stack.end, stack.top = levels.pop()
            trail.pop()
            continue
        p.scratch_rewind(stack.top)
        placed, _ = children[stack.first]
        stack.first += 1
        generated += 1
        alive, state = space.propagate(placed)
        if not alive or not trail.push(space.key(state)):
            pruned += 1
            continue
        if space.is_goal(state):
            trail.pop()
            count += 1
            if keep:
                kept.append(state)
            if count == wanted:
                ending = SOLVED
                break
            continue
        if keep and count and watch.expanded >= patience:
            ending, stack.first, generated = SOLVED, stack.first - 1, generated - 1
            break
        if watch.stopped():
            ending = STOPPED
            break
        watch.expanded += 1
        stored = max(stored, len(trail))
        levels.append((stack.first, stack.end, stack.top))
        stack.first = children.size = stack.end
        for child, _ in space.steps(state):
            children.append((child, None))
        stack.end, stack.top = len(children), p.scratch_mark()

    # `rest` is the position in a pause, and the path as placed in a stop.
    found, rest, resume = Vec(space.state), Vec(space.state), Vec(0)
    if ending == STOPPED:
        for depth in range(0 if keep else above, min(len(levels) + 1, PARTIAL_STATES)):
            rest.append(stack.step(depth)[0])
    if keep:
        for i in range(count):
            found.append(kept[i])
        if ending == SOLVED:
            levels.append((stack.first, stack.end, stack.top))
            for i in range(stack.end):
                rest.append(children[i][0])
            for first, end, _ in levels:
                resume.append(first)
                resume.append(end)
    counts = watch.expanded, generated, stored, pruned
    return ending, counts, count, found.as_list(), rest.as_list(), resume.as_list()
