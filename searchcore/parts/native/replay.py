"""A kernel's path, walked again through the problem's own methods: that finds the actions, and checks it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import inf, isclose
from typing import Any

from searchcore.core.costs import ROUNDING, plain
from searchcore.core.errors import NotCompilable
from searchcore.parts.protocols import Route

Steps = Callable[[Any], Iterable[tuple[Any, Any, Any]]]


def disagreement(method: Any, what: str) -> NotCompilable:
    code = getattr(method, "__code__", None)
    cause = (
        f"compiled code and Python disagree on {what}; make the methods pure, and independent of set order"
    )
    return NotCompilable(
        cause, code and code.co_filename, code and code.co_firstlineno, code.co_name if code else ""
    )


def replay(steps: Steps, starts: Sequence[Any], pairs: Sequence[tuple[Any, Any]]) -> Route:
    """The path through these `(state, cost so far)` pairs, from one of the start states."""
    state = starts[0] if len(starts) == 1 else starts[starts.index(pairs[0][0])]
    cost: Any = 0
    states, actions = [state], []
    for target, reached in pairs[1:]:
        for action, child, weight in steps(state):  # noqa: B007
            if child == target:
                total = cost + (weight if type(weight) is int else plain(weight))
                if total == reached:
                    break
        else:
            action, child, total = _nearest(steps, state, target, cost, reached)
        state, cost = child, total
        states.append(state)
        actions.append(action)
    return Route(cost, tuple(states), tuple(actions))


def to_goal(problem: Any, route: Route) -> Route:
    """The route, if Python agrees that it ends at a goal."""
    if not problem.is_goal(route.states[-1]):
        raise disagreement(problem.is_goal, f"whether {route.states[-1]!r} is a goal")
    return route


def _nearest(steps: Steps, state: Any, target: Any, cost: Any, reached: Any) -> tuple[Any, Any, Any]:
    """The step whose float weight differs from the compiled one in its last bits only."""
    for action, child, weight in steps(state):
        total = cost + plain(weight)
        if child == target and isinstance(total, float) and isclose(total, reached, rel_tol=ROUNDING):
            return action, child, total
    raise disagreement(steps, f"the steps from {state!r}")


def walk(steps: Steps, state: Any, targets: Iterable[Any]) -> tuple[list[Any], list[Any], list[Any]]:
    """The states, actions and weights of the first step to each target in turn, whatever it weighs."""
    states, actions, weights = [state], [], []
    for target in targets:
        for action, child, weight in steps(state):  # noqa: B007
            if child == target and weight != inf:
                break
        else:
            raise disagreement(steps, f"the steps from {state!r}")
        states.append(state := child)
        actions.append(action)
        weights.append(weight)
    return states, actions, weights
