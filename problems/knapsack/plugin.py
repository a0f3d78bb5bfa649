"""The knapsack for scripts and for the command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from problems.knapsack.fast import CoreKnapsack, bulk_greedy, core_knapsack, greedy
from problems.knapsack.formats import Instance, amount, read_instances
from problems.knapsack.rules import Knapsack, State
from searchcore import Backend, InputError, Limits, Option, Problem, Puzzle, Result, Source, dp
from searchcore.puzzles import Exact, as_rows, listing

_HANDFUL = 6


def solve(
    items: Iterable[Any], capacity: Any, *, backend: Backend = "auto", limits: Limits | None = None
) -> tuple[Any, list[int]]:
    """The greatest value that fits, and the sorted indexes of the `(weight, value)` items that give it.

    A float counts as the decimal that it prints as, so 0.1 and 0.2 fit in 0.3.

    >>> solve([(4, 8), (5, 10), (8, 15), (3, 4)], 11)
    (19, [2, 3])
    """
    result = _exact_result(problem(items, capacity), backend, limits).raise_if_stopped()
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
    return _core_problem(items, capacity)


def _core_problem(items: Iterable[Any], capacity: Any) -> CoreKnapsack:
    """Check the items, and scale them to integers."""
    rows, room = as_rows(items, "items", 2), Exact([capacity], "the capacity")
    if room.whole[0] < 0:
        raise InputError(f"the capacity is negative: {capacity}")
    if start := bulk_greedy(rows, room.whole[0] // room.factor):
        return core_knapsack(start)

    weights, values = _columns(rows)
    rows = list(zip(weights.whole, values.whole, strict=True))
    capacity = room.whole[0] * weights.factor // room.factor
    knapsack = core_knapsack(bulk_greedy(as_rows(rows, "items", 2), capacity) or greedy(rows, capacity))
    if values.whole is values.numbers:
        return knapsack
    from fractions import Fraction

    unit = 1 / values.factor if max(values.factor, *values.whole) < 2**400 else Fraction(1, values.factor)
    return attrs.evolve(knapsack, unit=unit, values=values)


def _columns(rows: Iterable[Any]) -> tuple[Exact, Exact]:
    weights, values = [], []
    for index, row in enumerate(rows):
        try:
            weight, value = row
        except (TypeError, ValueError):
            raise InputError(f"item {index} must be (weight, value), not {row!r:.40}") from None
        weights.append(weight)
        values.append(value)
    exact = Exact(weights, "the weight of item {}")
    if (least := min(exact.numbers, default=0)) < 0:
        raise InputError(f"the weight of item {exact.numbers.index(least)} is negative: {least}")
    return exact, Exact(values, "the value of item {}")


def _exact_result(
    problem: Problem[Any, Any], backend: Backend, limits: Limits | None, on_improve: Any = None
) -> Result[Any, Any]:
    """Search in whole numbers, and give the value and the bound in the type of the caller's values."""
    if type(problem) is not CoreKnapsack or (values := problem.values) is None:
        return dp(problem, "max", on_improve=on_improve, backend=backend, limits=limits)

    def restored(result: Result[Any, Any]) -> Result[Any, Any]:
        return attrs.evolve(result, value=values.restore(result.value), bound=values.restore(result.bound))

    tell = on_improve and (lambda result: on_improve(restored(result)))
    result = dp(attrs.evolve(problem, unit=1), "max", on_improve=tell, backend=backend, limits=limits)
    history = tuple((at, values.restore(value), values.restore(bound)) for at, value, bound in result.history)
    return attrs.evolve(restored(result), history=history)


def _read(source: Source, capacity: Any = None) -> Iterator[CoreKnapsack | InputError]:
    def make(instance: Instance) -> CoreKnapsack:
        items, stated, names = instance
        return attrs.evolve(_core_problem(items, stated if capacity is None else capacity), names=names)

    return read_instances(source, capacity, make)


def _capacity(text: str) -> Any:
    return amount(Source.from_text(""), text, None, "capacity")


def _show(problem: CoreKnapsack, result: Result[Any, Any]) -> str:
    chosen = result.solution
    return f"value {result.value} from {len(chosen):,} items\n{listing(chosen, problem.names)}".rstrip()


_EXAMPLE = """\
# count and capacity, then the value and weight of each item
8 40
24 12
13 7
23 11
15 8
16 9
31 17
7 5
40 23
"""

PUZZLE = Puzzle(
    "knapsack",
    _read,
    _EXAMPLE,
    summary="the most valuable items that fit in a capacity",
    options=[Option("capacity", "the most weight to pack; a CSV file needs it", type=_capacity)],
    engine=("dp", {"objective": "max"}),
    solve=_exact_result,
    show=_show,
)
