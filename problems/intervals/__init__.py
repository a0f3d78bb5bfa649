"""Weighted interval scheduling: choose the heaviest set of intervals that do not overlap."""

from problems.intervals.plugin import PUZZLE, problem, solve

__all__ = ["PUZZLE", "problem", "solve"]
