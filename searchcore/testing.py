"""Helpers for testing your own puzzles."""

from __future__ import annotations

from typing import Any

from searchcore.lab.check import check
from searchcore.lab.check.report import Report

__all__ = ["assert_sound"]


def assert_sound(problem: Any, *, must_compile: bool = False, **options: Any) -> Report:
    """Raise `AssertionError`, with the report as its message, if `searchcore.check` finds a mistake.

    With `must_compile`, a class that the native back end cannot run fails too. `options` go to `check`.
    """
    __tracebackhide__ = True
    report = check(problem, **options)
    if not report.ok or (must_compile and not report.compiles):
        raise AssertionError(str(report))
    return report
