"""The unfinished stages of a forward evaluation, each a dict of nodes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from heapq import heappop, heappush
from math import inf
from operator import itemgetter
from typing import Any

from searchcore.core.problem import hook
from searchcore.parts.protocols import STOPPED, Call, Route
from searchcore.parts.python.recurrence import Evaluated, Recurrence, floor_through, stage_error, start_floor
from searchcore.parts.python.space import discard, partial_to, route_to

Node = tuple[Any, Any, int, Any, Any, Any]
"""`(state, cost so far, depth, action taken, parent node, floor of any path through it)`."""

LARGE = 1024
"""The floor is brought up to date within a sweep at each stage that has more states than this."""

_COST, _FLOOR = itemgetter(1), itemgetter(5)
_GROUP, _USED = itemgetter(0), itemgetter(1)
_HOPELESS = "its bound cannot beat the best so far"


class Stages(Recurrence):
    """`layers` has the nodes that wait in each stage, by name. A total keeps no parents, and so no path.

    `dropped` is the least floor that this sweep has dropped for want of width; with no bound, a rank.

    The order within a stage decides ties, and is the same as the native twin's: that of the first offers.
    So a hopeless state of the very next stage holds its place until that opens.
    """

    __slots__ = (
        *("action", "best", "cost", "depth", "dropped", "held", "layer", "layers", "node", "order"),
        *("stage", "state", "thrifty", "told", "waiting"),
    )

    def __init__(self, call: Call, objective: str, *given: Any) -> None:
        Recurrence.__init__(self, call, objective)
        self.stage_of, self.dominance = self.hooks()
        self.key, self.probing = self.dominance or self.key, not self.adds
        self.floor = start_floor(self.problem, self.maximise) if self.bounded else -inf
        self.best: Any = None
        self.told, self.sweeps, self.thrifty = self.best, 0, False

    def hooks(self) -> tuple[Any, Any]:
        return self.problem.stage, None if self.adds else hook(self.problem, "dominance")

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

    def expand(self) -> Iterator[tuple[Any, Any]]:
        """Put the children of the state last popped, or at first the starts, in their stages.

        The goals among them are given instead, as `(state, cost or share so far)`.
        """
        is_goal, stage_of, key, successors = self.is_goal, self.stage_of, self.key, self.successors
        parent, so_far, depth, adds, floor = self.node, self.cost, self.depth, self.adds, None
        if parent is None:
            steps = self.starts(int(adds))
        else:
            self.expanded += 1
            steps = successors(self.state)
        for action, child, weight in steps:
            self.generated += 1
            if type(weight) is not int and (weight := self.weight(weight, self.state)) is None:
                continue
            if adds:
                cost = so_far if self.counting else so_far * weight
            else:
                cost = so_far - weight if self.maximise else so_far + weight
            if is_goal(child):
                self.action = action
                yield child, cost
                continue
            if not (later := stage_of(child)) > self.stage:
                raise stage_error(self.state, self.stage, child, later)
            if self.bounded:
                floor = floor_through(cost, self.bound(child), child, self.maximise)
                if floor >= self.value and later != self.stage + 1:
                    self.drop((child, cost, depth), _HOPELESS)
                    continue
            if (layer := self.layers.get(later)) is None:
                layer = self.layers[later] = {}
                heappush(self.order, later)
            name = key(child) if key else child
            if (rival := layer.get(name)) is None:
                self.held += 1
                layer[name] = child, cost, depth, action, None if adds else parent, floor
            elif adds:
                layer[name] = rival[0], rival[1] + cost, rival[2], None, None, floor
            elif cost < rival[1]:
                layer[name] = child, cost, depth, action, parent, floor

    def arrive(self, goal: Any, cost: Any) -> None:
        """Count the goal just given into `value`."""
        self.reached = True
        if self.adds:
            self.value += cost
        elif cost < self.value:
            self.value, self.best = cost, (goal, cost, self.depth, self.action, self.node)

    def announce(self) -> None:
        """Tell the call of the best path, if it is new, and of the floor."""
        if self.bounded:
            self.call.best.prove(self.signed(self.floor))
        if self.best is not self.told:
            self.told = node = self.best
            self.call.best.offer(self.call, self.signed(self.value), self.counts(), self._route(), node)

    def _route(self) -> Callable[[Any], Route]:
        return _heaviest_route if self.maximise else route_to

    def drop(self, node: Any, reason: str) -> None:
        self.pruned += 1

    def pop(self) -> bool:
        """Go to the next state of this stage whose floor is under `value`. False if there is none."""
        for node in self.waiting:
            if not self.bounded or node[5] < self.value:
                self.node, self.state, self.cost, self.depth = node, node[0], node[1], node[2] + 1
                return True
            self.drop(node, _HOPELESS)
        return False

    def next_stage(self, width: int, roomy: int) -> bool:
        """Open the next stage, with its `width` most promising undominated states, or all for 0.

        Until the sweep has dropped a state, a stage of up to `roomy` is kept whole. False if no stage is
        left: `floor` then rises to the least floor that the sweep dropped.
        """
        if self.held > self.stored:
            self.stored = self.held
        self.held -= len(self.layer)
        if not self.order:
            self.floor = max(self.floor, self.dropped) if self.bounded else self.floor
            return False
        self.stage = heappop(self.order)
        self.layer = layer = self.layers.pop(self.stage)
        if self.bounded and len(layer) > LARGE and not self.layers:
            self.floor = max(self.floor, min(self.dropped, *map(_FLOOR, layer.values())))
        self.waiting = iter(self.chosen(layer, width, roomy))
        return True

    def chosen(self, layer: dict[Any, Node], width: int, roomy: int) -> Collection[Node]:
        nodes = self.hopeful(self._undominated(layer) if self.dominance else layer.values())
        if not width or len(nodes) <= width or (len(nodes) <= roomy and self.dropped == inf):
            return nodes
        return self.narrowed(nodes, width)

    def hopeful(self, nodes: Collection[Node]) -> Collection[Node]:
        if not self.bounded:
            return nodes
        kept = []
        for node in nodes:
            if node[5] < self.value:
                kept.append(node)
            else:
                self.drop(node, _HOPELESS)
        return kept

    def narrowed(self, nodes: Collection[Node], width: int) -> list[Node]:
        """The most promising, of more than `width`, in their order."""
        rank = _FLOOR if self.bounded else self._used if self.thrifty and self.dominance else _COST
        ranked = sorted(nodes, key=rank)
        self.dropped = min(self.dropped, rank(ranked[width]))
        for node in ranked[width:]:
            self.drop(node, "the beam is full")
        kept = set(map(id, ranked[:width]))
        return [node for node in nodes if id(node) in kept]

    def _used(self, node: Node) -> Any:
        return min(self.dominance(node[0])[1], 2**62)

    def _undominated(self, layer: dict[Any, Node]) -> list[Node]:
        """The nodes that cost less than every one in their group that has used less."""
        numbers = {
            group: number for number, group in enumerate({0: None} | dict.fromkeys(map(_GROUP, layer)))
        }
        names = sorted(layer, key=_USED if len(numbers) == 1 else lambda name: (numbers[name[0]], name[1]))
        group, least, nodes = object(), inf, []
        for name in names:
            node = layer[name]
            if name[0] != group or node[1] < least:
                group, least = name[0], node[1]
                nodes.append(node)
            else:
                self.drop(node, "another state of its stage dominates it")
        return nodes

    def is_proved(self) -> bool:
        """Whether the last sweep dropped nothing that could matter."""
        return bool(self.dropped == inf or (self.bounded and self.floor >= self.value))

    def interrupted(self) -> bool:
        """Whether it was a limit that kept the next stage from opening."""
        return False

    def counts(self) -> tuple[int, ...]:
        stored = max(self.stored, self.held)
        return self.expanded, self.generated, stored, self.pruned, 0, 0 if self.adds else self.sweeps

    def report(self, outcome: Any) -> Any:
        best, leader, floor, path = self.best and self._route()(self.best), self.node, self.floor, ()
        if outcome == STOPPED:
            layers = [self.layer, *self.layers.values()]
            if self.bounded:
                leader = min((min(layer.values(), key=_FLOOR) for layer in layers), key=_FLOOR)
                floor = max(floor, min(self.dropped, leader[5]))
            path = () if self.adds else partial_to(leader)
            for layer in layers:
                discard(layer)
        return Evaluated(outcome, self.counts(), self.value, self.reached, best, path, floor)


def _heaviest_route(node: Any) -> Route:
    return route_to(node)._replace(cost=0 - node[1])
