"""Solving, counting and making puzzles, all through the constraint engine."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import chain
from typing import Any

import searchcore
from problems.sudoku.rules import (
    Grid,
    GridLike,
    Sudoku,
    SudokuError,
    board_of,
    clash,
    digits_of,
    empty_board,
    grid_of,
    units,
)
from searchcore import Backend, Limits
from searchcore.csp import CSP, AllDifferent, Batch

_DIGITS = bytes(range(10))


def problem(grid: GridLike) -> Sudoku:
    """The grid as a `Problem`. It is a `CSP` over `(row, col)` variables, so it takes more constraints."""
    return board_of(digits_of(grid))


def solve(grid: GridLike, *, backend: Backend = "auto", limits: Limits | None = None) -> Grid | None:
    """A new, filled grid, or `None` if there is no solution."""
    digits = digits_of(grid)
    if clash(grid_of(digits)):
        return None
    result = searchcore.backtrack(board_of(digits), backend=backend, limits=limits)
    return result.raise_if_stopped().solution  # type: ignore[no-any-return]


def count_solutions(
    grid: GridLike, limit: int | None = 2, *, backend: Backend = "auto", limits: Limits | None = None
) -> int:
    """The number of solutions, counting no further than `limit`."""
    result = searchcore.count_solutions(problem(grid), limit, backend=backend, limits=limits)
    return int(result.raise_if_stopped().value)


def solve_digits(digits: bytes, size: int, at_most: int, backend: Backend, limits: Limits | None) -> Batch:
    """Solve a run of grids of one size."""
    import numpy as np

    rows = np.frombuffer(digits, np.uint8).reshape(-1, size * size)
    return empty_board(size).solve_rows(rows, at_most=at_most, backend=backend, limits=limits)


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


def _plain_digits(grids: list[Any]) -> bytes | None:
    """The digits of grids that are all nine rows of nine ints, found with no loop in Python."""
    try:
        rows = list(chain.from_iterable(grids))
        if set(map(len, chain(grids, rows))) != {9}:
            return None
        digits = b"".join(map(bytes, rows)) if set(map(type, rows)) == {list} else bytes(chain(*rows))
    except (TypeError, ValueError):
        return None
    return None if digits.translate(None, _DIGITS) else digits


def _solved(digits: bytes, size: int, backend: Backend, limits: Limits | None) -> list[Grid | None]:
    found = solve_digits(digits, size, 1, backend, limits)
    return [grid if grid[0][0] else None for grid in found.solutions.reshape(-1, size, size).tolist()]


def generate(
    seed: int | None = None, size: int = 9, *, backend: Backend = "auto", limits: Limits | None = None
) -> Grid:
    """A puzzle with exactly one solution: the same one for the same seed.

    Up to 9x9, no given can be spared. Larger puzzles keep 60% of their cells, as proving more takes long.
    """
    import random

    chance, shuffled = random.Random(seed), CSP(restarts=True, seed=0)
    cells = sorted({cell for unit in units(size) for cell in unit})
    if size > 9:
        digits = bytearray(_patterned(size, chance))
    else:
        for cell in cells:
            shuffled.add_variable(cell, chance.sample(range(1, size + 1), size))
        for unit in units(size):
            shuffled.add(AllDifferent(unit))
        digits = bytearray(searchcore.backtrack(shuffled, backend="python").solution.values())
    for at in chance.sample(range(len(cells)), len(cells) if size <= 9 else len(cells) * 2 // 5):
        digit, digits[at] = digits[at], 0
        rival = board_of(bytes(digits)).restricted({cells[at]: set(range(1, size + 1)) - {digit}})
        if searchcore.backtrack(rival, backend=backend, limits=limits).raise_if_stopped().solution:
            digits[at] = digit
    return grid_of(bytes(digits))


def _patterned(size: int, chance: Any) -> list[int]:
    """A full grid with square boxes: shifted rows, with the bands, stacks, lines and digits shuffled."""
    box = math.isqrt(size)
    rows, cols = (
        [
            band * box + line
            for band in chance.sample(range(box), box)
            for line in chance.sample(range(box), box)
        ]
        for _ in range(2)
    )
    names = chance.sample(range(1, size + 1), size)
    return [names[(row % box * box + row // box + col) % size] for row in rows for col in cols]
