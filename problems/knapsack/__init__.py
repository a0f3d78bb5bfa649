"""The 0/1 knapsack: choose the most valuable items that fit."""

from problems.knapsack.plugin import PUZZLE, problem, solve

__all__ = ["PUZZLE", "problem", "solve"]
