"""Problems without a class: made from plain functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Self

from searchcore.core.errors import InputError
from searchcore.core.problem import A, Problem, S


def of(
    start: S,
    successors: Callable[[S], Iterable[tuple[A, S, float]]],
    is_goal: Callable[[S], bool],
    heuristic: Callable[[S], float] | None = None,
) -> Problem[S, A]:
    """A problem whose methods are these functions of a state."""
    check_function("successors", successors)
    check_function("is_goal", is_goal)
    if heuristic is None:
        return Functions(start, successors, is_goal)
    return GuidedFunctions(start, successors, is_goal).guided_by(heuristic)


def check_function(name: str, function: object) -> None:
    if not callable(function):
        raise InputError(f"{name} must be a function of a state, not {function!r:.60}")


class Functions(Problem[S, A]):
    def __init__(
        self, start: S, steps: Callable[[S], Iterable[tuple[A, S, float]]], test: Callable[[S], bool]
    ) -> None:
        self.start, self.steps, self.test = start, steps, test

    def initial(self) -> S:
        return self.start

    def is_goal(self, state: S) -> bool:
        return self.test(state)

    def successors(self, state: S) -> Iterable[tuple[A, S, float]]:
        return self.steps(state)


class Guided:
    """Only a class that has a heuristic defines the method, since engines look for it."""

    def guided_by(self, estimate: Callable[[Any], float]) -> Self:
        check_function("heuristic", estimate)
        self.estimate = estimate
        return self

    def heuristic(self, state: Any) -> float:
        return self.estimate(state)


class GuidedFunctions(Guided, Functions[S, A]):
    pass
