"""The kernel of `min_conflicts`. A model is data for it, so a new model needs no compile."""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.csp.engines.conflicts import Conflicts
from searchcore.csp.engines.counters import Counters, Sheet
from searchcore.parts.native.random import Random
from searchcore.parts.native.watch import Watch
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

__unchecked__ = True


def search(run: Run, loop: Any, counters: Counters, seed: int, steps: int) -> Any:
    return _KERNEL(run, counters.sheet(), seed, Callback(counters.judge), steps, loop=loop)


def _kernel(sheet: Sheet, seed: int, judge: Any, steps: int, *, loop: Any) -> Any:
    watch = Watch()

    def stopped(done: int) -> bool:
        watch.expanded = done
        return watch.stopped()

    board = Conflicts(sheet, Random(seed), lambda counter: p.call_back(judge, counter), stopped)
    loop(board, steps)
    return board.report()


_KERNEL = Kernel(_kernel)
