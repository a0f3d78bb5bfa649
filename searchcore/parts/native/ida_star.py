"""Iterative-deepening A*: the twin of `engines.ida_star`. States stay unpacked, in scratch memory."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.nodes import EXHAUSTED, SOLVED, STOPPED
from searchcore.parts.native.space import Space
from searchcore.parts.native.trail import Trail
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch
from searchcore.runtime.run import PARTIAL_STATES

__unchecked__ = True


def ida_star(problem: Any, starts: Any, cap: Any) -> Any:
    p.blame_in_registers()
    space, watch = Space(problem, starts), Watch()
    spare = Vec((space.state, space.zero))
    children = Vec((space.state, space.zero))  # `(state, cost)` of the children of each state on the path
    levels = Vec((0, 0, p.scratch_mark()))  # for each of those: the next child, the end, the scratch in use
    trail, mark = Trail(space.key_like), p.scratch_mark()
    kept = pruned = deepest = iterations = 0
    bound = beyond = p.amount("priority", 0)
    ending, endless = EXHAUSTED, inf if p.kind(bound) == "float" else 2**63 - 1

    def consider(child: Any, total: Any) -> None:
        nonlocal pruned, beyond
        estimate = max(space.heuristic(child), p.amount("estimate", 0))
        priority = p.amount("priority", space.add(total, estimate))
        if priority <= bound:
            children.append((child, total))
            return
        if p.kind(priority) == "int" and priority == endless:
            p.fault("a total outgrows 64 bits; scale the weights down")
        pruned, beyond = pruned + 1, min(beyond, priority)

    while ending == EXHAUSTED and bound != endless and (cap is None or bound <= cap):
        iterations, beyond = iterations + 1, endless
        p.scratch_rewind(mark)
        children.clear()
        for start in starts:
            consider(p.settle("state", start), space.zero)
        first, cost = 0, space.zero

        while True:
            end, top, state = children.size, p.scratch_mark(), space.state
            kept += end - first
            while True:
                if first < end:
                    (state, cost), first = children[first], first + 1
                    p.scratch_rewind(top)
                    if trail.push(space.key(state)):
                        levels.append((first, end, top))
                        break
                elif levels:
                    first, end, top = levels.pop()
                    trail.pop()
                else:
                    break
            if not levels:
                bound = beyond
                break

            deepest = max(deepest, len(levels))
            if space.is_goal(state):
                ending = SOLVED
                break
            if watch.stopped():
                ending = STOPPED
                break
            watch.expanded += 1
            first = children.size = end
            came_from = trail[max(len(trail) - 2, 0)]
            for child, weight in space.steps_from_one_place(state, spare):
                if space.key(child) != came_from:
                    consider(child, space.add(cost, weight))

    path = Vec((space.state, space.zero))
    for depth in range(len(levels) if ending == SOLVED else min(len(levels), PARTIAL_STATES)):
        path.append(children[levels[depth][0] - 1])
    return ending, (watch.expanded, kept + pruned, deepest, pruned, 0, iterations), path.as_list(), bound
