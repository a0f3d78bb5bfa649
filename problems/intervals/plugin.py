"""Interval scheduling for scripts and for the command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from problems.intervals.formats import parse_time, read_intervals
from problems.intervals.rules import SKIP, Schedule, schedule
from searchcore import Backend, InputError, Limits, Puzzle, Result, Source, dp
from searchcore.puzzles import Exact, as_rows, listing

_BULK = 2000


def solve(
    intervals: Iterable[Any], *, backend: Backend = "auto", limits: Limits | None = None
) -> tuple[Any, list[int]]:
    """The greatest weight of `(start, end, weight)` intervals that do not overlap, and their indexes.

    The indexes are in time order. One interval may start just as another ends.

    >>> solve([(3, 5, 4), (0, 3, 2), (1, 4, 5)])
    (6, [1, 0])
    """
    result = dp(problem(intervals), "max", backend=backend, limits=limits).raise_if_stopped()
    return result.value, result.solution


def problem(intervals: Iterable[Any]) -> Schedule:
    """The intervals as a problem to maximise. Times may be numbers, dates or anything else with an order."""
    rows = as_rows(intervals, "intervals", 3)
    if len(rows) >= _BULK:
        from problems.intervals.fast import bulk_schedule

        if found := bulk_schedule(rows):
            return found
    return schedule([_interval(row, index) for index, row in enumerate(rows)])


def _interval(row: Any, index: int) -> tuple[Any, Any, Any]:
    """Text does not sort by time ("9:00" comes after "10:00"), so it is read as a file's cell would be."""
    try:
        start, end, weight = row
    except (TypeError, ValueError):
        raise InputError(f"interval {index} must be (start, end, weight), not {row!r:.60}") from None
    if not isinstance(start, str) and not isinstance(end, str):
        return start, end, weight
    for text in start, end:
        if not isinstance(text, str) or parse_time(text) is None:
            raise InputError(
                f"interval {index} has the time {text!r:.40}; give numbers, ISO dates or times of day"
            )
    return parse_time(start), parse_time(end), weight


def _read(source: Source) -> Iterator[Schedule]:
    rows, names = read_intervals(source)
    yield attrs.evolve(problem(rows), names=names)


def _answer(problem: Schedule, result: Result[Any, Any]) -> tuple[Any, list[int], Any]:
    steps = zip(result.states or (), result.actions or (), strict=False)
    weight = Exact(problem.weights[place] for place, action in steps if action != SKIP).total()
    return weight, result.solution, weight if result.optimal else result.bound


def _show(problem: Schedule, result: Result[Any, Any]) -> str:
    weight, chosen, _ = _answer(problem, result)
    return f"weight {weight} from {len(chosen):,} intervals\n{listing(chosen, problem.names)}".rstrip()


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

PUZZLE = Puzzle(
    "intervals",
    _read,
    _EXAMPLE,
    summary="the heaviest set of intervals that do not overlap",
    engine=("dp", {"objective": "max"}),
    answer=_answer,
    show=_show,
)
