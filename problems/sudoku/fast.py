"""Many grids in one call of the constraint engine, with no Python work for each."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from itertools import chain
from typing import Any

from problems.sudoku.formats import GridLike, digits_of
from problems.sudoku.rules import Grid, SudokuError, clash, empty_board, grid_of
from searchcore import Backend, Limits, SearchStopped, Status
from searchcore.csp import Batch
from searchcore.puzzles import Chunk

_CALLS = itertools.count()
_DIGITS = bytes(range(10))
_CHARACTERS = b"0123456789".ljust(256)


def solve_many(
    grids: Iterable[GridLike], *, backend: Backend = "auto", limits: Limits | None = None
) -> list[Grid | None]:
    """What `solve` gives for each grid, but much sooner. Limits hold for each grid."""
    listed = grids.tolist() if hasattr(grids, "tolist") else list(grids)
    if digits := _plain_digits(listed):
        return _solved(digits, 9, backend, limits)
    by_size: dict[int, dict[int, bytes]] = {}
    for index, grid in enumerate(listed):
        try:
            digits = digits_of(grid)
        except SudokuError as error:
            raise SudokuError(f"grid {index + 1}: {error.cause}") from None
        by_size.setdefault(math.isqrt(len(digits)), {})[index] = digits
    answers: dict[int, Grid | None] = {}
    for size, group in by_size.items():
        answers.update(zip(group, _solved(b"".join(group.values()), size, backend, limits), strict=True))
    return [answers[index] for index in range(len(listed))]


def solve_small(grid: GridLike, backend: Backend, limits: Limits | None) -> list[Grid | None]:
    """A batch of one grid. It is left empty above 9x9, and for a script's first, which is spared NumPy."""
    if backend == "auto" and not next(_CALLS):
        return []
    digits = (_plain_digits([grid]) if type(grid) is list else None) or digits_of(grid)
    return _solved(digits, math.isqrt(len(digits)), backend, limits) if len(digits) <= 81 else []


def solve_chunk(
    chunk: Chunk, backend: Backend, limits: Limits | None, count: int | None = None
) -> dict[str, Any] | None:
    """The columns that the command line reports for a chunk of 9x9 grids."""
    try:
        found = _batch(chunk.data, 9, count or 1, backend, limits)
    except SearchStopped:
        return None
    counts, total = found.counts.tolist(), len(chunk)
    columns: dict[str, Any] = {"backend": found.backend, "expanded": found.expanded.tolist()}
    columns["status"] = [Status.SOLVED] * total
    if count is None:
        text = found.solutions.astype("uint8").tobytes().translate(_CHARACTERS).decode()
        columns.update(value=[0] * total, solution=[text[at : at + 81] for at in range(0, len(text), 81)])
    else:
        columns.update(value=counts, solution=[None] * total, optimal=[n < count for n in counts])
    if not all(counts):
        columns["reason"] = [None] * total
        for index in (index for index, n in enumerate(counts) if not n):
            columns["status"][index] = Status.UNSOLVABLE
            if count is None:
                columns["reason"][index] = clash(grid_of(chunk[index : index + 1].data))
                columns["value"][index] = columns["solution"][index] = None
    return columns


def _plain_digits(grids: list[Any]) -> bytes | None:
    """The digits of grids that are all nine rows of nine ints, found with no Python work for each cell."""
    try:
        rows: list[Any] = list(chain.from_iterable(grids))
        if set(map(len, chain(grids, rows))) != {9}:
            return None
        cells: list[int] = []
        for row in rows:
            cells.extend(row)
        digits = bytes(bytearray(cells))  # `bytearray` reads a list the quickest
    except (TypeError, ValueError):
        return None
    return None if digits.translate(None, _DIGITS) else digits


def _solved(digits: bytes, size: int, backend: Backend, limits: Limits | None) -> list[Grid | None]:
    found = _batch(digits, size, 1, backend, limits)
    return [grid if grid[0][0] else None for grid in found.solutions.reshape(-1, size, size).tolist()]


def _batch(digits: bytes, size: int, at_most: int, backend: Backend, limits: Limits | None) -> Batch:
    """Solve a run of grids of one size."""
    import numpy as np

    rows: Any = np.ndarray((len(digits) // size**2, size**2), np.uint8, digits)
    return empty_board(size).solve_rows(rows, at_most=at_most, backend=backend, limits=limits)
