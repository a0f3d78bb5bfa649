"""Sudoku for scripts and for the command line: checking, solving, counting and making puzzles."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import searchcore
from problems.sudoku.fast import solve_chunk, solve_small
from problems.sudoku.formats import GridLike, digits_of, format_grid, read_grids
from problems.sudoku.rules import BOXES, Grid, Sudoku, board_of, clash, grid_of, peers, units
from searchcore import Backend, InputError, Limits, Option, Puzzle, Result, Source
from searchcore.csp import CSP, AllDifferent
from searchcore.puzzles import Chunk, Tile, grid_picture

_EXAMPLE = ".9.73..1............4.1...89..2..5...725...61..1.....9......7....3.546...5.82....\n"


def problem(grid: GridLike) -> Sudoku:
    """The grid as a `Problem`. It is a `CSP` over `(row, col)` variables, so it takes more constraints."""
    return board_of(digits_of(grid))


def solve(grid: GridLike, *, backend: Backend = "auto", limits: Limits | None = None) -> Grid | None:
    """A new, filled grid, or `None` if there is no solution."""
    if backend != "python" and (answers := solve_small(grid, backend, limits)):
        return answers[0]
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


def is_valid(grid: GridLike) -> bool:
    """Whether no digit is repeated in a row, column or box. Empty cells are allowed."""
    return clash(grid_of(digits_of(grid))) is None


def is_solved(grid: GridLike) -> bool:
    """Whether the grid is full and valid."""
    return all(digits_of(grid)) and is_valid(grid)


def candidates(grid: GridLike, row: int, col: int) -> set[int]:
    """The digits that no peer of an empty cell holds. A filled cell has its own digit only."""
    rows = grid_of(digits_of(grid))
    used = {rows[r][c] for r, c in peers(row, col, len(rows))}
    return {rows[row][col]} if rows[row][col] else set(range(1, len(rows) + 1)) - used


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

    def shuffled(count: int) -> Any:
        return chance.sample(range(count), count)

    rows, cols = ([band * box + line for band in shuffled(box) for line in shuffled(box)] for _ in range(2))
    names = [digit + 1 for digit in shuffled(size)]
    return [names[(row % box * box + row // box + col) % size] for row in rows for col in cols]


def _read(source: Source, size: int | None = None) -> Iterator[Sudoku | Chunk | InputError]:
    found = read_grids(source, size)
    items = (board_of(item) if isinstance(item, bytes) and len(item) % 81 else item for item in found)
    return Chunk.gather(items, 81, board_of, wait=source.path != "-")


def _limit(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"expected a whole number, 1 or more, found {text!r}")
    return int(text)


def _engine(problem: Sudoku, count: int | None = None) -> Any:
    return "backtrack" if count is None else ("count_solutions", {"at_most": count})


def _givens(problem: Sudoku) -> Grid:
    return problem.solution(problem.initial())


def _answer(problem: Sudoku, result: Result[Any, Any]) -> tuple[Any, str | None]:
    """The digits as one string; above 9x9, the numbers with spaces between."""
    digits = [str(digit) for row in result.solution or () for digit in row]
    return result.value, ("" if problem.size <= 9 else " ").join(digits) or None


def _show(problem: Sudoku, result: Result[Any, Any]) -> str:
    if result.solution is not None:
        return format_grid(result.solution)
    return f"{'' if result.optimal else 'at least '}{result.value} solution{'s' * (result.value != 1)}"


def _png(problem: Sudoku, result: Result[Any, Any]) -> bytes:
    """The givens in black on grey, and the other digits in blue."""

    def tile(given: int, digit: int) -> Tile:
        return Tile(str(given), "#eee") if given else Tile(str(digit or ""), ink="#1f5fbf")

    givens = _givens(problem)
    tiles = [list(map(tile, *rows)) for rows in zip(givens, result.solution or givens, strict=True)]
    return grid_picture(tiles, boxes=BOXES[problem.size])


def _draw(problem: Sudoku, state: Any) -> list[list[str]]:
    return [[str(digit or ".") for digit in row] for row in problem.solution(state)]


PUZZLE = Puzzle(
    "sudoku",
    _read,
    _EXAMPLE,
    summary="Fill a grid so that no row, column or box repeats a digit",
    options=[
        Option("count", "count the solutions, up to LIMIT", type=_limit, metavar="LIMIT", bare=2),
        Option("size", "the grid's size, where the file leaves it in doubt", type=int, choices=list(BOXES)),
    ],
    engine=_engine,
    unsolvable=lambda problem, count=None: None if count else clash(_givens(problem)),
    answer=_answer,
    show=_show,
    png=_png,
    draw=_draw,
    solve_many=solve_chunk,
)
