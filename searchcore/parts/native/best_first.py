"""A*, Dijkstra's algorithm and greedy search: the twin of `engines.best_first`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.frontier import Frontier
from searchcore.parts.native.nodes import EXHAUSTED, SOLVED, STOPPED, Nodes
from searchcore.parts.native.space import Space, is_infinite
from searchcore.parts.native.watch import Watch

__unchecked__ = True


def is_hopeless(space: Space, cost: Any, estimate: Any, cap: Any) -> bool:
    """Whether a state is a dead end, or cannot lead to a goal within the cap, if there is one."""
    return is_infinite(estimate) or (cap is not None and (cost > cap or space.add(cost, estimate) > cap))


def best_first(problem: Any, starts: Any, key_range: int | None, greed: Any, cap: Any, *, order: str) -> Any:
    """`order` is "cost", "sum", "weighted" or "estimate". A node that was bettered has its cost negated."""
    space, watch = Space(problem, starts), Watch()
    nodes, priority = Nodes(space, starts, key_range), p.amount("priority", 0)
    frontier = Frontier(priority)
    reopens = cap is not None or order != "estimate"
    generated = pruned = reopened = 0
    node, closest, least, cost, ending = -1, -1, p.amount("estimate", 0), space.zero, STOPPED

    def relax(i: int, child: Any, weight: Any) -> None:
        nonlocal generated, pruned, reopened, closest, least
        generated += 1
        total = space.add(cost, weight)
        known = nodes.table.find(i)
        if known >= 0 and not (reopens and total < nodes.costs[known]):
            return
        estimate = 0 if order == "cost" else space.heuristic(child)
        if is_hopeless(space, total, estimate, cap):
            pruned += 1
            return
        if known >= 0:
            reopened += 1
            nodes.costs[known] = -nodes.costs[known]
        new = nodes.add(i, node, total)
        share = p.multiply(greed, estimate) if order == "weighted" else estimate
        frontier.push(p.amount("priority", share if order == "estimate" else space.add(total, share)), new)
        if estimate <= least or closest < 0:
            closest, least = new, p.amount("estimate", estimate)

    while nodes.stage(watch):
        for i in range(len(nodes.steps)):
            relax(i, *nodes.steps[i])

        node = -1
        while node < 0 and frontier:
            priority, node = frontier.pop()
            node = -1 if nodes.costs[node] < 0 else node
        if node < 0:
            ending = EXHAUSTED
            break
        state, cost = nodes.state(node), nodes.costs[node]
        if space.is_goal(state):
            ending = SOLVED
            break
        if watch.stopped():
            break
        watch.expanded += 1
        for child, weight in nodes.expand_at_once(state, watch):
            relax(0, child, weight)

    path = nodes.path(closest if ending == STOPPED else node, ending == SOLVED)
    return ending, (watch.expanded, generated, len(nodes), pruned, reopened), path, priority
