"""What the ways of evaluating a recurrence share: checked numbers, errors and the making of results.

Inside the engine everything is minimised. A *cost* is a weight, negated when maximising, and a *floor* is a
proved lower bound on a cost.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from searchcore.core.errors import ProblemError
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Result, Status
from searchcore.engines.paths import plain
from searchcore.runtime.run import Run

_EXACT_IN_FLOAT = 2**53
_CYCLE_SHOWN = 12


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
        estimate = plain(estimate)
        if estimate is None or estimate != estimate:
            name = "upper_bound" if maximise else "heuristic"
            raise ProblemError(f"the {name} of {state!r} is {'None' if estimate is None else 'NaN'}")
        if estimate in (math.inf, -math.inf):
            return -estimate if maximise else estimate
        if type(cost) is int and abs(cost) + abs(int(estimate)) > _EXACT_IN_FLOAT:
            estimate = math.ceil(estimate) if maximise else math.floor(estimate)
    return cost - estimate if maximise else cost + estimate


def start_floor(problem: Problem[Any, Any], maximise: bool) -> Any:
    """What the problem's bound proves before any search."""
    bound = hook(problem, "upper_bound" if maximise else "heuristic")
    if not bound:
        return -math.inf
    floors = (
        0 if problem.is_goal(start) else floor_through(0, bound(start), start, maximise)
        for start in problem.initial_states()
    )
    return min(floors, default=math.inf)


def cycle_error(states: Sequence[Any]) -> ProblemError:
    """`states` goes round the cycle, and ends where it began."""
    names = [f"{state!r:.80}" for state in states[:_CYCLE_SHOWN]]
    if len(states) > _CYCLE_SHOWN:
        names[-1:] = [f"({len(states) - _CYCLE_SHOWN} more)", f"{states[-1]!r:.80}"]
    return ProblemError(f"dp needs an acyclic problem, but this one has the cycle {' -> '.join(names)}")


def stage_error(state: object, stage: object, child: object, child_stage: object) -> ProblemError:
    return ProblemError(
        f"every step must raise the stage, but one goes from {state!r:.80} (stage {stage}) "
        f"to {child!r:.80} (stage {child_stage})"
    )


def best_result(
    run: Run,
    counts: Sequence[int],
    maximise: bool,
    path: tuple[Any, tuple[Any, ...], tuple[Any, ...]] | None,
    floor: Any = None,
    partial: Sequence[Any] | None = None,
) -> Result[Any, Any]:
    """The result of "min" or "max". `path` is `(weight, states, actions)`; `partial` marks a stop."""
    if partial is None:
        if path is None:
            return run.result(Status.UNSOLVABLE, counts)
        return run.result(Status.SOLVED, counts, *path, optimal=True, bound=path[0])
    bound = None
    if floor is not None and floor not in (math.inf, -math.inf):
        bound = -floor if maximise else floor
        if path is not None:
            bound = max(bound, path[0]) if maximise else min(bound, path[0])
    return run.result(run.stop_status, counts, *path or (), bound=bound, partial=partial)


def total_result(
    run: Run, counts: Sequence[int], total: Any, reached: bool, partial: Sequence[Any] | None = None
) -> Result[Any, Any]:
    """The result of "count" or "sum". `reached` is whether any path got to a goal; `partial` marks a stop."""
    if partial is not None:
        return run.result(run.stop_status, counts, total, partial=partial)
    if not reached:
        return run.result(Status.UNSOLVABLE, counts, 0)
    return run.result(Status.SOLVED, counts, total, optimal=True, bound=total)
