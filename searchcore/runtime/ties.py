"""Whose answer counts under "auto", for an engine whose answer depends on the order of its steps.

Most kernels take those steps in Python's order, so the first back end to finish may answer. One that loops
over a set does not, and the clock must not choose between two answers. Work chooses instead: a class gets
Python's answers for its first so many nodes, and its kernel's from then on.
"""

from __future__ import annotations

from typing import Any

from searchcore.runtime.run import FEW_NODES, Run

NODES = 200_000
"""Python takes about as long over these as a compile does, so waiting for one after that is no great loss."""


class Allowance:
    """The nodes that one class has left in this process. Only counts of nodes may change it, never a time."""

    def __init__(self) -> None:
        self._size = self._left = NODES

    def begin(self, run: Run) -> None:
        run.may_differ, run.look_at = False, self._left

    def is_used_up(self, run: Run, answer: Any) -> bool:
        """Count a search, unless it was too short for a kernel to pay. Another shape gets twice as much."""
        if (expanded := answer.stats.expanded) >= FEW_NODES:
            self._left -= expanded
        if self._left > 0 and not run.may_differ:
            return False
        self._size = self._left = 2 * self._size
        return True


def runs_out(run: Run, expanded: int) -> bool:
    """Whether the allowance ends at this look. If so, the kernel's answer counts from now on."""
    if run.may_differ or expanded < run.look_at:
        return False
    run.may_differ = True
    return True
