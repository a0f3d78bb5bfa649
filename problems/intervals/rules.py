"""Weighted interval scheduling as a recurrence, and putting intervals in order for it."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from searchcore import InputError, Problem
from searchcore.puzzles import Exact

SKIP = -1


@attrs.frozen
class Schedule(Problem[int, int]):
    """Go through the intervals by their starts: take one and pass all that it overlaps, or skip it.

    A state is a place in that order. An action is the caller's index of the interval taken, or `SKIP`.
    """

    indexes: Sequence[int]
    weights: Sequence[Any]
    after: Sequence[int]
    """For each place, the first later one whose interval starts once this one has ended."""
    names: Sequence[str] = ()

    def initial(self) -> int:
        return 0

    def is_goal(self, state: int) -> bool:
        return state == len(self.after)

    def successors(self, state: int) -> Iterator[tuple[int, int, Any]]:
        yield self.indexes[state], self.after[state], self.weights[state]
        yield SKIP, state + 1, 0

    def key_range(self) -> int:
        return len(self.after) + 1

    def path_solution(self, actions: tuple[int, ...]) -> list[int]:
        return [index for index in actions if index != SKIP]


def schedule(intervals: Sequence[tuple[Any, Any, Any]]) -> Schedule:
    """From `(start, end, weight)` with times of any kind that has an order."""
    weights = Exact([weight for _, _, weight in intervals], "the weight of interval {}").numbers
    try:
        for index, (start, end, _) in enumerate(intervals):
            if not start <= end:
                fault = "ends before it starts" if end < start else "has a time that is no number"
                raise InputError(f"interval {index} {fault}: {start} to {end}")
        rows = sorted((start, end, index) for index, (start, end, _) in enumerate(intervals))
        starts, order = [row[0] for row in rows], [row[2] for row in rows]
        after = [bisect_left(starts, row[1], place) for place, row in enumerate(rows, 1)]
    except (TypeError, ArithmeticError) as error:
        raise InputError(f"the times of the intervals cannot be put in order: {error}") from None
    return Schedule(array("q", order), [weights[index] for index in order], array("q", after))
