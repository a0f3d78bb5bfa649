"""The search tree of the path kernels: packed states with their parents and costs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.space import Space
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.native.watch import Watch
from searchcore.runtime.run import PARTIAL_STATES

__unchecked__ = True

SOLVED, EXHAUSTED, STOPPED = range(3)
"""How a path kernel ended."""

_WHOLE = 2**62
_MOST_YIELDS = 4


class Nodes:
    """A node never changes: a better path to a state makes a new node, so paths stay made of real moves.

    `steps` holds the `(state, weight)` pairs waiting to be looked up; at first, the start states.
    """

    def __init__(self, space: Space, starts: Any, key_range: int | None) -> None:
        self.space = space
        self.table = StateTable(space.key_like, key_range)
        self.states = Rows(space.state) if space.keyed else self.table.keys
        self.parents = Vec(0, "i4")
        self.costs = Vec(space.zero)
        self.steps = Vec((space.state, space.zero))
        for start in starts:
            self.steps.append((p.settle("state", start), space.zero))
        self.mark = p.scratch_mark()

    def __len__(self) -> int:
        return self.parents.size

    def state(self, node: int) -> Any:
        """A node's state. The steps and states handed out before are no longer valid."""
        p.scratch_rewind(self.mark)
        return self.states[node]

    def expand(self, state: Any, backward: bool = False) -> None:
        self.steps.clear()
        for step in self.space.steps(state, backward):
            self.steps.append(step)

    def expand_at_once(self, state: Any, watch: Watch) -> Iterator[tuple[Any, Any]]:
        """`expand`, which hands out the steps as they come, each staged as number 0, where that is quicker.

        That is where no slot has to be fetched early, and the loop would not be written out too often.
        """
        space, table = self.space, self.table
        if not table.dense or space.keyed or p.yield_count(space.steps(state)) > _MOST_YIELDS:
            self.expand(state)
            return
        self.steps.clear()
        for child, weight in space.steps(state):
            table.unstage()
            table.stage(child)
            table.make_room(watch)
            yield child, weight
            p.blame("successors", state)

    def stage(self, watch: Watch) -> bool:
        """Get ready to `find` and `add` the steps. If this gives False, stop at once."""
        self.table.unstage()
        for child, _ in self.steps:
            self.table.stage(self.space.key(child))
        return self.table.make_room(watch)

    def add(self, step: int, parent: int, cost: Any) -> int:
        """A new node for the step that was last looked for."""
        if self.space.keyed:
            self.states.append(self.steps[step][0])
        self.parents.append(parent)
        self.costs.append(cost)
        return self.table.add(step)

    def path(self, node: int, whole: bool) -> Any:
        """The `(state, cost)` pairs from a start to the node, if there is one: all, or the first many."""
        like = self.space.state, self.space.zero
        return self._along(node, whole, like, lambda at: (self.states[at], abs(self.costs[at])))

    def states_to(self, node: int, whole: bool) -> Any:
        """The same without the costs."""
        return self._along(node, whole, self.space.state, lambda at: self.states[at])

    def _along(self, node: int, whole: bool, like: Any, item: Callable[[int], Any]) -> Any:
        length, at = 0, node
        while at >= 0:
            length, at = length + 1, self.parents[at]
        items = Vec(like)
        items.resize(min(length, _WHOLE if whole else PARTIAL_STATES))
        while node >= 0:
            length -= 1
            if length < items.size:
                items[length] = item(node)
            node = self.parents[node]
        return items.as_list()
