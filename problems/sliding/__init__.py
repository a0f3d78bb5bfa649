"""Sliding-tile puzzles of any size: the 8-puzzle, the 15-puzzle, and rectangles.

>>> solve((1, 2, 3, 4, 0, 6, 7, 5, 8))
'DR'
"""

from problems.sliding.plugin import (
    PUZZLE,
    apply_move,
    apply_moves,
    inversions,
    is_solvable,
    make_board,
    manhattan,
    problem,
    solve,
)

__all__ = [
    "PUZZLE",
    "apply_move",
    "apply_moves",
    "inversions",
    "is_solvable",
    "make_board",
    "manhattan",
    "problem",
    "solve",
]
