"""Counting goals in the hope that no path meets a state twice, which saves most of the work at each node.

A walk that does not look for repeats can never leave one: below the second visit lies the same way to a
third. So if it ever met a state twice, the current path still shows it, and looking now and then is enough.
This loop does not say which call faulted either. In both cases `backtracking` starts again. It
is native only: in Python, looking for repeats is a small part of the work.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.compiler.types.infer import States
from searchcore.core.errors import NotCompilable
from searchcore.core.problem import hook
from searchcore.parts.native.position import flattened, is_over, unflattened
from searchcore.parts.native.primitives import defines, without_actions
from searchcore.parts.native.space import is_infinite
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED
from searchcore.parts.python.position import Start
from searchcore.parts.python.walk import Walked
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

__unchecked__ = True

_GAVE_UP, _PAUSED = -1, -2
_DEEPEST = 256


def quick_count(run: Run, wanted: int, start: Start | None = None) -> Walked | None:
    """Count up to `wanted` goals, in the whole tree or in a piece; `None` if the careful walk is needed."""
    problem = run.problem
    if start is None:
        states, places, over = States(problem.initial_states()), None, None
    else:
        states, places, _, over = flattened(problem, start)
    # Under a key, states can go on changing while their keys repeat.
    if not states or hook(problem, "key") or getattr(problem, "_bad_step", None):
        return None
    if start is not None and len(start.position) > _DEEPEST:
        return None

    def repeats(placed: list[Any]) -> int:
        return int(len(set(map(problem.propagate, placed))) < len(placed))

    with suppress(NotCompilable):
        ending, counts, count, placed, places = _TALLY(
            run, problem, states, places, over, wanted, Callback(repeats)
        )
        if ending == _PAUSED:
            return Walked(counts, False, count, position=unflattened(placed, places))
        if ending != _GAVE_UP:
            partial = list(map(problem.propagate, placed)) if ending == STOPPED else None
            return Walked(counts, ending == STOPPED, count, None, partial)
    run.due = 0
    return None


def tally(problem: Any, states: Any, places: Any, over: Any, wanted: int, repeats: Any) -> Any:
    """Count up to `wanted` goals. `repeats(path)` looks at a list of states, taken before `propagate`."""
    watch, like = Watch(), p.settle("state", states[0])
    children, path, standing = Vec(like), Vec(like), Vec(0)
    levels = Vec((0, 0, p.scratch_mark()))  # the next child, the end of the children, the scratch in use
    levels.reserve(_DEEPEST + 1)
    for state in states:
        children.append(p.settle("state", state))
    first, end, top = 0, len(children), p.scratch_mark()
    ending, generated = EXHAUSTED, end
    count = depth = deepest = 0
    if places is not None:
        depth, generated = (len(places) >> 1) - 1, 0
        for level in range(depth + 1):
            first, end = places[2 * level], places[2 * level + 1]
            levels[level], generated = (first, end, top), generated + end - first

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
        if defines(problem, "propagate"):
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
        if p.unlikely(watch.is_due() | (depth > deepest)):
            if depth > _DEEPEST:
                ending = _GAVE_UP
            elif watch.is_due():
                path.clear()
                for level in range(depth):
                    path.append(children[levels[level][0] - 1])
                if p.call_back(repeats, path.as_list()):
                    ending = _GAVE_UP
                elif ending != SOLVED and watch.stopped():
                    ending = STOPPED
                elif over is not None and ending != SOLVED and is_over(over, watch, depth, end):
                    ending, levels[depth - 1] = _PAUSED, (first - 1, end, top)
            if ending != EXHAUSTED:
                break
            deepest = max(deepest, depth)
        watch.expanded += 1
        first = children.size = end
        for _, child, weight in without_actions(problem.successors(state)):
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
    if over is not None and ending == _PAUSED:
        for i in range(end):
            path.append(children[i])
        for level in range(depth):
            standing.append(levels[level][0])
            standing.append(levels[level][1])
    return ending, (watch.expanded, generated, deepest, pruned), count, path.as_list(), standing.as_list()


_TALLY = Kernel(tally)
