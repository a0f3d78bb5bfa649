"""The part for local search: one state, which moves change in place."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.core.copies import copied
from searchcore.core.local import checked_cost
from searchcore.core.problem import hook
from searchcore.parts.course import Course
from searchcore.parts.python.random import Random


class Walker(Course):
    """`host` is the call's `engines.local.host.Host`, which has the starts, the clock and the best state."""

    def __init__(self, call: Any, mode: None, host: Any) -> None:
        self.call, self.host, self.problem = call, host, call.problem
        self._propose: Any = hook(call.problem, "propose")
        self._delta = hook(call.problem, "delta")
        self.moves = hook(call.problem, "moves")  # type: ignore[assignment]
        self.has_propose, self.has_moves = self._propose is not None, self.moves is not None
        self.rng, self.clock = Random(host.plan.seed), host.progress
        self.state = self._copy(host.first)
        self.begin(host.plan, host.first_cost)

    def stopped(self) -> bool:
        """Ask before each move is tried, which it counts."""
        if self.tried >= self.due and self.pause():
            return True
        self.tried += 1
        return False

    def next_look(self) -> int:
        """How many moves may have been tried before the limits need a look; or -1 after a limit."""
        call = self.call
        return -1 if self.tried >= call.due and call.stopped(self.tried) else int(call.due)

    def draw(self) -> Any:
        return self._propose(self.state, self.rng)

    def cost_after(self, move: Any) -> Any:
        """What the state would cost after the move. With `delta`, that is infinite while it is so now."""
        self.has_moved = True
        if self._delta is None:
            state, move = self._copy((self.state, move))
            self.problem.apply(state, move)
            return checked_cost(self.problem.cost(state))
        if self.cost == inf:
            return inf
        change = self._delta(self.state, move)
        return self.cost + (change if type(change) is int else checked_cost(change, "delta"))

    def apply(self, move: Any) -> None:
        self.problem.apply(self.state, move)

    def measure(self) -> Any:
        return checked_cost(self.problem.cost(self.state))

    def fresh(self) -> Any:
        return self._copy(self.host.initial(self.starts))

    def hand_over(self) -> None:
        self.host.keep(self.cost, self.counts(), self._copy(self.state))

    def tidy(self) -> None:
        """The native twin frees its temporary values here."""

    def _copy(self, value: Any) -> Any:
        return copied(value, {id(self.problem): self.problem})
