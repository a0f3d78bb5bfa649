"""Forward evaluation, one stage at a time: only unfinished stages, and the paths into them, are kept."""

from __future__ import annotations

from searchcore.parts.protocols import EXHAUSTED, STOPPED
from searchcore.parts.python.stages import Stages
from searchcore.runtime.loop import Loop

WIDTHS = (16, 2048, 0)
"""With a bound, narrow sweeps go first, to find a good path to prune against. 0 is no limit."""


def by_stages(stages: Stages, objective: str) -> int:
    """Sweeps of growing width, until one has dropped nothing that could matter."""
    sweeps = 0
    while True:
        width = WIDTHS[sweeps] if stages.bounded else 0
        ending = _sweep(stages, width)
        if ending == STOPPED or not width or stages.floor >= stages.value:
            return ending
        sweeps += 1


def _sweep(stages: Stages, width: int) -> int:
    stages.restart()
    while True:
        for state, cost in stages.children():
            if stages.is_goal(state):
                stages.arrive(state, cost)
            else:
                stages.offer(state, cost)
        while not stages.pop():
            if (stages.bounded and stages.floor >= stages.value) or not stages.next_stage(width):
                return STOPPED if stages.interrupted() else EXHAUSTED
        if stages.stopped():
            return STOPPED


LOOP = Loop(by_stages, Stages, signed=True)
