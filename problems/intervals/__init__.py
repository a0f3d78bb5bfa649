"""Weighted interval scheduling: choose the heaviest set of intervals that do not overlap."""

from __future__ import annotations

from typing import Any

from problems._numbers import decimal_sum, listing
from problems.intervals.formats import read
from problems.intervals.rules import SKIP, Schedule, problem, solve
from searchcore import Puzzle, Result

__all__ = ["PUZZLE", "problem", "solve"]

_EXAMPLE = """\
name,start,end,weight
breakfast talk,08:00,09:30,40
workshop,09:00,12:30,110
interview,09:30,11:00,50
review,11:00,13:00,45
long lunch,12:00,15:00,60
rehearsal,13:00,16:00,70
concert,15:00,18:00,90
"""


def _answer(problem: Schedule, result: Result[Any, Any]) -> tuple[Any, list[int], Any]:
    steps = zip(result.states or (), result.actions or (), strict=False)
    weight = decimal_sum(problem.weights[place] for place, action in steps if action != SKIP)
    return weight, result.solution, weight if result.optimal else result.bound


def _show(problem: Schedule, result: Result[Any, Any]) -> str:
    weight, chosen, _ = _answer(problem, result)
    return f"weight {weight} from {len(chosen):,} intervals\n{listing(chosen, problem.names)}".rstrip()


PUZZLE = Puzzle(
    "intervals",
    read,
    _EXAMPLE,
    summary="the heaviest set of intervals that do not overlap",
    engine=("dp", {"objective": "max"}),
    engines=["dp"],
    answer=_answer,
    show=_show,
)
