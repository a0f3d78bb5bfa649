"""What passes between a loop, its part and the call that they serve."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

SOLVED, EXHAUSTED, STOPPED, CYCLE, EVEN, UNEVEN = range(6)
"""How a loop ended: with its answer, with nothing left to try, or at a limit. The rest are for `dp`, where
a graph is *even* if all paths to a state have the same number of steps."""


class Outcome(NamedTuple):
    """What a loop that looks for a path returns. After a stop, `node` is the most promising one."""

    ending: int
    node: Any = None
    optimal: bool = False
    bound: Any = None


class Route(NamedTuple):
    """A path as a result holds it."""

    cost: Any
    states: tuple[Any, ...]
    actions: tuple[Any, ...]


class Call(Protocol):
    """What a Python part knows of the call that it serves."""

    problem: Any
    observer: Any
    due: int
    best: Any

    def stopped(self, expanded: int, wanted: int = 0) -> bool:
        """Whether a limit has been reached. Ask once `expanded` is `due`."""
