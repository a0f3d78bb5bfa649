"""A problem as a kernel sees it: each hook gives values of one settled type, and faults can be traced."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.parts.native.vec import Vec

__unchecked__ = True


class Space:
    """`state`, `key_like` and `zero` are values to take types from. `starts` is a non-empty `States`."""

    def __init__(self, problem: Any, starts: Any, use_key: bool = True) -> None:
        self.problem = problem
        self.state = p.settle("state", starts[0])
        self.zero = p.amount("cost", 0)
        self.keyed = use_key and p.defines(problem, "key")
        self.key_like = self.key(self.state)

    def key(self, state: Any) -> Any:
        if not self.keyed:
            return state
        p.blame("key", state)
        return p.settle("key", self.problem.key(state))

    def is_goal(self, state: Any) -> bool:
        p.blame("is_goal", state)
        return bool(self.problem.is_goal(state))

    def heuristic(self, state: Any) -> Any:
        """An int or a float, which may be infinite."""
        if not p.defines(self.problem, "heuristic"):
            return 0
        p.blame("heuristic", state)
        estimate = p.amount("estimate", self.problem.heuristic(state))
        if estimate != estimate:
            p.fault("the heuristic is NaN")
        return estimate

    def signed_steps(self, state: Any, backward: bool = False) -> Iterator[tuple[Any, Any]]:
        """`(next state, weight)`. The consuming loop is written out at each `yield`, so keep it short."""
        p.blame("predecessors" if backward else "successors", state)
        steps = self.problem.predecessors(state) if backward else self.problem.successors(state)
        for _, child, weight in p.without_actions(steps):
            yield p.settle("state", child), p.amount("cost", weight)

    def steps(self, state: Any, backward: bool = False) -> Iterator[tuple[Any, Any]]:
        """The same for the path engines: a negative or NaN weight is an error, an infinite one no step."""
        for child, weight in self.signed_steps(state, backward):
            if not weight >= 0:
                p.blame("predecessors" if backward else "successors", state)
                p.fault("a weight is negative or NaN")
            if not is_infinite(weight):
                yield child, weight

    def steps_from_one_place(self, state: Any, spare: Vec[Any]) -> Iterator[tuple[Any, Any]]:
        """`steps` for a long loop that calls hooks: by way of `spare`, if it would be written out twice."""
        if p.yield_count(self.steps(state)) <= 1:
            for step in self.steps(state):
                yield step
                p.blame("successors", state)
        else:
            spare.clear()
            for step in self.steps(state):
                spare.append(step)
            yield from spare

    def add(self, cost: Any, weight: Any) -> Any:
        return p.exact("cost", p.add(cost, weight))


def is_infinite(amount: Any) -> bool:
    return p.kind(amount) == "float" and bool(amount == inf)
