"""Beam search: the twin of `engines.beam`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.best_first import is_hopeless
from searchcore.parts.native.frontier import Heap
from searchcore.parts.native.nodes import EXHAUSTED, SOLVED, STOPPED, Nodes
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.space import Space
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch

__unchecked__ = True

_BETWEEN_LOOKS = 1 << 14


def beam(problem: Any, starts: Any, key_range: int | None, width: int, cap: Any) -> Any:
    """The nodes are the states kept. A layer's candidates wait apart, with their parents and costs."""
    space, watch = Space(problem, starts), Watch()
    nodes, ranking = Nodes(space, starts, key_range), Heap(p.amount("priority", 0))
    candidates, origins = Rows(space.state), Vec((0, space.zero))
    generated = pruned = dropped = layer_end = 0
    node, leader, goal, cost, ending = -1, -1, -1, space.zero, STOPPED

    def is_new(step: int, total: Any) -> bool:
        known = nodes.table.find(step)
        return known < 0 or (cap is not None and bool(total < nodes.costs[known]))

    def choose_layer() -> bool:
        """Keep the best candidates, or only the goal. False if a limit was hit."""
        nonlocal dropped
        while ranking:
            candidate = -ranking.pop()[1] if goal < 0 else goal
            p.scratch_rewind(nodes.mark)
            nodes.steps.clear()
            nodes.steps.append((candidates[candidate], space.zero))
            if not nodes.stage(watch) or (
                len(ranking) % _BETWEEN_LOOKS == _BETWEEN_LOOKS - 1 and not watch.allows(0)
            ):
                return False
            parent, total = origins[candidate]
            if is_new(0, total):
                if len(nodes) - layer_end < width:
                    nodes.add(0, parent, total)
                else:
                    dropped += 1
            if goal >= 0:
                break
        candidates.clear()
        origins.clear()
        return True

    while nodes.stage(watch):
        generated += len(nodes.steps)
        for i in range(len(nodes.steps)):
            child, weight = nodes.steps[i]
            total = space.add(cost, weight)
            if not is_new(i, total):
                continue
            estimate = space.heuristic(child)
            if is_hopeless(space, total, estimate, cap):
                pruned += 1
                continue
            if space.is_goal(child) and (goal < 0 or total < origins[goal][1]):
                goal = len(candidates)
            ranking.push(p.amount("priority", space.add(total, estimate)), -len(candidates))
            candidates.append(child)
            origins.append((node, total))

        node += 1
        if node == layer_end:
            if not choose_layer():
                break
            if goal >= 0 or node == len(nodes):
                ending = SOLVED if goal >= 0 else EXHAUSTED
                break
            leader, layer_end = node, len(nodes)
        if watch.stopped():
            break
        watch.expanded += 1
        cost = nodes.costs[node]
        nodes.expand(nodes.state(node))

    path = nodes.path(node if ending == SOLVED else leader, ending == SOLVED)
    return ending, (watch.expanded, generated, layer_end, pruned + dropped), path, dropped
