"""N-queens: n queens on an n x n board, no two in a row, column or diagonal."""

from problems.queens.plugin import PUZZLE, count_solutions, problem, solve

__all__ = ["PUZZLE", "count_solutions", "problem", "solve"]
