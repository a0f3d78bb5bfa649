"""Iterative-deepening A*."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Event, Observer, Result
from searchcore.engines import paths
from searchcore.engines.paths import Node, checked_estimate, checked_weight
from searchcore.runtime.dispatch import Engine
from searchcore.runtime.run import Run


def ida_star(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A cheapest path, given a heuristic that never overestimates, in memory that grows only with depth.

    It never returns to a state on the current path, but does revisit states by other paths: it suits
    spaces with few transpositions and few distinct costs.
    """
    return _ENGINE(problem, backend, limits, observer, paths.cost_cap(max_cost))


def _search(problem: Problem[Any, Any], run: Run, cap: Any) -> Result[Any, Any]:
    is_goal, successors, observe = problem.is_goal, problem.successors, run.observer
    key, heuristic = hook(problem, "key"), hook(problem, "heuristic")
    starts = [(None, start, 0) for start in problem.initial_states()]
    expanded = generated = deepest = pruned = iterations = 0
    bound: Any = 0

    while bound <= cap and bound < inf:
        iterations += 1
        beyond: Any = inf
        trail: dict[Any, None] = {}  # the keys on the current path, in order
        stack: list[tuple[Any, Node]] = []
        node: Any = None
        state, cost, depth = None, 0, 0
        steps: Any = starts
        came_from = here = object()
        while True:
            children = []
            for action, child, weight in steps:
                if type(weight) is not int or weight < 0:
                    weight = checked_weight(weight, state)
                name = key(child) if key else child
                if name == came_from or weight == inf:
                    continue
                generated += 1
                estimate = heuristic(child) if heuristic else 0
                if type(estimate) is not int:
                    estimate = checked_estimate(estimate, child)
                total = cost + weight
                priority = total + estimate if estimate > 0 else total
                if priority > bound:
                    beyond, pruned = min(beyond, priority), pruned + 1
                elif name not in trail:
                    children.append((name, (child, total, depth, action, node)))
                if observe:
                    observe(Event("prune" if priority > bound else "generate", child, depth))
            stack += reversed(children)
            if not stack:
                break

            here, node = stack.pop()
            state, cost, depth, _, _ = node
            while len(trail) > depth:
                trail.popitem()
            came_from = next(reversed(trail)) if trail else here
            trail[here] = None
            deepest = max(deepest, depth + 1)
            if is_goal(state):
                if observe:
                    observe(Event("goal", state, depth))
                counts = expanded, generated, deepest, pruned, 0, iterations
                return paths.solved(run, counts, paths.path_to(node), True)
            if expanded >= run.due and run.stopped(expanded):
                counts = expanded, generated, deepest, pruned, 0, iterations
                result = paths.stopped(run, counts, paths.path_to(node).states, bound)
                paths.discard(trail, stack)
                return result
            expanded += 1
            if observe:
                observe(Event("expand", state, depth))
            steps, depth = successors(state), depth + 1
        bound = beyond
    return paths.unsolvable(run, (expanded, generated, deepest, pruned, 0, iterations), cap)


_ENGINE = Engine(_search, "paths.ida_star")
