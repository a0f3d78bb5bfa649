"""Checking a caller's items, scaling decimals to integers, and scaling the answer back."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import attrs

from problems._numbers import BULK, as_rows, finite, int_table
from problems.knapsack import core
from problems.knapsack.rules import CoreKnapsack, Knapsack, State
from searchcore import Backend, InputError, Limits, Problem, Result, dp

_HANDFUL = 6


def solve(
    items: Iterable[Any], capacity: Any, *, backend: Backend = "auto", limits: Limits | None = None
) -> tuple[Any, list[int]]:
    """The greatest value that fits, and the sorted indexes of the `(weight, value)` items that give it.

    A float counts as the decimal that it prints as, so 0.1 and 0.2 fit in 0.3.

    >>> solve([(4, 8), (5, 10), (8, 15), (3, 4)], 11)
    (19, [2, 3])
    """
    result = exact_result(problem(items, capacity), backend, limits).raise_if_stopped()
    return result.value, result.solution


def problem(items: Iterable[Any], capacity: Any) -> Problem[State, int | None]:
    """The knapsack as a problem to maximise. A result's `solution` is the sorted indexes."""
    if type(items) is list and len(items) <= _HANDFUL and type(capacity) is int and capacity >= 0:
        for item in items:
            if type(item) is not tuple or len(item) != 2:
                break
            weight, value = item
            if type(weight) is not int or type(value) is not int or weight < 0:
                break
        else:
            return Knapsack(tuple(items), capacity)
    return core_problem(items, capacity)


def core_problem(items: Iterable[Any], capacity: Any) -> CoreKnapsack:
    rows, capacity = as_rows(items, "items"), finite(capacity, "the capacity")
    if capacity < 0:
        raise InputError(f"the capacity is negative: {capacity}")
    if start := _bulk_greedy(rows, math.floor(capacity)):
        return core.core_knapsack(start)

    weights, values = _columns(rows)
    kinds = set(map(type, values)) - {int}
    (weights, weight_scale), (values, scale) = _scaled(weights), _scaled(values)
    above, below = _ratio(capacity)
    rows, capacity = list(zip(weights, values, strict=True)), above * weight_scale // below
    knapsack = core.core_knapsack(_bulk_greedy(rows, capacity) or core.greedy(rows, capacity))
    if not kinds:
        return knapsack
    from fractions import Fraction

    unit = 1 / scale if max(scale, *values) < 2**400 else Fraction(1, scale)
    return attrs.evolve(knapsack, unit=unit, scale=scale, kind=kinds.pop() if len(kinds) == 1 else Fraction)


def exact_result(problem: Problem[Any, Any], backend: Backend, limits: Limits | None) -> Result[Any, Any]:
    """Search in whole numbers, and give the value and the bound in the type of the caller's values."""
    if type(problem) is not CoreKnapsack or problem.kind is int:
        return dp(problem, "max", backend=backend, limits=limits)
    result = dp(attrs.evolve(problem, unit=1), "max", backend=backend, limits=limits)
    return attrs.evolve(
        result, value=_unscaled(result.value, problem), bound=_unscaled(result.bound, problem)
    )


def _bulk_greedy(rows: Any, capacity: int) -> core.Greedy | None:
    table = int_table(rows, 2) if len(rows) >= BULK else None
    return None if table is None else core.bulk_greedy(table, capacity)


def _columns(rows: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    weights, values = [], []
    for index, row in enumerate(rows):
        try:
            weight, value = row
        except (TypeError, ValueError):
            raise InputError(f"item {index} must be (weight, value), not {row!r:.40}") from None
        weights.append(weight if type(weight) is int else finite(weight, f"the weight of item {index}"))
        values.append(value if type(value) is int else finite(value, f"the value of item {index}"))
        if weight < 0:
            raise InputError(f"the weight of item {index} is negative: {weight}")
    return weights, values


def _ratio(number: Any) -> tuple[int, int]:
    if isinstance(number, float):
        from decimal import Decimal

        number = Decimal(repr(number))
    return number.as_integer_ratio()  # type: ignore[no-any-return]


def _scaled(numbers: list[Any]) -> tuple[list[int], int]:
    """The numbers times the least factor that makes them all whole, and that factor."""
    if all(type(number) is int for number in numbers):
        return numbers, 1
    ratios = [_ratio(number) for number in numbers]
    scale = math.lcm(*{below for _, below in ratios})
    return [above * (scale // below) for above, below in ratios], scale


def _unscaled(value: int | None, problem: CoreKnapsack) -> Any:
    from decimal import MAX_PREC, Decimal, localcontext
    from fractions import Fraction

    if value is None:
        return None
    if issubclass(problem.kind, float):
        return value / problem.scale
    if problem.kind is Decimal:
        with localcontext(prec=min(MAX_PREC, (value * problem.scale).bit_length() + 1)):
            return Decimal(value) / problem.scale
    return Fraction(value, problem.scale)
