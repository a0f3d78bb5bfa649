"""A problem and an objective as the native parts of `dp` see them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from operator import gt, lt
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.compiler.types.infer import States
from searchcore.core.problem import hook
from searchcore.parts.native import totals
from searchcore.parts.native.herald import Herald
from searchcore.parts.native.primitives import blame, defines, without_actions
from searchcore.parts.native.replay import route_of, to_goal, walk
from searchcore.parts.native.space import Space, key_range
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import Route
from searchcore.parts.python.recurrence import Evaluated, object_to

__unchecked__ = True

_LARGEST = 2**63 - 1
_ROOMY = 2.0**62


class Recurrence(Space):
    """Costs are weights, negated when maximising. For integers, `top` and `-top` stand for the infinities.

    `complain` is a `Callback` that raises a Python part's error about a state. It is given the call first.
    """

    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        starts, complain = States(problem.initial_states()), Callback(lambda at: object_to(problem, at, mode))
        line = Herald.line(given[0], decoder(problem, mode))
        return starts, complain, line, key_range(problem), *given[1:]

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        return Evaluated(*report)

    def __init__(self, problem: Any, objective: str, starts: Any, complain: Any, line: Any) -> None:
        Space.__init__(self, problem, starts)
        self.herald, self.is_new = Herald(line), False
        """Whether the best path is yet to be announced."""
        self.complain, self.objective, self.reached = complain, objective, False
        self.adds = objective == "count" or objective == "sum"
        self.bound_name = "upper_bound" if objective == "max" else "heuristic"
        self.bounded = not self.adds and defines(problem, self.bound_name)
        self.whole = p.kind(self.zero) == "int"
        self.top: Any = _LARGEST if self.whole else inf
        self.empty_path = self.zero + 1 if self.adds else self.zero
        self.no_path = self._total(self.zero) if self.adds else self.top
        """It has the type of a value, which for a count or a sum may be wider than that of a weight."""
        self.starts, self.steps = starts, Vec((self.like, self.zero))

    def fill_starts(self) -> None:
        self.steps.clear()
        for start in self.starts:
            self.steps.append((p.settle("state", start), self.empty_path))

    def fill_steps(self, state: Any) -> None:
        """`steps` gets each `(next state, weight)`. Pass the weights through `is_step` and `cost`."""
        self.steps.clear()
        blame("successors", state)
        for _, child, weight in without_actions(self.problem.successors(state)):
            child = p.settle("state", child)
            self.steps.append((child, 1 if self.objective == "count" else p.amount("cost", weight)))

    def is_step(self, weight: Any, source: Callable[[], Any]) -> bool:
        """False for an infinitely bad step. The state that it leaves is unpacked only for an error."""
        if self.whole or not p.unlikely(weight - weight != 0):
            return True
        if weight != weight or (not self.adds and (weight > 0) == (self.objective == "max")):
            self.object_to(source())
        return self.adds

    def cost(self, weight: Any) -> Any:
        return p.multiply(weight, -1) if self.objective == "max" else weight

    def tell(self, value: Any, floor: Any, counts: Any, path: Callable[[], Any]) -> None:
        """Announce the best path, by its cost and its states."""
        self.is_new = False
        self.herald.announce(self.cost(value), self.as_bound(floor), counts, path)

    def as_bound(self, floor: Any) -> Any:
        return self.cost(floor) if -self.top < floor < self.top else None

    def joined(self, weight: Any, value: Any) -> Any:
        """The cost, count or product of a stretch of path with one more step."""
        if self.adds:
            return self._total(value if self.objective == "count" else totals.times(weight, value))
        total = p.exact("cost", p.add(weight, value))
        if p.unlikely(total == self.top):
            p.fault("a total outgrows 64 bits; scale the weights down")
        return total

    def added(self, value: Any, other: Any) -> Any:
        """The count or the sum of two sets of paths."""
        return self._total(totals.plus(value, other))

    def _total(self, value: Any) -> Any:
        return p.settle("total", value) if self.whole else p.exact("cost", value)

    def floor_through(self, cost: Any, least: Any) -> Any:
        """The floor of a path that costs this much so far, and at least `least` more."""
        return least if least == self.top or least == -self.top else self.joined(cost, least)

    def least_to_come(self, state: Any) -> Any:
        """The problem's bound, as a cost."""
        blame(self.bound_name, state)
        bound = self.problem.upper_bound(state) if self.objective == "max" else self.problem.heuristic(state)
        least = self.cost(p.amount("estimate", bound))
        if p.unlikely(least != least):
            self.object_to(state)
        if not self.whole:
            return self.zero + least
        if p.kind(least) == "int":
            return least - (least == self.top)
        p.reorders()  # Python does not round it
        if least == inf or least < -_ROOMY:
            return self.top if least > 0 else -self.top
        return int(p.libm("floor", least if least < _ROOMY else _ROOMY))

    def stage_of(self, state: Any) -> int:
        blame("stage", state)
        stage = p.amount("stage", self.problem.stage(state))
        if p.kind(stage) != "int":
            p.refuse("stage() must give an integer")
        return stage  # type: ignore[no-any-return]

    def object_to(self, state: Any) -> None:
        p.call_back(self.complain, state)
        p.fault("compiled code and Python disagree on the steps from a state; make the methods pure")


def decoder(problem: Any, objective: str) -> Callable[[Sequence[Any]], Route]:
    """From the states of a kernel's path to an answer."""
    return lambda path: to_goal(
        problem, best_route(problem, list(problem.initial_states()), path, objective == "max")
    )


def best_route(problem: Any, starts: Sequence[Any], targets: Sequence[Any], maximise: bool) -> Route:
    """The real path through the targets, or through states with their keys, by the best step each time."""
    start, is_better = starts[starts.index(targets[0])], gt if maximise else lt
    return route_of(*walk(problem.successors, start, targets[1:], is_better, hook(problem, "key")))
