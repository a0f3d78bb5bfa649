"""The search trees: packed states with their parents and costs. A node is a number."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.history import path_to
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.queues import Heap, queue_for
from searchcore.parts.native.space import Space
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import SOLVED, STOPPED

__unchecked__ = True

_BETWEEN_LOOKS = 1 << 14


class Tree(Space):
    """A node never changes: a better path to a state makes a new node, so paths stay made of real moves.

    `steps` holds the `(state, weight)` pairs waiting to be looked up; at first, the start states. `step` is
    the one last looked up, and `known` its state's node, or -1. In a `direct` tree, a state is its own slot
    in the table. There, the steps that lead nowhere new never enter `steps`, and that takes no branch.
    """

    backward = False
    """Whether it grows by `predecessors`."""

    def __init__(self, problem: Any, mode: Any, starts: Any, key_range: Any, use_key: bool = True) -> None:
        Space.__init__(self, problem, starts, use_key)
        self.table = StateTable(self.key_like, key_range)
        self.direct = self.table.dense and not self.keyed
        self.states = Rows(self.like) if self.keyed else self.table.keys
        self.parents, self.costs = Vec(0, "i4"), Vec(self.zero)
        self.costs.append(self.zero)  # so that `may_matter` has a cost to read, before there is any node
        self.costs.clear()
        self.steps = Vec((self.like, self.zero))
        for start in starts:
            self.steps.append((p.settle("state", start), self.zero))
            if self.direct:
                self.table.number_of(p.settle("state", start))
        self.mark, self.generated = p.scratch_mark(), len(starts)
        self.node: Any = -1
        self.state, self.cost, self.step, self.known = self.like, self.zero, 0, -1

    def children(self, reopening: bool) -> Iterator[tuple[Any, Any]]:
        if self.node >= 0:
            self.watch.expanded += 1
            self.fill_steps(self.backward, reopening)
        self.stage()
        for step in range(len(self.steps)):
            yield from self.if_new(self.look_up(step), *self.steps[step], reopening)

    def fill_steps(self, backward: bool, reopening: bool) -> None:
        self.steps.clear()
        for child, weight in self.steps_from(self.state, backward):
            self.note(child, weight)
            wanted = self.may_matter(self.table.number_of(child), weight, reopening) if self.direct else True
            self.steps.append_if((child, weight), wanted)

    def note(self, child: Any, weight: Any) -> None:
        self.generated += 1

    def may_matter(self, known: int, weight: Any, reopening: bool) -> Any:
        """Whether a step to this node, or to a new state if that is -1, deserves a closer look."""
        return (known < 0) | (reopening and self.add(self.cost, weight) < self.costs[max(known, 0)])

    def stage(self) -> None:
        if not self.direct:
            self.table.unstage()
            for child, _ in self.steps:
                self.table.stage(self.key(child))
            self.table.make_room()

    def look_up(self, step: int) -> int:
        self.step = step
        self.known = self.table.find_again(self.steps[step][0]) if self.direct else self.table.find(step)
        return self.known

    def if_new(self, known: int, child: Any, weight: Any, reopening: bool) -> Iterator[tuple[Any, Any]]:
        if self.direct:
            is_new = self.may_matter(known, weight, reopening)
        else:
            is_new = known < 0 or (reopening and self.add(self.cost, weight) < self.costs[known])
        if is_new:
            yield child, self.add(self.cost, weight)

    def new_node(self, state: Any, parent: int, cost: Any) -> int:
        """A node for the step that was last looked up."""
        if self.keyed:
            self.states.append(state)
        node = self.table.add(self.step)
        if p.unlikely(node == self.parents.capacity):
            self.parents.reserve(node + 1)
            self.costs.reserve(self.parents.capacity)
        self.parents[node], self.costs[node] = parent, cost
        self.parents.size = self.costs.size = node + 1
        return node

    def visit(self, node: int) -> None:
        """Make a node the current one. The steps and states handed out before are no longer valid."""
        p.scratch_rewind(self.mark)
        self.node, self.state, self.cost = node, self.states[node], self.costs[node]

    def stopped(self) -> bool:
        """The table grows here, where a limit that interrupts it loses no child."""
        return self.watch.stopped() or not self.table.make_room(self.watch)

    def counts(self) -> tuple[int, ...]:
        return self.watch.expanded, self.generated, len(self.parents), self.pruned

    def report(self, outcome: Any) -> Any:
        ending, node, optimal, bound = outcome
        return self.counts(), ending, self.pairs(-1 if node is None else node, ending), optimal, bound

    def pairs(self, node: int, ending: int) -> Any:
        """The `(state, cost)` pairs from a start to the node, if any; if unsolved, the first many."""
        like, whole = (self.like, self.zero), ending == SOLVED
        pairs = path_to(node, self.parents, whole, like, lambda at: (self.states[at], abs(self.costs[at])))
        return pairs.as_list()


class Frontier(Tree):
    """A node that was bettered has its cost negated."""

    def __init__(self, problem: Any, mode: Any, starts: Any, key_range: Any, use_key: bool = True) -> None:
        Tree.__init__(self, problem, mode, starts, key_range, use_key)
        self.priority, self.reopened = p.amount("priority", 0), 0
        self.waiting, self.shift = queue_for(self.priority), 0

    def note(self, child: Any, weight: Any) -> None:
        """On a grid, the next node's children lie as this one's do, so their slots can be fetched early."""
        self.generated += 1
        if self.direct:
            p.prefetch(self.table.slots.items, child + self.shift)

    def push(self, state: Any, cost: Any, priority: Any) -> Any:
        node = self.new_node(state, self.node, cost)
        if self.direct:  # with no branch: a new state's own cost is written again
            bettered = self.known >= 0
            old = self.known if bettered else node
            self.reopened += bettered
            self.costs[old] *= 1 - 2 * bettered
        elif self.known >= 0:
            self.reopened += 1
            self.costs[self.known] = -self.costs[self.known]
        self.waiting.push(self.as_priority(priority), node)
        return node

    def pop(self) -> bool:
        while self.waiting:
            self.priority, node = self.waiting.pop()
            if self.costs[node] >= 0:
                self.visit(node)
                if self.direct:
                    self.shift = self.states[self.waiting.upcoming] - self.state
                return True
        return False

    def counts(self) -> tuple[int, ...]:
        return self.watch.expanded, self.generated, len(self.parents), self.pruned, self.reopened


class Weights:
    """The least and the greatest weight seen."""

    def __init__(self, zero: Any) -> None:
        self.least = self.most = zero - 1

    def note(self, weight: Any) -> None:
        if p.unlikely(weight != self.most):
            self.least = weight if weight < self.least or self.least < 0 else self.least
            self.most = weight if weight > self.most else self.most


class Queue(Tree):
    """The nodes, in the order that they were made, are the queue. The current layer ends at `layer_end`."""

    def __init__(self, problem: Any, mode: Any, starts: Any, key_range: Any, use_key: bool = True) -> None:
        Tree.__init__(self, problem, mode, starts, key_range, use_key)
        self.weights, self.layer_end, self.closed = Weights(self.zero), 0, False

    def fill_steps(self, backward: bool, reopening: bool) -> None:
        Tree.fill_steps(self, backward, reopening)
        if p.unlikely(self.closed):
            self.steps.clear()

    def note(self, child: Any, weight: Any) -> None:
        self.generated += 1
        self.weights.note(weight)

    def push(self, state: Any, cost: Any) -> Any:
        return self.new_node(state, self.node, cost)

    def pop(self) -> bool:
        if self.node + 1 == self.layer_end:
            if self.closed or self.layer_end == len(self.parents):
                return False
            self.layer_end = len(self.parents)
        self.visit(self.node + 1)
        return True

    def close(self) -> None:
        self.closed = True

    def is_even(self) -> bool:
        return bool(self.weights.least == self.weights.most)


class Beam(Tree):
    """The nodes are the states kept. A layer's candidates wait apart, with their parents and costs."""

    def __init__(self, problem: Any, mode: Any, starts: Any, key_range: Any) -> None:
        Tree.__init__(self, problem, mode, starts, key_range)
        self.candidates, self.origins = Rows(self.like), Vec((0, self.zero))
        self.ranking, self.staged = Heap(p.amount("priority", 0)), -1

    def offer(self, state: Any, cost: Any, priority: Any) -> Any:
        self.ranking.push(self.as_priority(priority), -len(self.candidates))
        self.candidates.append(state)
        self.origins.append((self.node, cost))
        return len(self.candidates) - 1

    def ranked(self, reopening: bool) -> Iterator[Any]:
        while self.ranking and self.table.make_room(self.watch):
            if len(self.ranking) % _BETWEEN_LOOKS == 0 and not self.watch.allows(0):
                break
            self._stage_candidate(-self.ranking.pop()[1])
            if self.known < 0 or (reopening and self.origins[self.staged][1] < self.costs[self.known]):
                yield self.staged
        self.staged = -1
        self.candidates.clear()
        self.origins.clear()

    def _stage_candidate(self, candidate: int) -> None:
        p.scratch_rewind(self.mark)
        self.state, self.staged, self.step = self.candidates[candidate], candidate, 0
        self.known = self.table.look_up(self.key(self.state))

    def keep(self, candidate: Any) -> Any:
        if candidate != self.staged:
            self._stage_candidate(candidate)
        return self.new_node(self.state, *self.origins[candidate])

    def drop(self, candidate: Any) -> None:
        self.pruned += 1

    def pop(self) -> bool:
        if self.node + 1 == len(self.parents) or self.watch.halted():
            return False
        self.visit(self.node + 1)
        return True

    def report(self, outcome: Any) -> Any:
        """A limit that interrupted the ranking leaves a layer that proves nothing."""
        ending, node, optimal, bound = outcome
        return Tree.report(self, (STOPPED if self.watch.halted() else ending, node, optimal, bound))
