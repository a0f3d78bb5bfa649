"""Putting very many intervals in order with NumPy."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from problems.intervals.rules import Schedule


def bulk_schedule(rows: Any) -> Schedule | None:
    """What `schedule` gives, or `None` if NumPy cannot hold the numbers exactly, or one is at fault."""
    columns = _columns(rows)
    if columns is None or not (columns[0] <= columns[1]).all() or not np.isfinite(columns[2]).all():
        return None
    starts, ends, weights = map(np.ascontiguousarray, columns)
    # An interval of no length goes before the others that start with it, since it fits in front of them.
    order = np.lexsort((ends, starts)) if (starts == ends).any() else np.argsort(starts)
    after = np.maximum(np.searchsorted(starts[order], ends[order]), np.arange(1, len(order) + 1))
    return Schedule(_array(order), _array(weights[order]), _array(after))


def _columns(rows: Any) -> list[Any] | None:
    if isinstance(rows, np.ndarray):
        return list(rows.T) if rows.shape[1:] == (3,) and rows.dtype in (np.int64, np.float64) else None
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
