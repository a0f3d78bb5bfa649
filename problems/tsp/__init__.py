"""The travelling salesman problem: the shortest round trip through some cities."""

from problems.tsp.plugin import PUZZLE, problem, solve

__all__ = ["PUZZLE", "problem", "solve"]
