"""Counting goals in the hope that no path meets a state twice, which saves most of the work at each node.

A walk that does not look for repeats can never leave one: below the second visit lies the same way to a
third. So if it ever met a state twice, the current path still shows it, and looking now and then is enough.
This loop does not say which call faulted either. In both cases `tree.goals` starts again.
"""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.nodes import EXHAUSTED, SOLVED, STOPPED
from searchcore.parts.native.space import is_infinite
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch

__unchecked__ = True

GAVE_UP = -1
_DEEPEST = 256


def tally(problem: Any, starts: Any, wanted: int, repeats: Any) -> Any:
    """Count up to `wanted` goals. `repeats(path)` looks at a list of states, taken before `propagate`."""
    watch, like = Watch(), p.settle("state", starts[0])
    children, path = Vec(like), Vec(like)
    levels = Vec((0, 0, p.scratch_mark()))  # the next child, the end of the children, the scratch in use
    levels.reserve(_DEEPEST + 1)
    for start in starts:
        children.append(p.settle("state", start))
    first, end, top = 0, len(children), p.scratch_mark()
    ending, generated = EXHAUSTED, end
    count = depth = deepest = 0

    while True:
        if first == end:
            if not depth:
                break
            depth -= 1
            first, end, top = levels[depth]
            continue
        p.scratch_rewind(top)
        state = children[first]
        first += 1
        if p.defines(problem, "propagate"):
            forced = problem.propagate(state)
            if forced is None:
                continue
            state = p.settle("state", forced)
        if problem.is_goal(state):
            count += 1
            if count != wanted:
                continue
            ending, watch.due = SOLVED, 0

        levels[depth] = first, end, top
        depth += 1
        if p.unlikely((watch.expanded >= watch.due) | (depth > deepest)):
            if depth > _DEEPEST:
                ending = GAVE_UP
            elif watch.expanded >= watch.due:
                path.clear()
                for level in range(depth):
                    path.append(children[levels[level][0] - 1])
                if p.call_back(repeats, path.as_list()):
                    ending = GAVE_UP
                elif ending != SOLVED and watch.stopped():
                    ending = STOPPED
            if ending != EXHAUSTED:
                break
            deepest = max(deepest, depth)
        watch.expanded += 1
        first = children.size = end
        for _, child, weight in p.without_actions(problem.successors(state)):
            cost = p.amount("cost", weight)
            if not cost >= 0:
                p.fault("a weight is negative or NaN")
            if not is_infinite(cost):
                children.append(p.settle("state", child))
        end, top = len(children), p.scratch_mark()
        generated += end - first

    for level in range(depth):
        generated -= levels[level][1] - levels[level][0]
    pruned = generated - watch.expanded - count - (ending == STOPPED)
    path.size *= ending == STOPPED
    return ending, (watch.expanded, generated, deepest, pruned), count, path.as_list()
