"""Best-first search: A*, Dijkstra's algorithm and greedy search are one loop with three priorities."""

from __future__ import annotations

from heapq import heappop, heappush
from math import inf
from typing import Any

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Event, Observer, Result
from searchcore.engines import paths
from searchcore.engines.paths import Node, checked_estimate, checked_weight
from searchcore.runtime.dispatch import Engine
from searchcore.runtime.run import Run


def astar(
    problem: Problem[S, A],
    *,
    weight: float = 1,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A cheapest path, given a heuristic that never overestimates; it need not be consistent.

    States are taken in order of `cost + weight * heuristic`, the newest first among equals. A `weight`
    above 1 is usually faster, and gives a path that costs at most `weight` times the least.
    """
    if not 0 <= weight < inf:
        raise InputError(f"weight must be a finite number, 0 or more, not {weight!r}")
    greed = 1 if weight == 1 else paths.plain(weight)
    return _ENGINE(problem, backend, limits, observer, greed, paths.cost_cap(max_cost))


def dijkstra(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A cheapest path, without looking at the heuristic."""
    return _ENGINE(problem, backend, limits, observer, 0, paths.cost_cap(max_cost))


def greedy(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """Some path, found by always taking the state with the lowest heuristic. Fast, and not optimal."""
    return _ENGINE(problem, backend, limits, observer, inf, paths.cost_cap(max_cost))


def proved_bound(priority: Any, greed: float) -> Any:
    """The lower bound on any solution's cost when the frontier's lowest priority is `priority`."""
    return priority if greed <= 1 else None if greed == inf else priority / greed


def _search(problem: Problem[Any, Any], run: Run, greed: float, cap: Any) -> Result[Any, Any]:
    """`greed` is the heuristic's share of the priority: 0 for Dijkstra, infinite for greedy search."""
    is_goal, successors, observe = problem.is_goal, problem.successors, run.observer
    key, heuristic = hook(problem, "key"), hook(problem, "heuristic") if greed else None
    by_estimate, capped = greed == inf, cap < inf
    reopens = capped or not by_estimate
    best: dict[Any, Node] = {}
    frontier: list[tuple[Any, int, Any, Node]] = []
    expanded = generated = pruned = reopened = age = depth = 0
    closest, least = None, inf

    # The start states enter as the steps out of a node that is not there.
    node: Any = None
    state, cost = None, 0
    steps: Any = [(None, start, 0) for start in problem.initial_states()]
    while True:
        for action, child, weight in steps:
            generated += 1
            if type(weight) is not int or weight < 0:
                weight = checked_weight(weight, state)
                if weight == inf:
                    continue
            total = cost + weight
            name = key(child) if key else child
            known = best.get(name)
            if known is not None and not (total < known[1] and reopens):
                continue
            estimate = heuristic(child) if heuristic else 0
            if type(estimate) is not int:
                estimate = checked_estimate(estimate, child)
            if estimate == inf or (capped and (total > cap or total + estimate > cap)):
                pruned += 1
                if observe:
                    observe(Event("prune", child, depth))
                continue
            reopened += known is not None
            best[name] = new = (child, total, depth, action, node)
            age -= 1
            heappush(frontier, (estimate if by_estimate else total + greed * estimate, age, name, new))
            if estimate <= least:
                closest, least = new, estimate
            if observe:
                observe(Event("generate", child, depth))

        while frontier:
            priority, _, name, node = heappop(frontier)
            if best[name] is node:
                break
        else:
            return paths.unsolvable(run, (expanded, generated, -age, pruned, reopened), cap)
        state, cost, depth, _, _ = node
        if is_goal(state):
            if observe:
                observe(Event("goal", state, depth))
            counts = expanded, generated, -age, pruned, reopened
            return paths.solved(run, counts, paths.path_to(node), greed <= 1, proved_bound(cost, greed))
        if expanded >= run.due and run.stopped(expanded):
            counts, partial = (expanded, generated, -age, pruned, reopened), paths.path_to(closest or node)
            paths.discard(best, frontier)
            return paths.stopped(run, counts, partial.states, proved_bound(priority, greed))
        expanded += 1
        if observe:
            observe(Event("expand", state, depth))
        steps, depth = successors(state), depth + 1


_ENGINE = Engine(_search, "paths.best_first")
