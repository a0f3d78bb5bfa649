"""Best-first search: A*, Dijkstra's algorithm and greedy search are one loop with three priorities."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.core.costs import cost_cap, is_beyond, plain
from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.paths.results import fitted, path_result
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED, Outcome
from searchcore.parts.python.tree import Frontier
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run


@declare("path", rank=40)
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
    greed = 1 if weight == 1 else plain(weight)
    return _RUNNER(problem, backend, limits, observer, greed, cost_cap(max_cost))


@declare("path", rank=30)
def dijkstra(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """Dijkstra's algorithm, or uniform-cost search: a cheapest path, found without the heuristic."""
    return _RUNNER(problem, backend, limits, observer, 0, cost_cap(max_cost))


@declare("path", rank=60, needs=("heuristic",))
def greedy(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """Some path, found by always taking the state with the lowest heuristic. Fast, and not optimal."""
    return _RUNNER(problem, backend, limits, observer, inf, cost_cap(max_cost))


def best_first(tree: Frontier, order: str, cap: Any, greed: Any) -> Outcome:
    """Expand states in `order` of their "cost", "estimate" or "sum", where `greed` weights the estimate."""
    guided, by_estimate = order != "cost", order == "estimate"
    reopening = cap is not None or not by_estimate
    closest, least, is_goal = tree.node, None, tree.is_goal
    while True:
        for state, cost in tree.children(reopening):
            estimate = tree.heuristic(state) if guided else 0
            if estimate == inf or (cap is not None and is_beyond(cost, estimate, cap)):
                tree.prune(state)
                continue
            share = estimate if greed is None else greed * estimate
            node = tree.push(state, cost, share if by_estimate else cost + share)
            if least is None or estimate <= least:
                closest, least = node, estimate
        if not tree.pop():
            return Outcome(EXHAUSTED)
        if is_goal(tree.state):
            return Outcome(SOLVED, tree.node)
        if tree.stopped():
            return Outcome(STOPPED, closest, bound=tree.priority)


def _solve(run: Run, greed: float, cap: Any) -> Result[Any, Any]:
    """`greed` is the heuristic's share of the priority: 0 for Dijkstra, infinite for greedy search."""
    order, weight = _ORDERS.get(greed) or ("sum", greed)
    if greed == 1 and not hook(run.problem, "heuristic"):
        order = "cost"  # the same search, so it may as well have Dijkstra's kernel
    counts, (ending, path, _, bound) = _LOOP(run, fitted(run, cap), weight, mode=order)
    if greed > 1 and ending != EXHAUSTED:
        bound = None if greed == inf else (path.cost if ending == SOLVED else bound) / greed
    return path_result(run, cap, counts, (ending, path, greed <= 1, bound))


_ORDERS = {0: ("cost", None), 1: ("sum", None), inf: ("estimate", None)}
_LOOP = Loop(best_first, Frontier, path=True)
_RUNNER = Runner(_solve)
