"""A kernel's side of the limits."""

from __future__ import annotations

from searchcore.compiler import primitives as p
from searchcore.parts.native.primitives import first_look, look, timer_rang

__unchecked__ = True


class Watch:
    """Counts expansions, and every few milliseconds lets Python look at the limits and at Ctrl-C."""

    def __init__(self) -> None:
        self.expanded = 0
        self.due = first_look()

    def is_due(self) -> bool:
        """The count says when while expansions cost the same, and the timer when they become dearer."""
        return self.expanded >= self.due or timer_rang()

    def stopped(self) -> bool:
        """Ask before each expansion, then add one to `expanded`."""
        if p.unlikely(self.is_due()):
            self.due = look(self.expanded, 0)
            return self.due < 0
        return False

    def allows(self, wanted: int) -> bool:
        """Whether to go on, within an expansion, with long work that takes `wanted` more bytes."""
        if look(self.expanded - 1, wanted) < 0:
            self.due = -1
        return self.due >= 0

    def halted(self) -> bool:
        """Whether a look has found a limit."""
        return self.due < 0
