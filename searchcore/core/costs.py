"""Weights, estimates and caps: checking them, and the one tolerance under which costs are compared."""

from __future__ import annotations

import math
from typing import Any

from searchcore.core.errors import InputError, ProblemError

ROUNDING = 1e-12
"""A float cost that is over a bound by no more than this share of itself is tied with that bound."""


def exceeds(cost: Any, bound: Any) -> Any:
    """Whether a cost is over a bound, if there is one, by more than rounding explains.

    A sum of floats depends on the order of its terms. Any other cost is exact, and is compared exactly.
    """
    if bound is None or cost <= bound:
        return False
    return not isinstance(cost, float) or cost - cost * ROUNDING > bound or cost == math.inf


def plain(number: Any) -> Any:
    """A Python number in place of a NumPy one, whose sums would wrap."""
    return number.item() if hasattr(number, "item") else number


def is_path_weight(weight: Any) -> bool:
    """Whether `checked_weight` takes it."""
    try:
        return bool(weight >= 0)
    except TypeError:
        return False


def checked_weight(weight: Any, state: object) -> Any:
    """The weight of a step out of `state` as a Python number, if a path engine can take it."""
    if type(weight) is not float:
        weight = plain(weight)
    try:
        if weight >= 0:
            return weight
    except TypeError:
        raise ProblemError(f"a step from {state!r} has the weight {weight!r}, which is no number") from None
    if weight < 0:
        raise ProblemError(f"a step from {state!r} has the negative weight {weight}; only dp accepts those")
    raise ProblemError(f"a step from {state!r} has a NaN weight")


def checked_estimate(estimate: Any, state: object, name: str = "heuristic") -> Any:
    """What one of the problem's bounds gave for a state, as a Python number."""
    if type(estimate) is not float:
        estimate = plain(estimate)
    if estimate is None or estimate != estimate:
        raise ProblemError(f"the {name} of {state!r} is {'None' if estimate is None else 'NaN'}")
    return estimate


def cost_cap(max_cost: float | None) -> Any:
    """The `max_cost` argument as a bound for `exceeds`: `None` if it caps nothing."""
    if max_cost is None:
        return None
    if not max_cost >= 0:
        raise InputError(f"max_cost must be 0 or more, not {max_cost!r}")
    return None if max_cost == math.inf else plain(max_cost)


def is_beyond(cost: Any, estimate: Any, cap: Any) -> Any:
    """Whether no path within the cap leads on from a state with this cost and heuristic."""
    return exceeds(cost, cap) or exceeds(cost + estimate, cap)
