"""Breadth-first search from both ends."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.core.errors import ProblemError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Event, Observer, Result
from searchcore.engines import bfs, paths
from searchcore.engines.paths import Node, Path, checked_weight
from searchcore.runtime.dispatch import Engine
from searchcore.runtime.run import Run


def bidirectional_bfs(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A path of the fewest steps, found by growing the smaller side by a whole layer until they meet.

    The problem needs `goals` and `predecessors`; its `key` is ignored. `value` and `optimal` are as in
    `bfs`, which takes over under a `max_cost` if the weights turn out to differ.
    """
    if not (callable(getattr(problem, "goals", None)) and callable(getattr(problem, "predecessors", None))):
        name = type(problem).__name__
        raise ProblemError(f"bidirectional_bfs needs {name} to define goals() and predecessors(state)")
    return _ENGINE(problem, backend, limits, observer, paths.cost_cap(max_cost))


def _joined(forward: Node, backward: Node) -> Path:
    """The path through the state where the two sides met. A backward node holds its step's weight."""
    head, tail = paths.path_to(forward), paths.path_to(backward)
    cost = head.cost
    while backward is not None:
        cost, backward = cost + backward[1], backward[4]
    return Path(cost, head.states + tail.states[-2::-1], head.actions + tail.actions[::-1])


def _search(problem: Problem[Any, Any], run: Run, cap: Any) -> Result[Any, Any]:
    observe = run.observer
    seen: list[dict[Any, Node]] = [
        {state: (state, 0, 0, None, None) for state in ends}
        for ends in (problem.initial_states(), problem.goals())
    ]
    layers = [list(side.values()) for side in seen]
    met = next(((node, seen[1][state]) for state, node in seen[0].items() if state in seen[1]), None)
    expanded, generated, steps = 0, len(seen[0]) + len(seen[1]), 0
    weights: set[Any] = set()
    usual, halted = None, False

    while met is None and layers[0] and layers[1] and not halted and steps * (usual or 0) <= cap:
        back = len(layers[1]) < len(layers[0])
        mine, theirs, layer = seen[back], seen[not back], []
        neighbours = problem.predecessors if back else problem.successors
        for node in layers[back]:
            if expanded >= run.due and run.stopped(expanded):
                halted = True
                break
            state, cost, depth, _, _ = node
            expanded += 1
            if observe:
                observe(Event("expand", state, depth))
            for action, child, weight in neighbours(state):
                generated += 1
                if weight is not usual or usual is None:
                    weight = checked_weight(weight, state)
                    if weight == inf:
                        continue
                    usual = weight
                    if len(weights) < 2:
                        weights.add(weight)
                if child in mine or met is not None:  # once met, the layer is finished only for its weights
                    continue
                mine[child] = new = (child, weight if back else cost + weight, depth + 1, action, node)
                layer.append(new)
                if observe:
                    observe(Event("generate", child, depth + 1))
                if child in theirs:
                    met = (theirs[child], new) if back else (new, theirs[child])
        layers[back], steps = layer, steps + 1
        if cap < inf and len(weights) > 1:
            return bfs.search(problem, run, cap)

    counts = expanded, generated, len(seen[0]) + len(seen[1])
    if met is not None and (path := _joined(*met)).cost <= cap:
        if observe:
            observe(Event("goal", path.states[-1], len(path.actions)))
        return paths.solved(run, counts, path, len(weights) < 2 and not halted)
    if not halted:
        return paths.unsolvable(run, counts, cap)
    partial = paths.path_to(next(reversed(seen[0].values())))
    for side in seen:
        paths.discard(side)
    return paths.stopped(run, counts, partial.states)


_ENGINE = Engine(_search, "paths.bidirectional")
