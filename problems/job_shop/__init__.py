"""Job-shop scheduling: run every job through its machines, and finish the last as early as possible."""

from problems.job_shop.plugin import PUZZLE, problem, solve

__all__ = ["PUZZLE", "problem", "solve"]
