"""Helpers for testing and benchmarking your own puzzles.

To get the `solver_benchmark` fixture, put `pytest_plugins = ["searchcore.testing"]` in your conftest.py.
"""

from __future__ import annotations

from typing import Any

from searchcore.lab.check import check
from searchcore.lab.check.report import Report
from searchcore.lab.fixture import solver_benchmark

__all__ = ["assert_sound", "solver_benchmark"]


def assert_sound(problem: Any, *, must_compile: bool = False, **options: Any) -> Report:
    """Raise `AssertionError`, with the report as its message, if `searchcore.check` finds a mistake.

    With `must_compile`, a class that the native back end cannot run fails too. `options` go to `check`.
    """
    __tracebackhide__ = True
    report = check(problem, **options)
    if not report.ok or (must_compile and not report.compiles):
        raise AssertionError(str(report))
    return report
