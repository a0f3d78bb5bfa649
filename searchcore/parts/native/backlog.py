"""The states that wait in the backward search that fills a pattern database."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.parts import protocols
from searchcore.parts.native.packed import Rows
from searchcore.parts.native.queues import Heap
from searchcore.parts.native.replay import disagreement
from searchcore.parts.native.space import Space
from searchcore.parts.native.vec import Vec
from searchcore.parts.python.backlog import checked_key, whole_weight

__unchecked__ = True

_HEAVIEST = 1 << 32


class Backlog(Space, protocols.Backlog):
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

        for goal in goals[:1]:
            checked_key(problem, goal, keys)
        return goals, table, settled, keys, drop_bits, p.Callback(reset)

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        ending, expanded, faulty, state = report
        if faulty:
            checked_key(problem, state, inputs[3])
            for _, _, weight in problem.predecessors(state):
                whole_weight(weight, state)
            raise disagreement(problem.predecessors, f"the key of {state!r} or the steps into it")
        return ending, expanded

    def __init__(self, problem: Any, mode: Any, goals: Any, *given: Any) -> None:
        Space.__init__(self, problem, goals)
        self.table, self.settled, self.keys, self.drop_bits, reset = given
        self.layer, self.following, self.distant = Rows(self.like), Rows(self.like), Rows(self.like)
        self.distances, self.steps = Heap(0), Vec((self.like, self.zero))
        self.faulty = False
        p.call_back(reset)
        for goal in goals:
            self.layer.append(p.settle("state", goal))
        self.mark, self.distance, self.state, self.index = p.scratch_mark(), 0, self.like, 0

    def pop(self) -> bool:
        while not p.unlikely(not self.layer.size) or self._next_layer():
            p.scratch_rewind(self.mark)
            self.layer.size -= 1
            self.state = self.layer[self.layer.size]
            key = self.key(self.state)
            if p.kind(key) != "int" or not p.is_below(key, self.keys):
                self.faulty = True
                return False
            if not self.settled[key >> 3] >> (key & 7) & 1:
                self.index = key
                return True
        return False

    def _next_layer(self) -> bool:
        layer, following, distances = self.layer, self.following, self.distances
        if not (following.size or distances):
            return False
        self.distance = self.distance + 1 if following.size else distances.entries[0][0]
        layer.words.swap(following.words)
        layer.size, following.size = following.size, 0
        while distances and distances.entries[0][0] == self.distance:
            p.scratch_rewind(self.mark)
            layer.append(self.distant[distances.pop()[1]])
        return True

    def settle(self) -> None:
        key = self.index
        self.settled[key >> 3] |= 1 << (key & 7)
        self.table[key >> self.drop_bits] = min(self.table[key >> self.drop_bits], self.distance)

    def expand(self) -> None:
        self.watch.expanded += 1
        self.steps.clear()
        for step in self.signed_steps(self.state, True):
            self.steps.append(step)
        for previous, weight in self.steps:
            other = self.key(previous)
            if not 0 <= weight < _HEAVIEST or weight != int(weight):
                self.faulty = True  # and with nothing left to pop, the search ends
                self.layer.size = self.following.size = self.distances.entries.size = 0
                return
            if p.is_below(other, self.keys) and self.settled[other >> 3] >> (other & 7) & 1:
                continue
            if weight == 0:
                self.layer.append(previous)
            elif weight == 1:
                self.following.append(previous)
            else:
                self.distances.push(self.distance + int(weight), len(self.distant))
                self.distant.append(previous)

    def report(self, ending: int) -> Any:
        return ending, self.watch.expanded, self.faulty, self.state
