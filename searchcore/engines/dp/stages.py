"""Forward evaluation, one stage at a time: only unfinished stages, and the paths into them, are kept."""

from __future__ import annotations

from searchcore.parts.protocols import EXHAUSTED, STOPPED
from searchcore.parts.python.stages import Stages
from searchcore.runtime.loop import Loop

WIDTHS = (16, 2048, 0)
"""With a bound, narrow sweeps go first, to find a good path to prune against. 0 is no limit."""

PROBES = (2, 16, 64, 256, 1024, 4096, 0)
"""With none, they go first until one finds a path, so that a search which is stopped has an answer.

Under dominance every second one is *thrifty*: it keeps the states that have used least, not the cheapest.
"""

ROOMY = 32
"""Such a sweep drops nothing until a stage has more states than this: a small search is done in one."""


def by_stages(stages: Stages, objective: str) -> int:
    """Sweeps of growing width, until one has dropped nothing that could matter."""
    sweeps = 0
    while True:
        if stages.bounded:
            width = WIDTHS[sweeps]
        else:
            width = PROBES[sweeps] if stages.probing and not stages.reached else 0
            stages.thrifty = width > 0 and sweeps % 2 == 1
        ending = sweep(stages, width, 0 if stages.bounded else ROOMY)
        if ending == STOPPED or stages.is_proved():
            return ending
        sweeps += 1


def sweep(stages: Stages, width: int, roomy: int) -> int:
    """Expand the `width` most promising states of each stage, from the first that has over `roomy`."""
    stages.restart()
    while True:
        for goal, cost in stages.expand():
            stages.arrive(goal, cost)
        while not stages.pop():
            if (stages.bounded and stages.floor >= stages.value) or not stages.next_stage(width, roomy):
                return STOPPED if stages.interrupted() else EXHAUSTED
            stages.announce()
        if stages.stopped():
            return STOPPED


LOOP = Loop(by_stages, Stages, signed=True)
