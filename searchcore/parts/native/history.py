"""Paths that are kept as a parent for each node: reading one, and forgetting those that lead nowhere."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.core.result import PARTIAL_STATES
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.vec import Vec

__unchecked__ = True

_FIRST_COLLECTION = 1 << 16
_MOST = 2**31 - 1


class History:
    """A node for each state kept in a stage, after its parent. The current stage's are the last.

    To forget the nodes that no open path goes through: `begin_collection`, `keep` each node that is referred
    to from outside, `collect`, and replace each such reference by `moved`.
    """

    def __init__(self, like: Any) -> None:
        self.states, self.parents = Rows(like), Vec(0, "i4")
        self.places = Vec(0, "i4")
        self.crowded = _FIRST_COLLECTION

    def __len__(self) -> int:
        return self.parents.size

    def add(self, states: Rows, row: int, parent: int) -> None:
        if p.unlikely(self.parents.size == _MOST):
            p.out_of_memory()
        self.states.append_row(states, row)
        self.parents.append(parent)

    def move(self, to: int, node: int, parent: int) -> None:
        self.states.copy_row(to, self.states, node)
        self.parents[to] = parent

    def truncate(self, size: int) -> None:
        self.states.size = self.parents.size = size

    def begin_collection(self) -> None:
        self.places.clear()
        self.places.resize(len(self))

    def keep(self, node: int) -> None:
        if node >= 0:
            self.places[node] = 1

    def collect(self, current: int) -> None:
        """The nodes from `current` on are all kept."""
        size, kept = len(self), 0
        for back in range(size):
            node = size - 1 - back
            if node >= current or self.places[node]:
                self.keep(self.parents[node])
        for node in range(size):
            if node >= current or self.places[node]:
                self.move(kept, node, self.moved(self.parents[node]))
                self.places[node], kept = kept, kept + 1
        self.truncate(kept)
        self.crowded = 3 * kept + _FIRST_COLLECTION

    def moved(self, node: int) -> int:
        return self.places[node] if node >= 0 else node

    def fill_path(self, states: Vec[Any], node: int, whole: bool) -> None:
        fill_path(states, node, self.parents, whole, lambda at: self.states[at])


def path_to(node: int, parents: Vec[int], whole: bool, like: Any, item: Callable[[int], Any]) -> Vec[Any]:
    """The `item` of each node from a start to this one, if any; unless `whole`, of only the first many."""
    items = Vec(like)
    fill_path(items, node, parents, whole, item)
    return items


def fill_path(items: Vec[Any], node: int, parents: Vec[int], whole: bool, item: Callable[[int], Any]) -> None:
    length, at = 0, node
    while at >= 0:
        length, at = length + 1, parents[at]
    items.resize(length if whole else min(length, PARTIAL_STATES))
    while node >= 0:
        length -= 1
        if length < items.size:
            items[length] = item(node)
        node = parents[node]
