"""The part for local search. Its state lives in scratch memory, and is copied down when that fills up."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link import marshal
from searchcore.compiler.link.calling import Callback
from searchcore.compiler.link.intrinsic import deferred
from searchcore.compiler.types.infer import array_type
from searchcore.core.copies import HELD_TWICE, measure
from searchcore.core.errors import NotCompilable
from searchcore.core.local import checked_cost
from searchcore.parts.course import Course, Plan
from searchcore.parts.native import primitives
from searchcore.parts.native.primitives import compiled_type, defines, timer_rang
from searchcore.parts.native.random import Random
from searchcore.parts.native.space import is_infinite
from searchcore.parts.native.watch import Watch

__unchecked__ = True

thaw, clone, read_as, taken_since, leaves_alone = map(
    partial(deferred, "searchcore.compiler.library.copies"),
    ("thaw", "clone", "read_as", "taken_since", "leaves_alone"),
)

_WHOLE = 1 << 40
"""A callback gives an int, so the clock gives its share of this."""
_GARBAGE_BYTES = 1 << 17


class Walker(Course):
    @staticmethod
    def inputs(problem: Any, mode: None, host: Any) -> tuple[Any, ...]:
        if host.is_tangled:
            raise NotCompilable(HELD_TWICE)
        if array_type(host.first):
            raise NotCompilable("compiled code cannot change an array; let initial give its tolist()")
        calls = host.keep, lambda: int(host.progress() * _WHOLE), _restarts(host), checked_cost
        return [host.first], host.plan, *map(Callback, calls)

    @staticmethod
    def finish(problem: Any, mode: None, inputs: tuple[Any, ...], report: Any) -> Any:
        return report

    def __init__(self, problem: Any, mode: None, first: Any, plan: Plan, *callbacks: Any) -> None:
        self.problem, self.watch, self.rng = problem, Watch(), Random(plan.seed)
        self.on_best, self.on_clock, self.on_restart, self.on_nan = callbacks
        self.has_propose, self.has_moves = defines(problem, "propose"), defines(problem, "moves")
        self.first, self.base = first, p.scratch_mark()
        self.state = thaw(first[0])
        self.roomy = 2 * taken_since(self.base) + _GARBAGE_BYTES
        self.clock()  # the budget runs from here
        self.begin(Plan(plan.seed, plan.steps, plan.timed, plan.target, plan.size), self.measure())

    def stopped(self) -> bool:
        if p.unlikely(self.tried >= self.due or timer_rang()) and self.pause():
            return True
        self.tried += 1
        return False

    def next_look(self) -> int:
        self.watch.expanded = self.tried
        return -1 if self.watch.stopped() else self.watch.due

    def clock(self) -> float:
        return p.call_back(self.on_clock) / _WHOLE

    def moves(self, state: Any) -> Any:
        return self.problem.moves(state)

    def draw(self) -> Any:
        return self.problem.propose(self.state, self.rng)

    def cost_after(self, move: Any) -> Any:
        self.has_moved = True
        mark = p.scratch_mark()
        if not defines(self.problem, "delta"):
            state, move = clone((self.state, move), True)
            self.problem.apply(state, move)
            cost = self._checked(self.problem.cost(state), "cost")
            p.scratch_rewind(mark)
            return cost
        if is_infinite(self.cost):
            return inf
        change, untouched = leaves_alone((self.state, move), lambda: self.problem.delta(self.state, move))
        if untouched and taken_since(mark):
            p.scratch_rewind(mark)
        return p.exact("cost", p.add(self.cost, self._checked(change, "delta")))

    def apply(self, move: Any) -> None:
        self.problem.apply(self.state, move)

    def measure(self) -> Any:
        return self._checked(_cost(self.problem, self.state), "cost")

    def fresh(self) -> Any:
        address = p.call_back(self.on_restart, self.starts, compiled_type(self.first))
        return thaw(read_as(address, self.first)[0])

    def hand_over(self) -> None:
        p.call_back(self.on_best, self.cost, self.counts(), self.state)

    def tidy(self) -> None:
        """Copy what is alive to the top of the memory, and from there to the bottom, if that has room."""
        used = taken_since(self.base)
        if p.unlikely(used > self.roomy):
            self.state, self.recent = clone((self.state, self.recent), True)
            if taken_since(self.base) <= 2 * used:
                p.scratch_rewind(self.base)
                self.state, self.recent = clone((self.state, self.recent), False)
            self.roomy = 2 * taken_since(self.base) + _GARBAGE_BYTES

    def _checked(self, amount: Any, method: str) -> Any:
        amount = p.amount("cost", amount)
        if p.kind(amount) == "float" and p.unlikely(amount != amount):
            p.call_back(self.on_nan, amount, method)
        return amount


@primitives.outlined
def _cost(problem: Any, state: Any) -> Any:
    return problem.cost(state)


def _restarts(host: Any) -> Callable[[int, Any], int]:
    """A function that lays out a numbered initial state in the first one's type, and gives its address."""
    alive: list[Any] = []

    def restart(number: int, type_: Any) -> int:
        state = host.initial(number)
        if measure(state)[1]:
            raise NotCompilable(HELD_TWICE)
        try:
            words, heap = marshal.laid_out([state], type_)
        except marshal.Mismatch:
            raise NotCompilable("initial gives states of unlike types; give them one type") from None
        alive[:] = [array("q", words), heap, alive[1:2]]  # the last state is in use until this is thawed
        return int(alive[0].buffer_info()[0])

    return restart
