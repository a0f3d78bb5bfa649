"""The search trees: a dict of the best node for each key, and the order in which nodes wait."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from math import inf
from operator import itemgetter
from typing import Any

from searchcore.core.costs import checked_weight, exceeds
from searchcore.parts.protocols import STOPPED, Call
from searchcore.parts.python.space import Node, Space, discard

_NO_WEIGHT = object()


class Tree(Space):
    """The states reached so far. `node`, `state` and `cost` are those of the node last popped.

    `child` is the node that `children` last gave. A node's key follows the fields of a `Node`.
    """

    def __init__(self, call: Call, mode: Any = None) -> None:
        Space.__init__(self, call)
        self.best: dict[Any, Any] = {}
        self.waiting: Any = []
        self.node: Any = None
        self.state: Any = None
        self.cost: Any = 0
        self.child: Any = None
        self.usual: Any = _NO_WEIGHT
        self.changes = 0
        """How often, up to twice, a step's weight has differed from `usual`."""
        self.ties: Any = None

    def children(self, reopening: bool) -> Iterator[tuple[Any, Any]]:
        """Expand that node, or at first give the starts: `(state, cost)` for each state that is new.

        If `reopening`, a state that is now reached more cheaply counts as new.
        """
        node, cost, key = self.node, self.cost, self.key
        best, generated = self.best, self.generated
        if node is None:
            steps, depth, usual = self.starts(), 0, 0
        else:
            self.expanded += 1
            successors = self.successors  # CPython is slow to call a field directly
            steps, depth, usual = successors(node[0]), node[2] + 1, self.usual
        for action, child, weight in steps:
            generated += 1
            if weight is not usual:
                if type(weight) is not int or weight < 0:
                    weight = checked_weight(weight, self.state)
                    if weight == inf:
                        continue
                if self.changes < 2 and weight != usual:
                    self.changes += 1
                    self.usual = usual = weight
            name = key(child) if key else child
            if not reopening:
                if name in best:
                    continue
            elif (known := best.get(name)) and cost + weight >= known[1]:
                if self.ties is not None:
                    total = cost + weight
                    if total == known[1] or (type(total) is float and not exceeds(total, known[1])):
                        self.ties[name].append((node, total))
                continue
            self.child = child, (total := cost + weight), depth, action, node, name
            yield child, total
        self.generated = generated

    def is_even(self) -> bool:
        """Whether every step seen so far had the same weight."""
        return self.changes < 2

    def report(self, outcome: Any) -> Any:
        report = Space.report(self, outcome)
        if outcome.ending == STOPPED:
            discard(self.best, [] if type(self.waiting) is deque else self.waiting)
        return report


class Frontier(Tree):
    """A tree whose nodes wait by priority: the least first, and among equals the newest."""

    priority: Any

    def __init__(self, call: Call, mode: Any = None) -> None:
        Tree.__init__(self, call)
        self.waiting = {}
        """A stack of nodes for each priority. Most searches have few priorities, and many ties."""
        self.priorities: list[Any] = []

    def push(self, state: Any, cost: Any, priority: Any) -> Any:
        """Make a node of the child just given."""
        node = self.child
        self.best[node[5]] = node
        self.stored += 1
        if priority in self.waiting:
            self.waiting[priority].append(node)
        else:
            self.waiting[priority] = [node]
            heappush(self.priorities, priority)
        return node

    def pop(self) -> bool:
        """Go to the next node that waits. False if there is none."""
        while self.priorities:
            self.priority = priority = self.priorities[0]
            stack = self.waiting[priority]
            node = stack.pop()
            if not stack:
                del self.waiting[heappop(self.priorities)]
            if self.best[node[5]] is node:
                self.node, self.state, self.cost = node, node[0], node[1]
                return True
        return False

    def counts(self) -> tuple[int, ...]:
        return self.expanded, self.generated, self.stored, self.pruned, self.stored - len(self.best)


class Everything(dict[Any, Any]):
    """A table in which every state is known, at a cost that cannot be bettered."""

    def get(self, *_: Any) -> Any:
        return None, -inf

    def __contains__(self, _: object) -> bool:
        return True


class Queue(Tree):
    """A tree whose nodes wait in the order that they were made."""

    def __init__(self, call: Call, mode: Any = None) -> None:
        Tree.__init__(self, call)
        self.waiting = deque()

    def push(self, state: Any, cost: Any) -> Any:
        """Make a node of the child just given."""
        node = self.child
        self.best[node[5]] = node
        self.stored += 1
        self.waiting.append(node)
        return node

    def pop(self) -> bool:
        """Go to the next node that waits. False if there is none."""
        if not self.waiting:
            return False
        self.node = node = self.waiting.popleft()
        self.state, self.cost = node[0], node[1]
        return True

    def close(self) -> None:
        """Take no more children, and end with the current layer."""
        while self.waiting and self.waiting[-1][2] == self.child[2]:
            self.waiting.pop()
        self.closed, self.best = self.best, Everything()


class Beam(Queue):
    """A tree whose children are candidates, `(priority, key, node)`, until the loop has chosen a layer."""

    def __init__(self, call: Call, mode: Any = None) -> None:
        Queue.__init__(self, call)
        self.candidates: list[tuple[Any, Any, Node]] = []

    def offer(self, state: Any, cost: Any, priority: Any) -> Any:
        """Make a candidate of the child just given."""
        self.candidates.append(candidate := (priority, self.child[5], self.child))
        return candidate

    def ranked(self, reopening: bool) -> Iterator[Any]:
        """Take the candidates whose states are still new: the least priority first, then the oldest."""
        candidates, self.candidates = self.candidates, []
        for candidate in sorted(candidates, key=itemgetter(0)):
            known = self.best.get(candidate[1])
            if known is None or (reopening and candidate[2][1] < known[1]):
                yield candidate

    def keep(self, candidate: Any) -> Any:
        """Make a node of a candidate."""
        self.child = candidate[2]
        return Queue.push(self, None, None)

    def drop(self, candidate: Any) -> None:
        self.pruned += 1
