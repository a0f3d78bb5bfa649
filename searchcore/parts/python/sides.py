"""The two trees of a bidirectional search, which grow a layer at a time and ignore `key`."""

from __future__ import annotations

from typing import Any

from searchcore.parts.protocols import SOLVED, Call, Outcome, Route
from searchcore.parts.python.space import Node, discard, route_to
from searchcore.parts.python.tree import Everything, Tree


class Sides(Tree):
    """It is the tree of the side whose turn it is. A backward node's cost is the weight of its own step."""

    def __init__(self, call: Call, mode: Any = None) -> None:
        Tree.__init__(self, call)
        self.key, self.backward = None, False
        ends = self.problem.initial_states(), self.problem.goals()
        self.seen: list[dict[Any, Node]] = [{s: (s, 0, 0, None, None) for s in side} for side in ends]
        self.layers = [list(side.values()) for side in self.seen]
        self.generated = sum(map(len, self.seen))
        both = ((node, self.seen[1][s]) for s, node in self.seen[0].items() if s in self.seen[1])
        self.meeting: Any = next(both, None)
        self.met, self.layer = self.meeting is not None, self.layers[0]

    def width(self, backward: bool) -> int:
        """The size of a side's last layer."""
        return len(self.layers[backward])

    def turn_to(self, backward: bool) -> None:
        """Begin on a side's last layer."""
        self.backward, self.best = backward, self.seen[backward]
        self.successors = self.problem.predecessors if backward else self.problem.successors
        self.waiting, self.theirs = self.layers[backward][::-1], self.seen[not backward]
        self.layer = self.layers[backward] = []

    def pop(self) -> bool:
        """Go to the layer's next node. False if there is none."""
        if not self.waiting:
            return False
        self.node = node = self.waiting.pop()
        self.state, self.cost = node[0], 0 if self.backward else node[1]
        return True

    def push(self, state: Any) -> bool:
        """Add the child just given to its side. True if the other side has it too."""
        self.best[state] = child = self.child
        self.layer.append(child)
        return state in self.theirs

    def meet(self, state: Any) -> None:
        other, self.met, self.best = self.theirs[state], True, Everything()
        self.meeting = (other, self.child) if self.backward else (self.child, other)

    def step_weight(self) -> Any:
        """That weight; 0 before any step."""
        return self.usual if self.changes else 0

    def report(self, outcome: Any) -> Any:
        self.stored, newest = sum(map(len, self.seen)), next(reversed(self.seen[0].values()), None)
        if outcome.ending != SOLVED:
            self.best = self.seen[0]
            discard(self.seen[1])
            return Tree.report(self, outcome._replace(node=newest))
        forward, backward = self.meeting
        (cost, states, actions), tail = route_to(forward), route_to(backward)
        while backward is not None:
            cost, backward = cost + backward[1], backward[4]
        route = Route(cost, states + tail.states[-2::-1], actions + tail.actions[::-1])
        return self.counts(), Outcome(SOLVED, route, *outcome[2:])
