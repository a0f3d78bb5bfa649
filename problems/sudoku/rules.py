"""The rules of Sudoku.

A *grid* is a list of rows of digits, 0 for empty. A *cell* is `(row, col)`. A *unit* is a row, a column or a
box, and holds each digit once. A cell's *peers* share a unit with it. *Digits* are a grid as bytes.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

from searchcore import InputError
from searchcore.csp import CSP, AllDifferent

Grid = list[list[int]]
Cell = tuple[int, int]

BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4), 25: (5, 5)}
"""For each size of grid, the height and width of its boxes."""
SIZES = "4, 6, 9, 16 or 25"


class SudokuError(InputError):
    """Something that is not a Sudoku grid."""


class Sudoku(CSP):
    """A grid as a constraint problem, with a variable for each cell. Its solution is a grid."""

    size: int

    def solution(self, state: Any) -> Grid:
        placed = super().solution(state)
        return [[placed.get((row, col), 0) for col in range(self.size)] for row in range(self.size)]


@cache
def units(size: int) -> list[list[Cell]]:
    if size not in BOXES:
        raise SudokuError(f"a grid has {SIZES} rows, not {size}")
    (height, width), line = BOXES[size], range(size)
    corners = product(range(0, size, height), range(0, size, width))
    boxes = [list(product(range(top, top + height), range(left, left + width))) for top, left in corners]
    rows = [[(row, col) for col in line] for row in line]
    columns = [[(row, col) for row in line] for col in line]
    return rows + columns + boxes


@cache
def empty_board(size: int) -> Sudoku:
    """The model that all puzzles of a size share. The largest need restarts.

    Choosing the cell with the fewest digits is not enough: on a sparse grid, that can miss a contradiction
    for millions of nodes. dom/wdeg goes where the failures are.
    """
    board = Sudoku(variable_order="dom_wdeg", restarts=size > 9)
    board.size = size
    for cell in product(range(size), repeat=2):
        board.add_variable(cell, range(1, size + 1))
    for unit in units(size):
        board.add(AllDifferent(unit))
    return board


def board_of(digits: bytes) -> Sudoku:
    size = math.isqrt(len(digits))
    return empty_board(size).given({divmod(at, size): digit for at, digit in enumerate(digits) if digit})


def grid_of(digits: bytes) -> Grid:
    size = math.isqrt(len(digits))
    return [list(digits[start : start + size]) for start in range(0, len(digits), size)]


def peers(row: int, col: int, size: int = 9) -> Iterator[Cell]:
    """The other cells of a cell's row, column and box: 20 of them on a 9x9 grid."""
    shared = {cell for unit in units(size) if (row, col) in unit for cell in unit}
    if not shared:
        raise SudokuError(f"({row}, {col}) is not a cell of a {size}x{size} grid")
    return iter(sorted(shared - {(row, col)}))


def clash(grid: Grid) -> str | None:
    """Where a digit is repeated in a unit, if one is."""
    for unit in units(len(grid)):
        places: dict[int, Cell] = {}
        for cell in unit:
            digit = grid[cell[0]][cell[1]]
            if digit and places.setdefault(digit, cell) != cell:
                first, second = (f"row {row + 1}, column {col + 1}" for row, col in (places[digit], cell))
                return f"{digit} is given at both {first} and {second}"
    return None
