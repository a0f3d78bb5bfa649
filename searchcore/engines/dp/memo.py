"""Memoized depth-first evaluation: the recursion that one would write, on a stack of its own."""

from __future__ import annotations

from searchcore.parts.protocols import CYCLE, EXHAUSTED, STOPPED
from searchcore.parts.python.memo import Memo
from searchcore.runtime.loop import Loop

TRIES = 3
"""How often a state is searched under a cutoff before it is solved outright, which caps repeated work."""

SAME_ROUNDING = 1_000_000
"""Under "auto", floats are added up depth first on both back ends for this many nodes, and so round alike.

After that a kernel may add them up by depth, so its answer is the one that counts.
"""


def memoized(memo: Memo, objective: str) -> int:
    """With a bound, a state is searched under a *cutoff*: the cost to come that would improve on the best
    path so far. If it cannot beat that, the memo learns only a floor for it."""
    bounded, top = memo.bounded, memo.top
    for tries in memo.unsolved():
        if tries < 0:
            return CYCLE
        if bounded:
            floor, to_beat = memo.child_floor(), memo.to_beat
            if floor >= to_beat:
                memo.skip(floor)
                continue
            memo.next_cutoff = to_beat - memo.step_cost if memo.tries < TRIES and to_beat != top else top
        if memo.stopped():
            return STOPPED
    return EXHAUSTED


LOOP = Loop(memoized, Memo, signed=True)
