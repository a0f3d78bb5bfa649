"""Breadth-first search."""

from __future__ import annotations

from collections import deque
from math import inf
from typing import Any

from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Event, Observer, Result
from searchcore.engines import paths
from searchcore.engines.paths import Node, checked_weight
from searchcore.runtime.dispatch import Engine
from searchcore.runtime.run import Run


def bfs(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A path of the fewest steps, among those that weigh at most `max_cost`.

    `value` is the path's weight. The goal's layer is finished, and the result is `optimal` only if every
    weight seen was equal.
    """
    return _ENGINE(problem, backend, limits, observer, paths.cost_cap(max_cost))


def search(problem: Problem[Any, Any], run: Run, cap: Any) -> Result[Any, Any]:
    is_goal, successors, observe = problem.is_goal, problem.successors, run.observer
    key, capped = hook(problem, "key"), cap < inf
    seen: dict[Any, Node] = {}
    queue: deque[Node] = deque()
    expanded = generated = stored = pruned = depth = 0
    weights: set[Any] = set()
    usual, goal = None, None

    # The start states enter as the steps out of a node that is not there.
    node: Any = None
    state, cost = None, 0
    steps: Any = [(None, start, 0) for start in problem.initial_states()]
    while True:
        for action, child, weight in steps:
            generated += 1
            if weight is not usual and depth:
                weight = checked_weight(weight, state)
                if weight == inf:
                    continue
                usual = weight
                if len(weights) < 2:
                    weights.add(weight)
            name = key(child) if key else child
            # Under a cap, a longer but lighter path to a state may be the only one that fits.
            if name in seen and not (capped and cost + weight < seen[name][1]):
                continue
            if goal is not None:  # the layer is finished only for its weights
                continue
            if capped and cost + weight > cap:
                pruned += 1
                continue
            seen[name] = new = (child, cost + weight, depth, action, node)
            queue.append(new)
            stored += 1
            if observe:
                observe(Event("generate", child, depth))
            if is_goal(child):
                goal = new

        layer_done = goal is not None and queue[0][2] == goal[2]
        if not queue or layer_done or (expanded >= run.due and run.stopped(expanded)):
            break
        state, cost, depth, _, _ = node = queue.popleft()
        expanded += 1
        if observe:
            observe(Event("expand", state, depth))
        steps, depth = successors(state), depth + 1

    counts = expanded, generated, stored, pruned
    if goal is not None:
        if observe:
            observe(Event("goal", goal[0], goal[2]))
        return paths.solved(run, counts, paths.path_to(goal), layer_done and len(weights) < 2)
    if not queue:
        return paths.unsolvable(run, counts, cap)
    paths.discard(seen)
    return paths.stopped(run, counts, paths.path_to(queue[-1]).states)


_ENGINE = Engine(search, "paths.bfs")
