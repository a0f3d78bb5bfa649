"""A kernel's path, walked again through the problem's own methods: that finds the actions, and checks it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from math import inf, isclose
from operator import add, lt
from typing import Any

from searchcore.core.costs import ROUNDING, plain
from searchcore.core.errors import NotCompilable, ProblemError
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
                total = cost + (weight if type(weight) is int or type(weight) is float else plain(weight))
                if total == reached:
                    break
        else:
            action, child, total = _nearest(steps, state, target, cost, reached)
        cost = total
        states.append(state := child)
        actions.append(action)
    return tuple.__new__(Route, (cost, tuple(states), tuple(actions)))  # spared the call of its `__new__`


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


def walk(
    steps: Steps, state: Any, targets: Iterable[Any], is_better: Callable[[Any, Any], Any], key: Any = None
) -> tuple[list[Any], list[Any], list[Any]]:
    """The states, actions and weights of the best step to each target in turn, or to a state with its key."""
    states, actions, weights = [state], [], []
    for target in targets:
        name, best = key(target) if key else target, None
        for action, child, weight in steps(state):
            if (key(child) if key else child) == name:
                weight = weight if type(weight) is int else plain(weight)
                if best is None or is_better(weight, best[2]):
                    best = action, child, weight
        if best is None:
            if key:
                raise ProblemError(f"key() merges {state!r} with a state that has other steps")
            raise disagreement(steps, f"the steps from {state!r}")
        states.append(state := best[1])
        actions.append(best[0])
        weights.append(best[2])
    return states, actions, weights


def follow(steps: Steps, state: Any, targets: Iterable[Any]) -> tuple[list[Any], list[Any], list[Any]]:
    """As `walk`, but by the first step to each target, whatever it weighs."""
    states, actions, weights = [state], [], []
    for target in targets:
        for action, child, weight in steps(state):  # noqa: B007
            if child == target and weight != inf:
                break
        else:
            raise disagreement(steps, f"the steps from {state!r}")
        states.append(state := child)
        actions.append(action)
        weights.append(weight if type(weight) is int else plain(weight))
    return states, actions, weights


def joined(predecessors: Steps, head: Route, tail: Sequence[Any]) -> Route:
    """A path from a start, and on along `tail`: the states of a backward search, from a goal to its end."""
    states, actions, weights = walk(predecessors, tail[0], tail[1:], lt)
    cost = reduce(add, reversed(weights), head.cost)
    return Route(cost, (*head.states, *states[-2::-1]), (*head.actions, *reversed(actions)))


def route_of(states: list[Any], actions: list[Any], weights: list[Any]) -> Route:
    """It adds as the searches do: `sum` rounds floats in another way from Python 3.12 on."""
    return Route(reduce(add, weights, 0), tuple(states), tuple(actions))
