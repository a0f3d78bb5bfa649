"""The states that wait in the backward search that fills a pattern database."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.compiler.types.infer import States
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.queues import Heap
from searchcore.parts.native.replay import disagreement
from searchcore.parts.native.space import Space
from searchcore.parts.native.vec import Vec
from searchcore.parts.python.backlog import checked_key, whole_weight

__unchecked__ = True

_HEAVIEST = 1 << 32


class Backlog(Space):
    """Only the frontier is stored: this distance's states, the next one's, and a heap for heavier steps."""

    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        (table, settled, keys, drop_bits, _), goals = given, States(problem.goals())
        starts: list[None] = []

        def reset() -> int:
            """A kernel that starts again must not see what it wrote before."""
            if starts:
                table[:], settled[:] = 256**table.itemsize - 1, 0
            starts.append(None)
            return 0

        def complain(state: Any) -> int:
            """Raise the Python part's error about a state."""
            checked_key(problem, state, keys)
            for _, _, weight in problem.predecessors(state):
                whole_weight(weight, state)
            raise disagreement(problem.predecessors, f"the key of {state!r} or the steps into it")

        for goal in goals[:1]:
            checked_key(problem, goal, keys)
        return goals, table, settled, keys, drop_bits, Callback(reset), Callback(complain)

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        return report

    def __init__(self, problem: Any, mode: Any, goals: Any, *given: Any) -> None:
        Space.__init__(self, problem, goals)
        self.table, self.settled, self.keys, self.drop_bits, reset, self.complain = given
        self.layer, self.following, self.distant = Rows(self.like), Rows(self.like), Rows(self.like)
        self.distances, self.steps = Heap(0), Vec((self.like, self.zero))
        p.call_back(reset)
        for goal in goals:
            self.layer.append(p.settle("state", goal))

    def nearest_first(self) -> Iterator[tuple[Any, int, int]]:
        layer, following, distances = self.layer, self.following, self.distances
        mark, distance = p.scratch_mark(), 0
        while True:
            while layer.size:
                p.scratch_rewind(mark)
                layer.size -= 1
                key = self.key(state := layer[layer.size])
                if p.kind(key) != "int" or not p.is_below(key, self.keys):
                    self._object_to(state)
                if not self.settled[key >> 3] >> (key & 7) & 1:
                    yield state, key, distance
            if not (following.size or distances):
                return
            distance = distance + 1 if following.size else distances.entries[0][0]
            layer.words.swap(following.words)
            layer.size, following.size = following.size, 0
            while distances and distances.entries[0][0] == distance:
                p.scratch_rewind(mark)
                layer.append(self.distant[distances.pop()[1]])

    def settle(self, key: int, distance: int) -> None:
        self.settled[key >> 3] |= 1 << (key & 7)
        entry = key >> self.drop_bits  # one that no other key shares need not be waited for, and read
        self.table[entry] = min(self.table[entry], distance) if self.drop_bits else distance

    def expand(self, state: Any, distance: int) -> None:
        self.watch.expanded += 1
        self.steps.clear()
        for step in self.signed_steps(state, True):
            self.steps.append(step)
        for previous, weight in self.steps:
            other = self.key(previous)
            if not 0 <= weight < _HEAVIEST or weight != int(weight):
                self._object_to(state)
            if p.is_below(other, self.keys) and self.settled[other >> 3] >> (other & 7) & 1:
                continue
            if weight == 0:
                self.layer.append(previous)
            elif weight == 1:
                self.following.append(previous)
            else:
                self.distances.push(distance + int(weight), len(self.distant))
                self.distant.append(previous)

    def _object_to(self, state: Any) -> None:
        p.call_back(self.complain, state)
        p.fault("a key or a weight does not suit a table")

    def report(self, ending: int) -> Any:
        return ending, self.watch.expanded
