"""Beam search."""

from __future__ import annotations

from math import inf
from numbers import Integral
from operator import itemgetter
from typing import Any

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Event, Observer, Result
from searchcore.engines import paths
from searchcore.engines.paths import Node, checked_estimate, checked_weight
from searchcore.runtime.dispatch import Engine
from searchcore.runtime.run import Run

RAN_DRY = "the beam dropped states and ran dry; a greater width may find a path"


def beam(
    problem: Problem[S, A],
    *,
    width: int = 1000,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """Some path, found layer by layer, keeping the `width` states with the least `cost + heuristic`.

    Among equals it keeps the first generated. Fast, and not optimal. A beam that dropped states and then
    ran dry proves nothing: that is `LIMIT`.
    """
    if not isinstance(width, Integral) or width < 1:
        raise InputError(f"width must be a whole number, 1 or more, not {width!r}")
    return _ENGINE(problem, backend, limits, observer, int(width), paths.cost_cap(max_cost))


def _search(problem: Problem[Any, Any], run: Run, width: int, cap: Any) -> Result[Any, Any]:
    is_goal, observe = problem.is_goal, run.observer
    key, heuristic = hook(problem, "key"), hook(problem, "heuristic")
    kept: dict[Any, Node] = {}
    expanded = generated = stored = pruned = dropped = depth = 0
    layer: list[Any] = [None]  # the start states enter as the steps out of a node that is not there
    starts = [(None, start, 0) for start in problem.initial_states()]

    def is_new(name: Any, cost: Any) -> bool:
        return name not in kept or (cap < inf and cost < kept[name][1])

    while layer:
        leader, goal = layer[0], None
        candidates: list[tuple[Any, Any, Node]] = []
        for node in layer:
            state, cost = node[:2] if node else (None, 0)
            if node:
                if expanded >= run.due and run.stopped(expanded):
                    counts = expanded, generated, stored, pruned + dropped
                    paths.discard(kept)
                    return paths.stopped(run, counts, paths.path_to(leader).states)
                expanded += 1
                if observe:
                    observe(Event("expand", state, depth - 1))
            for action, child, weight in problem.successors(state) if node else starts:
                generated += 1
                total = cost + checked_weight(weight, state)
                name = key(child) if key else child
                if total == inf or not is_new(name, total):
                    continue
                estimate = checked_estimate(heuristic(child), child) if heuristic else 0
                if estimate == inf or total > cap or total + estimate > cap:
                    pruned += 1
                    continue
                new = child, total, depth, action, node
                candidates.append((total + estimate, name, new))
                if observe:
                    observe(Event("generate", child, depth))
                if is_goal(child) and (goal is None or total < goal[1]):
                    goal = new
        if goal is not None:
            if observe:
                observe(Event("goal", goal[0], depth))
            counts = expanded, generated, stored, pruned + dropped
            return paths.solved(run, counts, paths.path_to(goal), False)

        layer = []
        for _, name, new in sorted(candidates, key=itemgetter(0)):
            if not is_new(name, new[1]):
                continue
            if len(layer) < width:
                kept[name] = new
                layer.append(new)
            else:
                dropped += 1
                if observe:
                    observe(Event("prune", new[0], depth))
        stored, depth = stored + len(layer), depth + 1

    counts = expanded, generated, stored, pruned + dropped
    if not dropped:
        return paths.unsolvable(run, counts, cap)
    run.stop_reason = RAN_DRY
    return paths.stopped(run, counts, paths.path_to(leader).states)


_ENGINE = Engine(_search, "paths.beam")
