"""What every native part builds on: hooks whose values have one settled type, and faults can be traced."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.core.problem import hook
from searchcore.parts.native.primitives import blame, defines, without_actions
from searchcore.parts.native.replay import replay, to_goal
from searchcore.parts.native.watch import Watch
from searchcore.parts.protocols import SOLVED

__unchecked__ = True

_WIDEST_RANGE = 1 << 28


class Space:
    """`like`, `key_like` and `zero` are values to take types from.

    Two static methods run in Python: `inputs` before the kernel, and `finish` after it.
    """

    @staticmethod
    def inputs(problem: Any, mode: Any, *given: Any) -> tuple[Any, ...]:
        """The arguments of `__init__` after the mode. The first is the states to start from."""
        return States(problem.initial_states()), key_range(problem)

    @staticmethod
    def finish(problem: Any, mode: Any, inputs: tuple[Any, ...], report: Any) -> Any:
        """What the Python twin would have reported, from what `report` gave."""
        counts, ending, pairs, optimal, bound = report
        if ending != SOLVED:
            return counts, (ending, [state for state, _ in pairs], optimal, bound)
        return counts, (
            ending,
            to_goal(problem, replay(problem.successors, inputs[0], pairs)),
            optimal,
            bound,
        )

    def __init__(self, problem: Any, starts: Any, use_key: bool = True) -> None:
        self.problem, self.watch = problem, Watch()
        self.like = p.settle("state", starts[0])
        self.zero = p.amount("cost", 0)
        self.keyed = use_key and defines(problem, "key")
        self.key_like = self.key(self.like)
        self.generated = self.pruned = 0

    def key(self, state: Any) -> Any:
        if not self.keyed:
            return state
        blame("key", state)
        return p.settle("key", self.problem.key(state))

    def is_goal(self, state: Any) -> bool:
        blame("is_goal", state)
        return bool(self.problem.is_goal(state))

    def heuristic(self, state: Any) -> Any:
        if not defines(self.problem, "heuristic"):
            return 0
        blame("heuristic", state)
        return self.checked(self.problem.heuristic(state))

    def checked(self, estimate: Any) -> Any:
        estimate = p.amount("estimate", estimate)
        if estimate != estimate:
            p.fault("the heuristic is NaN")
        return estimate

    def lower_bound(self, state: Any) -> Any:
        return max(self.heuristic(state), p.amount("estimate", 0))

    def prune(self, state: Any) -> None:
        self.pruned += 1

    def stopped(self) -> bool:
        return self.watch.stopped()

    def signed_steps(self, state: Any, backward: bool = False) -> Iterator[tuple[Any, Any]]:
        """`(next state, weight)`. The consuming loop is written out at each `yield`, so keep it short."""
        blame("predecessors" if backward else "successors", state)
        steps = self.problem.predecessors(state) if backward else self.problem.successors(state)
        for _, child, weight in without_actions(steps):
            yield p.settle("state", child), p.amount("cost", weight)

    def steps_from(self, state: Any, backward: bool = False) -> Iterator[tuple[Any, Any]]:
        """The same for the path engines: a negative or NaN weight is an error, an infinite one no step."""
        for child, weight in self.signed_steps(state, backward):
            if not weight >= 0:
                blame("predecessors" if backward else "successors", state)
                p.fault("a weight is negative or NaN")
            if not is_infinite(weight):
                yield child, weight

    def add(self, cost: Any, weight: Any) -> Any:
        return p.exact("cost", p.add(cost, weight))

    def as_priority(self, priority: Any) -> Any:
        return p.exact("cost", p.amount("priority", priority))


def is_infinite(amount: Any) -> bool:
    return p.kind(amount) == "float" and bool(amount == inf)


def key_range(problem: Any, keyed: bool = True) -> int | None:
    """The problem's `key_range()`, if it is small enough to give each key a slot, and its keys are used."""
    if not callable(method := problem.key_range) or (not keyed and hook(problem, "key")):
        return None
    size = method()
    return int(size) if size is not None and 0 < size <= _WIDEST_RANGE else None
