"""A forward evaluation by depth, for a graph in which all the paths to a state have the same length."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.hashing import MULTIPLIER
from searchcore.parts.native.stages import Stages
from searchcore.parts.native.table import StateTable
from searchcore.parts.protocols import UNEVEN

__unchecked__ = True

_SAMPLE_BITS = 6


class Sweep(Stages):
    """It is right for any graph, but repeats work on one that is not even. It then ends with `UNEVEN`.

    If `in_turn`, it gives the first of equal paths in the order of `successors`, as a depth-first search
    does. For that each stage is kept in the order of the best paths to its states, which takes longer. The
    path to the best goal so far comes after the first `ahead` of them, and after the next one's offers before
    the `turn`.
    """

    def __init__(self, problem: Any, objective: str, *inputs: Any) -> None:
        self.in_turn = inputs[4]
        Stages.__init__(self, problem, objective, *inputs[:4])
        self.samples, self.uneven = StateTable(self.key_like), False
        self.ahead = self.turn = 0

    def arrive(self, goal: Any, cost: Any) -> None:
        if not self.adds and self.in_turn:
            place = self.node - self.first
            if cost > self.value or (cost == self.value and place >= self.ahead):
                return
            self.ahead, self.turn = place, len(self.next.served) + len(self.next.offered)
            self.value = self.top
        Stages.arrive(self, goal, cost)

    def next_stage(self, width: int, roomy: int) -> bool:
        return Stages.next_stage(self, width, roomy) and not self.uneven

    def open(self, width: int, roomy: int) -> None:
        if not self.adds and self.in_turn and self.reached:
            ahead = 0
            for entry in range(len(self.next.origins)):
                place = self.next.origins[entry][1] - self.first
                ahead += (place < self.ahead) | ((place == self.ahead) & (self.next.turns[entry] < self.turn))
            self.ahead, self.turn = ahead, 0
        Stages.open(self, width, roomy)

    def note_stage(self) -> None:
        """Look for states that an earlier stage had, among a few that their hashes pick.

        The first of each stage is always among them, so that going round a cycle is noticed.
        """
        for node in range(self.first, len(self.history)):
            key = self.key(self.history.states[node])
            if node == self.first or not p.shift_right(p.hash_of(key) * MULTIPLIER, 64 - _SAMPLE_BITS):
                if not self.samples.make_room(self.watch) or self.samples.look_up(key) >= 0:
                    self.uneven = True
                    return
                self.samples.add(0)
            p.scratch_rewind(self.mark)

    def report(self, ending: Any) -> Any:
        return Stages.report(self, UNEVEN if self.uneven else ending)
