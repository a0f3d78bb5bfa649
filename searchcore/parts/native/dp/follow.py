"""The actions along a long path, found natively, where a replay in Python would outlast the search."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.space import Space
from searchcore.parts.native.vec import Vec

__unchecked__ = True


def follow(problem: Any, starts: Any, targets: Any, some_action: Any, maximise: bool) -> Any:
    """Take the best step to each target's key in turn: `(weight, actions, states if they may differ)`."""
    space = Space(problem, starts)
    state, total = space.state, space.zero
    like = p.settle("action", some_action[0])
    actions, states = Vec(like), Vec(state)
    for i in range(1, len(targets)):
        wanted = space.key(p.settle("state", targets[i]))
        found, best, best_action, best_child = False, space.zero, like, state
        p.blame("successors", state)
        for action, child, weight in problem.successors(state):
            child, weight = p.settle("state", child), p.amount("cost", weight)
            if space.key(child) == wanted and (not found or (weight > best if maximise else weight < best)):
                found, best, best_action, best_child = True, weight, p.settle("action", action), child
        if not found:
            p.fault("key() merges states that have different steps")
        state, total = best_child, p.exact("cost", p.add(total, best))
        actions.append(best_action)
        if space.keyed:
            states.append(state)
    return total, actions.as_list(), states.as_list()
