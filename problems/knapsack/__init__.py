"""The 0/1 knapsack: choose the most valuable items that fit."""

from __future__ import annotations

from typing import Any

from problems._numbers import listing
from problems.knapsack.formats import parse_capacity, read
from problems.knapsack.rules import CoreKnapsack
from problems.knapsack.solving import exact_result, problem, solve
from searchcore import Option, Puzzle, Result

__all__ = ["PUZZLE", "problem", "solve"]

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


def _show(problem: CoreKnapsack, result: Result[Any, Any]) -> str:
    chosen = result.solution
    return f"value {result.value} from {len(chosen):,} items\n{listing(chosen, problem.names)}".rstrip()


PUZZLE = Puzzle(
    "knapsack",
    read,
    _EXAMPLE,
    summary="the most valuable items that fit in a capacity",
    options=[Option("capacity", "the most weight to pack; a CSV file needs it", type=parse_capacity)],
    engine=("dp", {"objective": "max"}),
    solve=exact_result,
    show=_show,
)
