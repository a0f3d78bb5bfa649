"""Forward evaluation, one stage at a time: only unfinished stages, and the paths into them, are kept."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from math import inf
from operator import itemgetter
from typing import Any

from searchcore.core.problem import Problem, hook
from searchcore.core.result import Event, Result
from searchcore.engines.dp import common
from searchcore.engines.paths import discard
from searchcore.runtime.run import Run

WIDTHS = (16, 2048, 0)
"""With a bound, narrow sweeps go first, to find a good path to prune against. 0 is no limit."""

Node = tuple[Any, Any, Any, int, Any, Any]
"""`(floor of any path through it, cost so far, state, depth, action taken, parent node)`."""


class Layers(dict[int, dict[Any, Any]]):
    """The states that wait in each stage, by name."""

    def __init__(self) -> None:
        self._stages: list[int] = []

    def __missing__(self, stage: int) -> dict[Any, Any]:
        heapq.heappush(self._stages, stage)
        return self.setdefault(stage, {})

    def pop_earliest(self) -> tuple[int, dict[Any, Any]]:
        stage = heapq.heappop(self._stages)
        return stage, self.pop(stage)


def search(problem: Problem[Any, Any], run: Run, objective: str) -> Result[Any, Any]:
    if objective == "min" or objective == "max":
        return optimise(problem, run, objective == "max")
    return add_up(problem, run, objective == "sum")


def optimise(problem: Problem[Any, Any], run: Run, maximise: bool) -> Result[Any, Any]:
    """The best path: sweeps of growing width, until one has dropped nothing that could matter."""
    search = _Sweeps(problem, run, maximise)
    for width in WIDTHS if search.bound else WIDTHS[-1:]:
        search.sweep(width)
        if search.partial is not None or search.floor >= search.best_cost:
            break
    path = None
    if search.best is not None:
        states, actions = _path_to(search.best)
        path = (0 - search.best_cost if maximise else search.best_cost), states, actions
    partial = None if search.partial is None else _path_to(search.partial)[0]
    counts = search.expanded, search.generated, search.stored, search.pruned, 0, search.sweeps
    return common.best_result(run, counts, maximise, path, search.floor, partial)


class _Sweeps:
    def __init__(self, problem: Problem[Any, Any], run: Run, maximise: bool) -> None:
        self.problem, self.run, self.maximise = problem, run, maximise
        self.bound = hook(problem, "upper_bound" if maximise else "heuristic")
        self.dominance = hook(problem, "dominance")
        self.name = self.dominance or hook(problem, "key")
        self.floor = common.start_floor(problem, maximise)
        self.best: Node | None = None
        self.best_cost: Any = inf
        self.partial: Node | None = None
        self.expanded = self.generated = self.held = self.stored = self.pruned = self.sweeps = 0

    def sweep(self, width: int) -> None:
        """Go through the stages, expanding the `width` most promising states of each. Raises `floor`."""
        run, layers, dropped = self.run, Layers(), inf
        self.sweeps += 1
        self.held = 0
        self._offer([(None, start, 0) for start in self.problem.initial_states()], None, -inf, layers)
        while layers and self.floor < self.best_cost:
            stage, layer = layers.pop_earliest()
            nodes: Iterable[Node] = self._undominated(layer) if self.dominance else layer.values()
            if width and len(layer) > width and len(nodes := list(nodes)) > width:
                ranked = sorted(nodes, key=itemgetter(0))
                nodes, dropped = ranked[:width], min(dropped, ranked[width][0])
                self.pruned += len(ranked) - width
            for node in nodes:
                if node[0] >= self.best_cost:
                    self._prune(node[2], node[3])
                    continue
                if self.expanded >= run.due and run.stopped(self.expanded):
                    self._stop(node, [layer, *layers.values()], dropped)
                    return
                self.expanded += 1
                if run.observer:
                    run.observer(Event("expand", node[2], node[3]))
                self._offer(self.problem.successors(node[2]), node, stage, layers)
            self.stored = max(self.stored, self.held)
            self.held -= len(layer)
        self.floor = max(self.floor, dropped)

    def _offer(self, steps: Iterable[Any], parent: Any, stage: float, layers: Layers) -> None:
        """Put the state after each step in its stage, unless a better way there or to a goal is known."""
        problem, maximise, bound, observe = self.problem, self.maximise, self.bound, self.run.observer
        so_far, state, depth = (parent[1], parent[2], parent[3] + 1) if parent else (0, None, 0)
        for action, child, weight in steps:
            self.generated += 1
            if type(weight) is not int and (weight := common.step_weight(weight, state, maximise)) is None:
                continue
            if observe:
                observe(Event("generate", child, depth))
            cost = so_far - weight if maximise else so_far + weight
            if problem.is_goal(child):
                if observe:
                    observe(Event("goal", child, depth))
                if cost < self.best_cost:
                    self.best_cost, self.best = cost, (cost, cost, child, depth, action, parent)
                continue
            floor = common.floor_through(cost, bound(child), child, maximise) if bound else -inf
            if floor >= self.best_cost:
                self._prune(child, depth)
                continue
            if not (later := problem.stage(child)) > stage:
                raise common.stage_error(state, stage, child, later)
            layer, name = layers[later], self.name(child) if self.name else child
            rival = layer.get(name)
            if rival is None or cost < rival[1]:
                self.held += rival is None
                layer[name] = (floor, cost, child, depth, action, parent)

    def _undominated(self, layer: dict[Any, Node]) -> Iterator[Node]:
        """The nodes that cost less than every one in their group that has used less."""
        group, least = None, inf
        for name in sorted(layer):
            node = layer[name]
            if name[0] != group or node[1] < least:
                group, least = name[0], node[1]
                yield node
            else:
                self._prune(node[2], node[3])

    def _prune(self, state: Any, depth: int) -> None:
        self.pruned += 1
        if self.run.observer:
            self.run.observer(Event("prune", state, depth))

    def _stop(self, node: Node, waiting: list[dict[Any, Node]], dropped: Any) -> None:
        self.partial, self.stored = node, max(self.stored, self.held)
        if self.bound:
            tops = (min(layer.values(), key=itemgetter(0)) for layer in waiting)
            self.partial = min(tops, key=itemgetter(0))
            self.floor = max(self.floor, min(dropped, self.partial[0]))
        for layer in waiting:
            discard(layer)


def _path_to(node: Node) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    states, actions = [], []
    while node is not None:
        _, _, state, _, action, node = node
        states.append(state)
        actions.append(action)
    return tuple(states[::-1]), tuple(actions[-2::-1])


def add_up(problem: Problem[Any, Any], run: Run, weighted: bool) -> Result[Any, Any]:
    """The number of paths to a goal or, if `weighted`, the sum of their products of weights.

    No path is kept, so after a stop `partial` is empty.
    """
    is_goal, key, observe = problem.is_goal, hook(problem, "key"), run.observer
    layers = Layers()
    nodes: Iterator[Any] = iter(())
    expanded = generated = held = stored = in_stage = 0
    total: Any = 0
    reached = False

    # A node is `[state, total over the paths into it, depth]`. The first stands before the start states.
    state, into, depth, stage = None, 1, -1, -inf
    steps: Any = [(None, start, 1) for start in problem.initial_states()]
    while True:
        for _, child, weight in steps:
            generated += 1
            share = into * common.number(weight, state) if weighted else into
            if observe:
                observe(Event("generate", child, depth + 1))
            if is_goal(child):
                total += share
                reached = True
                if observe:
                    observe(Event("goal", child, depth + 1))
                continue
            if not (later := problem.stage(child)) > stage:
                raise common.stage_error(state, stage, child, later)
            layer, name = layers[later], key(child) if key else child
            if name in layer:
                layer[name][1] += share
            else:
                layer[name] = [child, share, depth + 1]
                held += 1

        stored = max(stored, held)
        if (node := next(nodes, None)) is None:
            if not layers:
                return common.total_result(run, (expanded, generated, stored), total, reached)
            stage, layer = layers.pop_earliest()
            held, in_stage, nodes = held - in_stage, len(layer), iter(layer.values())
            node = next(nodes)
        if expanded >= run.due and run.stopped(expanded):
            for layer in layers.values():
                discard(layer)
            return common.total_result(run, (expanded, generated, stored), total, reached, ())
        state, into, depth = node
        expanded += 1
        if observe:
            observe(Event("expand", state, depth))
        steps = problem.successors(state)
