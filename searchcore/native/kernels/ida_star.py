"""Iterative-deepening A*: the twin of `engines.ida_star`. States stay unpacked, in scratch memory."""

from __future__ import annotations

from typing import Any

from searchcore.native.kernels import primitives as p
from searchcore.native.kernels.nodes import EXHAUSTED, SOLVED, STOPPED
from searchcore.native.kernels.space import Space, is_infinite
from searchcore.native.kernels.trail import Trail
from searchcore.native.kernels.vec import Vec
from searchcore.native.kernels.watch import Watch
from searchcore.run import PARTIAL_STATES


def ida_star(problem: Any, starts: Any, cap: Any) -> Any:
    space, watch = Space(problem, starts), Watch()
    children = Vec((space.state, space.zero))  # `(state, cost)` of the children of each state on the path
    levels = Vec((0, 0, p.scratch_mark()))  # for each of those: the next child, the end, the scratch in use
    trail, mark = Trail(space.key_like), p.scratch_mark()
    generated = deepest = pruned = iterations = 0
    bound = beyond = p.amount("priority", 0)
    ending, more = EXHAUSTED, True

    while ending == EXHAUSTED and more and (cap is None or bound <= cap):
        iterations, more = iterations + 1, False
        p.scratch_rewind(mark)
        children.clear()
        for start in starts:
            children.append((p.settle("state", start), space.zero))
        first, cost = 0, space.zero

        while True:
            # Of the new steps, which hold weights so far, keep those within the bound.
            end, depth = first, len(trail)
            for i in range(first, len(children)):
                child, weight = children[i]
                if depth and space.key(child) == trail[depth - 2 if depth > 1 else 0]:
                    continue
                generated += 1
                total, estimate = space.add(cost, weight), space.heuristic(child)
                priority = p.amount("priority", space.add(total, max(estimate, p.amount("estimate", 0))))
                if priority <= bound:
                    children[end] = child, total
                    end += 1
                    continue
                pruned += 1
                if not is_infinite(priority) and (not more or priority < beyond):
                    beyond, more = priority, True

            top, state = p.scratch_mark(), space.state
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
            for step in space.steps(state):
                children.append(step)

    path = Vec((space.state, space.zero))
    for depth in range(len(levels) if ending == SOLVED else min(len(levels), PARTIAL_STATES)):
        path.append(children[levels[depth][0] - 1])
    return ending, (watch.expanded, generated, deepest, pruned, 0, iterations), path.as_list(), bound
