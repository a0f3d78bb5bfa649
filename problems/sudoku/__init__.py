"""Sudoku, from 4x4 to 25x25. A grid is a list of rows of ints, 0 for empty.

>>> solve(parse_grid("1... ..2. .3.. ...4".replace(" ", "\\n")))
[[1, 2, 4, 3], [3, 4, 2, 1], [4, 3, 1, 2], [2, 1, 3, 4]]
"""

from problems.sudoku.fast import solve_many
from problems.sudoku.formats import format_grid, parse_grid
from problems.sudoku.plugin import (
    PUZZLE,
    candidates,
    count_solutions,
    generate,
    is_solved,
    is_valid,
    problem,
    solve,
)
from problems.sudoku.rules import SudokuError, peers

__all__ = [
    "PUZZLE",
    "SudokuError",
    "candidates",
    "count_solutions",
    "format_grid",
    "generate",
    "is_solved",
    "is_valid",
    "parse_grid",
    "peers",
    "problem",
    "solve",
    "solve_many",
]
