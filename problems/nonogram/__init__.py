"""Nonograms: fill a grid so that each row and column has the runs of filled cells that its clue lists."""

from problems.nonogram.plugin import PUZZLE, is_unique, problem, solve

__all__ = ["PUZZLE", "is_unique", "problem", "solve"]
