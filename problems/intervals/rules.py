"""Weighted interval scheduling as a recurrence, and putting a caller's intervals in order for it."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

import attrs

from problems._numbers import BULK, addable, as_rows, finite, int_table
from searchcore import Backend, InputError, Limits, Problem, dp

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
    rows = as_rows(intervals, "intervals")
    return (_in_bulk(rows) if len(rows) >= BULK else None) or _one_by_one(rows)


def _one_by_one(rows: Iterable[Any]) -> Schedule:
    checked = []
    try:
        for index, row in enumerate(rows):
            try:
                start, end, weight = row
            except (TypeError, ValueError):
                raise InputError(f"interval {index} must be (start, end, weight), not {row!r:.60}") from None
            if isinstance(start, str) or isinstance(end, str):
                start, end = _moment(start, index), _moment(end, index)
            if not start <= end:
                fault = "ends before it starts" if end < start else "has a time that is no number"
                raise InputError(f"interval {index} {fault}: {start} to {end}")
            if type(weight) is not int:
                weight = finite(weight, f"the weight of interval {index}")
            checked.append((start, end, index, weight))
        checked.sort()
        starts = [row[0] for row in checked]
        after = array("q", [bisect_left(starts, row[1], place) for place, row in enumerate(checked, 1)])
    except (TypeError, ArithmeticError) as error:
        raise InputError(f"the times of the intervals cannot be put in order: {error}") from None
    return Schedule(array("q", [row[2] for row in checked]), addable([row[3] for row in checked]), after)


def _moment(text: Any, index: int) -> Any:
    """Text does not sort by time ("9:00" comes after "10:00"), so it is read as a file's cell would be."""
    from problems.intervals.times import parse_time

    if not isinstance(text, str) or (moment := parse_time(text)) is None:
        raise InputError(
            f"interval {index} has the time {text!r:.40}; give numbers, ISO dates or times of day"
        )
    return moment


def _in_bulk(rows: Any) -> Schedule | None:
    """The same with NumPy, or `None` if it cannot hold the numbers exactly, or one of them is at fault."""
    import numpy as np

    table = int_table(rows, 3)
    columns = _float_columns(rows) if table is None else table.T
    if columns is None or not (columns[0] <= columns[1]).all() or not np.isfinite(columns[2]).all():
        return None
    starts, ends, weights = map(np.ascontiguousarray, columns)
    # An interval of no length goes before the others that start with it, since it fits in front of them.
    order = np.lexsort((ends, starts)) if (starts == ends).any() else np.argsort(starts)
    after = np.maximum(np.searchsorted(starts[order], ends[order]), np.arange(1, len(order) + 1))
    return Schedule(_array(order), _array(weights[order]), _array(after))


def _float_columns(rows: Any) -> list[Any] | None:
    import numpy as np

    if isinstance(rows, np.ndarray):
        return list(rows.T) if rows.shape[1:] == (3,) and rows.dtype == np.float64 else None
    if not set(map(type, rows)) <= {tuple, list} or set(map(len, rows)) != {3}:
        return None
    columns = []
    for place in range(3):
        cells = list(map(itemgetter(place), rows))
        kinds = set(map(type, cells))
        if not kinds <= {int, float}:
            return None
        try:
            columns.append(np.array(cells, np.float64 if float in kinds else np.int64))
        except OverflowError:
            return None
        if int in kinds and not -(2**53) < columns[-1].min() <= columns[-1].max() < 2**53:
            return None
    return columns


def _array(column: Any) -> Sequence[Any]:
    """Unlike NumPy's, a plain array gives Python numbers, whose sums cannot wrap."""
    code = "d" if column.dtype.kind == "f" else "q"
    numbers = array(code)
    numbers.frombytes(column.astype(code, copy=False).data.cast("B"))
    return numbers
