"""The stages of a problem that has none: a state's stage is the number of steps that led to it."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.stages import Stages
from searchcore.parts.native.table import StateTable
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import CYCLE
from searchcore.parts.python.depths import REACH

__unchecked__ = True


class Depths(Stages):
    """`closed` numbers the states that this sweep has kept, and `least_costs` has the cost of each."""

    def __init__(self, problem: Any, objective: str, *inputs: Any) -> None:
        Stages.__init__(self, problem, objective, *inputs)
        self.closed, self.least_costs = StateTable(self.key_like), Vec(self.zero)
        self.depth, self.circling = 0, False

    def restart(self) -> None:
        Stages.restart(self)
        self.closed.clear()
        self.least_costs.clear()
        self.depth = 0

    def next_stage(self, width: int, roomy: int) -> bool:
        self.circling = len(self.costs) > 0 and self.depth > len(self.closed)
        return not self.circling and Stages.next_stage(self, width, roomy)

    def is_fresh(self, entry: int, cost: Any) -> bool:
        known = self.closed.look_up(self.next.table.keys[entry])
        p.scratch_rewind(self.mark)
        return known < 0 or bool(cost < self.least_costs[known])

    def is_too_deep(self, width: int) -> bool:
        return bool(self.dropped != self.top and self.depth >= REACH * width)

    def note_stage(self) -> None:
        closed = self.closed
        for node in range(self.first, len(self.history)):
            if not closed.make_room(self.watch):
                return
            known, cost = (
                closed.look_up(self.key(self.history.states[node])),
                self.costs[node - self.first][0],
            )
            if known < 0:
                closed.add(0)
                self.least_costs.append(cost)
            else:
                self.least_costs[known] = cost
            p.scratch_rewind(self.mark)
        self.depth, self.stored = self.depth + 1, max(self.stored, len(closed))

    def is_proved(self) -> bool:
        return self.circling or Stages.is_proved(self)

    def report(self, ending: Any) -> Any:
        return Stages.report(self, CYCLE if self.circling else ending)
