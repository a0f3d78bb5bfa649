"""What the Python parts of `dp` share: checked numbers, errors, and the report that all its parts give."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from searchcore.core.costs import checked_estimate, plain
from searchcore.core.errors import ProblemError
from searchcore.core.problem import Problem, hook
from searchcore.parts.protocols import Call
from searchcore.parts.python.space import Space

_EXACT_IN_FLOAT = 2**53


class Evaluated(NamedTuple):
    """`best` is a `Route`, or natively its states. `path` leads to a stop, or round a cycle."""

    ending: int
    counts: Sequence[int]
    value: Any
    reached: bool
    best: Any
    path: Sequence[Any]
    floor: Any = -math.inf


class Recurrence(Space):
    """Everything in it is minimised: a *cost* is a weight, negated when maximising, and `top` is above all.

    A *floor* is a proved lower bound on a cost. `value` is the least cost, or the total, found so far. It is
    `bounded` if the problem has a bound for the objective.
    """

    def __init__(self, call: Call, objective: str) -> None:
        Space.__init__(self, call)
        self.adds, self.maximise = objective in ("count", "sum"), objective == "max"
        self.counting = objective == "count"
        self.bound: Any = None if self.adds else bound_of(self.problem, self.maximise)
        self.bounded, self.top, self.reached = self.bound is not None, math.inf, False
        self.value: Any = 0 if self.adds else math.inf

    def signed(self, cost: Any) -> Any:
        """A cost as a weight."""
        return 0 - cost if self.maximise else cost

    def weight(self, weight: Any, state: Any) -> Any:
        """A weight that is no int, as the objective takes it; `None` if it makes no step."""
        if self.counting:
            return 1
        return number(weight, state) if self.adds else step_weight(weight, state, self.maximise)


def bound_of(problem: object, maximise: bool) -> Any:
    return hook(problem, "upper_bound" if maximise else "heuristic")


def number(weight: Any, state: object) -> Any:
    """The weight of a step out of `state`, as a Python number."""
    if type(weight) is not float:
        weight = plain(weight)
        if not hasattr(weight, "__float__"):
            raise ProblemError(f"a step from {state!r} has the weight {weight!r}, which is no number")
    if weight != weight:
        raise ProblemError(f"a step from {state!r} has a NaN weight")
    return weight


def step_weight(weight: Any, state: object, maximise: bool) -> Any:
    """`number(weight)`, or `None` for a step that is infinitely bad, and so no step at all."""
    weight = number(weight, state)
    if weight in (math.inf, -math.inf):
        if (weight > 0) == maximise:
            raise ProblemError(f"a step from {state!r} has the weight {weight}, so there is no best path")
        return None
    return weight


def floor_through(cost: Any, estimate: Any, state: object, maximise: bool) -> Any:
    """The floor of a path that reaches `state` at `cost`, where the problem's bound gives `estimate`."""
    if type(estimate) is not int:
        estimate = checked_estimate(estimate, state, "upper_bound" if maximise else "heuristic")
        if estimate in (math.inf, -math.inf):
            return -estimate if maximise else estimate
        if type(cost) is int and abs(cost) + abs(int(estimate)) > _EXACT_IN_FLOAT:
            estimate = math.ceil(estimate) if maximise else math.floor(estimate)
    return cost - estimate if maximise else cost + estimate


def start_floor(problem: Problem[Any, Any], maximise: bool) -> Any:
    """What the problem's bound proves before any search."""
    bound = bound_of(problem, maximise)
    if not bound:
        return -math.inf
    floors = (
        0 if problem.is_goal(start) else floor_through(0, bound(start), start, maximise)
        for start in problem.initial_states()
    )
    return min(floors, default=math.inf)


def stage_error(state: object, stage: object, child: object, child_stage: object) -> ProblemError:
    return ProblemError(
        f"every step must raise the stage, but one goes from {state!r:.80} (stage {stage}) "
        f"to {child!r:.80} (stage {child_stage})"
    )


def object_to(problem: Problem[Any, Any], state: Any, objective: str) -> int:
    """Raise the error that a Python part has for this state, if it has one."""
    maximise, optimises = objective == "max", objective in ("min", "max")
    if optimises and (bound := bound_of(problem, maximise)):
        floor_through(0, bound(state), state, maximise)
    stage = hook(problem, "stage")
    for _, child, weight in problem.successors(state):
        if objective == "sum":
            number(weight, state)
        elif optimises and step_weight(weight, state, maximise) is None:
            continue
        if stage and not problem.is_goal(child) and not stage(child) > stage(state):
            raise stage_error(state, stage(state), child, stage(child))
    return 0
