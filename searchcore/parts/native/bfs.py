"""Breadth-first search, one way and both ways: the twins of `engines.bfs` and `engines.bidirectional`."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.nodes import EXHAUSTED, SOLVED, STOPPED, Nodes
from searchcore.parts.native.space import Space
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch

__unchecked__ = True


class Weights:
    """The least and the greatest weight seen."""

    def __init__(self, zero: Any) -> None:
        self.least = self.most = zero - 1

    def note(self, weight: Any) -> None:
        if p.unlikely(weight != self.most):
            self.least = weight if weight < self.least or self.least < 0 else self.least
            self.most = weight if weight > self.most else self.most

    def skim(self, steps: Vec[Any]) -> int:
        """Note these steps and drop them, since the answer is known. Gives their number."""
        for _, weight in steps:
            self.note(weight)
        count, steps.size = steps.size, 0
        return count

    def equal(self) -> bool:
        return bool(self.least == self.most)


def bfs(problem: Any, starts: Any, key_range: int | None, cap: Any) -> Any:
    """The nodes, in the order that they were made, are the queue."""
    space, watch = Space(problem, starts), Watch()
    nodes, weights = Nodes(space, starts, key_range), Weights(space.zero)
    generated = pruned = layer_end = 0
    node, goal, cost, finished = -1, -1, space.zero, False

    while nodes.stage(watch):
        generated += len(nodes.steps)
        for i in range(len(nodes.steps)):
            child, weight = nodes.steps[i]
            if node >= 0:
                weights.note(weight)
            known = nodes.table.find(i)
            if (known >= 0 and cap is None) or goal >= 0:
                continue
            total = space.add(cost, weight)
            if cap is not None and known >= 0 and not total < nodes.costs[known]:
                continue
            if cap is not None and total > cap:
                pruned += 1
                continue
            new = nodes.add(i, node, total)
            if space.is_goal(child):
                goal = new

        node += 1
        if node == layer_end:
            layer_end = len(nodes)
            finished = goal >= 0 or node == layer_end
        if finished or watch.stopped():
            break
        watch.expanded += 1
        cost = nodes.costs[node]
        nodes.expand(nodes.state(node))
        if goal >= 0:
            generated += weights.skim(nodes.steps)

    ending = SOLVED if goal >= 0 else EXHAUSTED if finished else STOPPED
    path = nodes.path(len(nodes) - 1 if ending == STOPPED else goal, ending == SOLVED)
    return ending, (watch.expanded, generated, len(nodes), pruned), path, finished and weights.equal()


def bidirectional(problem: Any, starts: Any, start_count: int, key_range: int | None, cap: Any) -> Any:
    """Both sides share one table. `starts` holds the start states, then the goals.

    Gives the path from a start, and from a goal, to the two ends of the step where the sides met.
    """
    space, watch = Space(problem, starts, use_key=False), Watch()
    nodes, weights = Nodes(space, starts, key_range), Weights(space.zero)
    is_back = Vec(0, "u1")
    generated = steps = 0
    node = met_forward = met_back = newest = -1
    first, end = 0, 0  # the nodes of the layer being expanded, as it goes
    forward, backward = (0, 0), (0, 0)  # the nodes of each side's last layer
    back, finished, layer_start = False, False, 0

    while nodes.stage(watch):
        generated += len(nodes.steps)
        for i in range(len(nodes.steps)):
            if node >= 0:
                weights.note(nodes.steps[i][1])
            elif i == start_count:
                forward, back, layer_start = (0, len(nodes)), True, len(nodes)
            known = nodes.table.find(i)
            if known < 0:
                new = nodes.add(i, node, nodes.steps[i][1])
                is_back.append(back)
                newest = newest if back else new
            elif is_back[known] != back and (
                max(met_forward, met_back) < 0 or (node < 0 and known < met_forward)
            ):
                met_forward, met_back = (known, node) if back else (node, known)

        if first == end:
            if back:
                backward = layer_start, len(nodes)
            else:
                forward = layer_start, len(nodes)
            sizes = forward[1] - forward[0], backward[1] - backward[0]
            finished = met_forward >= 0 or min(sizes) == 0
            if finished or (
                cap is not None and (not weights.equal() or p.multiply(steps, weights.most) > cap)
            ):
                finished = True
                break
            back, layer_start, steps = sizes[1] < sizes[0], len(nodes), steps + 1
            first, end = backward if back else forward
        if watch.stopped():
            break
        watch.expanded += 1
        node, first = first, first + 1
        state = nodes.state(node)
        if back:
            nodes.expand(state, backward=True)
        else:
            nodes.expand(state)
        if met_forward >= 0:
            generated += weights.skim(nodes.steps)

    ending = SOLVED if met_forward >= 0 else EXHAUSTED if finished else STOPPED
    head = nodes.states_to(newest if ending == STOPPED else met_forward, ending == SOLVED)
    counts = watch.expanded, generated, len(nodes)
    return ending, counts, head, nodes.states_to(met_back, True), back, finished, weights.equal()
