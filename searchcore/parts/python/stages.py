"""The unfinished stages of a forward evaluation, each a dict of nodes."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf
from operator import itemgetter
from typing import Any

from searchcore.core.problem import hook
from searchcore.parts.protocols import STOPPED, Call
from searchcore.parts.python.recurrence import Evaluated, Recurrence, floor_through, stage_error, start_floor
from searchcore.parts.python.space import discard, route_to

Node = tuple[Any, Any, int, Any, Any, Any]
"""`(state, cost so far, depth, action taken, parent node, floor of any path through it)`."""

_FLOOR = itemgetter(5)


class Stages(Recurrence):
    """`layers` has the nodes that wait in each stage, by name. A total keeps no parents, and so no path."""

    __slots__ = ("action", "cost", "depth", "held", "layers", "node", "stage", "state", "waiting")

    def __init__(self, call: Call, objective: str) -> None:
        Recurrence.__init__(self, call, objective)
        self.dominance = None if self.adds else hook(self.problem, "dominance")
        self.key, self.stage_of = self.dominance or self.key, self.problem.stage
        self.floor = start_floor(self.problem, self.maximise) if self.bounded else -inf
        self.best: Any = None
        self.sweeps = 0

    def restart(self) -> None:
        """Begin a sweep."""
        self.layers: dict[Any, dict[Any, Node]] = {}
        self.order: list[Any] = []
        self.layer: dict[Any, Node] = {}
        self.waiting: Iterator[Node] = iter(())
        self.node: Any = None
        self.action = self.state = self.node
        self.stage, self.dropped, self.cost = -inf, inf, int(self.adds)
        self.sweeps, self.held, self.depth = self.sweeps + 1, 0, 0

    def children(self) -> Iterator[tuple[Any, Any]]:
        """Expand the state last popped, or at first give the starts: `(state, cost or share so far)`."""
        if self.node is None:
            steps = self.starts(int(self.adds))
        else:
            self.expanded += 1
            steps = self.successors(self.state)
        cost, generated = self.cost, self.generated
        for self.action, child, weight in steps:
            generated += 1
            if type(weight) is int or (weight := self.weight(weight, self.state)) is not None:
                if self.adds:
                    yield child, cost if self.counting else cost * weight
                else:
                    yield child, cost - weight if self.maximise else cost + weight
        self.generated = generated

    def arrive(self, goal: Any, cost: Any) -> None:
        """Count the child just given into `value`."""
        self.reached = True
        if self.adds:
            self.value += cost
        elif cost < self.value:
            self.value, self.best = cost, (goal, cost, self.depth, self.action, self.node)

    def offer(self, state: Any, cost: Any) -> None:
        """Put the child just given in its stage."""
        floor, stage_of, key = None, self.stage_of, self.key
        if self.bounded:
            floor = floor_through(cost, self.bound(state), state, self.maximise)
            if floor >= self.value:
                return self.drop(state, self.depth)
        if not (later := stage_of(state)) > self.stage:
            raise stage_error(self.state, self.stage, state, later)
        if (layer := self.layers.get(later)) is None:
            layer = self.layers[later] = {}
            heappush(self.order, later)
        name = key(state) if key else state
        if (rival := layer.get(name)) is None:
            self.held += 1
            layer[name] = state, cost, self.depth, self.action, None if self.adds else self.node, floor
        elif self.adds:
            layer[name] = rival[0], rival[1] + cost, rival[2], None, None, floor
        elif cost < rival[1]:
            layer[name] = state, cost, self.depth, self.action, self.node, floor

    def drop(self, state: Any, depth: int) -> None:
        self.pruned += 1

    def pop(self) -> bool:
        """Go to the next state of this stage whose floor is under `value`. False if there is none."""
        for node in self.waiting:
            if not self.bounded or node[5] < self.value:
                self.node, self.state, self.cost, self.depth = node, node[0], node[1], node[2] + 1
                return True
            self.drop(node[0], node[2])
        return False

    def next_stage(self, width: int) -> bool:
        """Open the next stage, with its `width` most promising undominated states, or all for 0.

        False if none is left. `floor` then rises to the least floor that the sweep dropped.
        """
        self.stored, self.held = max(self.stored, self.held), self.held - len(self.layer)
        if not self.order:
            self.floor = max(self.floor, self.dropped)
            return False
        self.stage = heappop(self.order)
        self.layer = layer = self.layers.pop(self.stage)
        nodes: Any = self._undominated(layer) if self.dominance else layer.values()
        if width and len(layer) > width and len(nodes := list(nodes)) > width:
            ranked = sorted(nodes, key=_FLOOR)
            nodes, self.dropped = ranked[:width], min(self.dropped, ranked[width][5])
            self.pruned += len(ranked) - width
        self.waiting = iter(nodes)
        return True

    def _undominated(self, layer: dict[Any, Node]) -> Iterator[Node]:
        """The nodes that cost less than every one in their group that has used less."""
        if all(type(group) is int for group, _ in layer):
            names = sorted(layer)
        else:  # other groups may have no order, or like sets only a partial one
            numbers: dict[Any, int] = {}
            names = sorted(layer, key=lambda name: (numbers.setdefault(name[0], len(numbers)), name[1]))
        group, least = object(), inf
        for name in names:
            node = layer[name]
            if name[0] != group or node[1] < least:
                group, least = name[0], node[1]
                yield node
            else:
                self.drop(node[0], node[2])

    def interrupted(self) -> bool:
        """Whether it was a limit that kept the next stage from opening."""
        return False

    def report(self, outcome: Any) -> Any:
        stored = max(self.stored, self.held)
        counts = self.expanded, self.generated, stored, self.pruned, 0, 0 if self.adds else self.sweeps
        best, leader, floor, path = self.best and route_to(self.best), self.node, self.floor, ()
        if best and self.maximise:
            best = best._replace(cost=0 - best.cost)
        if outcome == STOPPED:
            layers = [self.layer, *self.layers.values()]
            if self.bounded:
                leader = min((min(layer.values(), key=_FLOOR) for layer in layers), key=_FLOOR)
                floor = max(floor, min(self.dropped, leader[5]))
            path = () if self.adds else route_to(leader).states
            for layer in layers:
                discard(layer)
        return Evaluated(outcome, counts, self.value, self.reached, best, path, floor)
