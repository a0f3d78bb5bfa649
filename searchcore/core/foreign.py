"""Problems written for aima-python or simpleai, seen as a `Problem`. Neither library is imported."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from types import MethodType
from typing import Any, NoReturn

import attrs

from searchcore.core.errors import InputError
from searchcore.core.problem import Problem

Cost = Callable[[Any, Any, Any], float]
Estimate = Callable[[Any], float]
Test = Callable[[Any], bool]


def from_aima(source: Any) -> Problem[Any, Any]:
    """A problem in the style of aima-python's third edition, or of its fourth."""
    fourth = _has(source, "is_goal", "action_cost") and not _has(source, "goal_test", "path_cost")
    test = "goal_test" if _has(source, "goal_test") and not fourth else "is_goal"
    _check(source, "an aima-python", "initial", test if _has(source, test) else "goal_test or is_goal")
    cost: Cost
    if _has(source, "path_cost") and not fourth:
        cost = _PathCost(source).of_step
    else:
        cost = getattr(source, "action_cost", _one)
    estimate = _NodeEstimate(source.h).of_state if _has(source, "h") else None
    return _adapted(source, source.initial, getattr(source, test), cost, estimate)


def from_simpleai(source: Any) -> Problem[Any, Any]:
    """A simpleai `SearchProblem`."""
    _check(source, "a simpleai", "initial_state", "is_goal")
    cost, estimate = getattr(source, "cost", _one), getattr(source, "heuristic", None)
    return _adapted(source, source.initial_state, source.is_goal, cost, estimate)


def is_foreign(thing: object) -> bool:
    """Whether it looks like a problem from one of those libraries."""
    return not isinstance(thing, Problem | type) and _has(thing, "actions", "result")


def adopt(thing: Any) -> Any:
    """A problem from one of those libraries as a `Problem`, and anything else as it is."""
    if not is_foreign(thing):
        return thing
    return from_simpleai(thing) if _is_simpleai(thing) else from_aima(thing)


def original(problem: Any) -> Any:
    """The object that the user wrote, whether or not it was adapted."""
    return problem.source if isinstance(problem, Foreign) else problem


def guided(problem: Foreign, heuristic: str | Callable[[Any, Any], float]) -> Problem[Any, Any]:
    """With another heuristic: the name of one of the original's methods, or `function(original, state)`."""
    source = problem.source
    estimate = getattr(source, heuristic) if isinstance(heuristic, str) else MethodType(heuristic, source)
    if isinstance(heuristic, str) and not _is_simpleai(source):
        estimate = _NodeEstimate(estimate).of_state
    return GuidedForeign(source, problem.start, problem.test, problem.cost, estimate)


def _is_simpleai(source: object) -> bool:
    if hasattr(source, "initial"):
        return hasattr(source, "initial_state") and _has(source, "is_goal", "cost")
    return hasattr(source, "initial_state") or _has(source, "is_goal", "cost")


def _has(source: object, *methods: str) -> bool:
    return all(callable(getattr(source, name, None)) for name in methods)


def _check(source: object, library: str, start: str, test: str) -> None:
    if isinstance(source, type):
        raise InputError(f"expected {library} problem, not its class; pass {source.__name__}(...)")
    name = type(source).__name__
    if missing := [method for method in ("actions", "result", test) if not _has(source, method)]:
        raise InputError(f"{name} is not {library} problem: it has no method {', '.join(missing)}")
    if not hasattr(source, start):
        raise InputError(f"{name} has no `{start}`; does its __init__ call super().__init__?")


def _adapted(source: Any, start: Any, test: Test, cost: Cost, estimate: Estimate | None) -> Problem[Any, Any]:
    # Those libraries search on from an infinite estimate, and aima-python's GraphProblem gives one for every
    # state of a graph without locations. Here it would mean that there is no solution.
    if estimate is None or estimate(start) == math.inf:
        return Foreign(source, start, test, cost)
    return GuidedForeign(source, start, test, cost, estimate)


def _one(_state: Any, _action: Any, _child: Any) -> int:
    return 1


class Foreign(Problem[Any, Any]):
    def __init__(self, source: Any, start: Any, test: Test, cost: Cost) -> None:
        self.source, self.start, self.test, self.cost = source, start, test, cost

    def initial(self) -> Any:
        return self.start

    def is_goal(self, state: Any) -> bool:
        return self.test(state)

    def successors(self, state: Any) -> Iterator[tuple[Any, Any, float]]:
        for action in self.source.actions(state):
            child = self.source.result(state, action)
            yield action, child, self.cost(state, action, child)


class GuidedForeign(Foreign):
    def __init__(
        self,
        source: Any,
        start: Any,
        test: Test,
        cost: Cost,
        estimate: Estimate,
    ) -> None:
        super().__init__(source, start, test, cost)
        self.estimate = estimate

    def heuristic(self, state: Any) -> float:
        return self.estimate(state)


_LONG_WAY = 1_000_003
"""A cost so far, large and odd, at which a step must cost what it does at the start."""


class _PathCost:
    """The cost of one step, from the third edition's cost of a whole path."""

    def __init__(self, source: Any) -> None:
        self.source = source

    def of_step(self, state: Any, action: Any, child: Any) -> Any:
        weight = self.source.path_cost(0, state, action, child)
        later = self.source.path_cost(_LONG_WAY, state, action, child) - _LONG_WAY
        if later != weight and abs(later - weight) > 1e-6 * (1 + abs(weight)):
            raise InputError(
                f"{type(self.source).__name__}.path_cost must return c plus a cost that does not depend on "
                f"c, but {action!r} from {state!r} adds {weight} to 0 and {later} to {_LONG_WAY}; "
                "keep what the cost depends on in the state"
            )
        return weight


class _NodeEstimate:
    """The heuristic of a state, from `h(node)`."""

    def __init__(self, h: Callable[[Node], float]) -> None:
        self.h = h

    def of_state(self, state: Any) -> Any:
        return self.h(Node(state))


@attrs.frozen
class Node:
    """What `h` is given. An estimate belongs to a state, so there is no path to look at."""

    state: Any

    def _no_path(self) -> NoReturn:
        raise InputError("h(node) may read only node.state; keep what else it needs in the state")

    parent = action = path_cost = depth = property(_no_path)
