"""The driver that fills a pattern database."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchcore.compiler.primitives import Callback
from searchcore.compiler.types.infer import States
from searchcore.core.problem import Problem
from searchcore.native.drivers.replay import disagreement
from searchcore.parts.native import backward as kernel
from searchcore.patterns import building
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

_BACKWARD = Kernel(kernel.backward)


def backward(
    problem: Problem[Any, Any], run: Run, keys: int, drop_bits: int, entry_type: Any, report: building.Report
) -> NDArray[Any] | None:
    table, settled = building.empty_tables(run, keys, drop_bits, entry_type)
    if not (goals := States(problem.goals())):
        return table
    building.checked_key(problem, goals[0], keys)
    unreachable, starts = int(np.iinfo(entry_type).max), 0

    def reset() -> int:
        nonlocal starts
        if starts:
            table[:], settled[:] = unreachable, 0
        starts += 1
        return 0

    run.on_look = report
    try:
        arguments = table, settled, keys, drop_bits, unreachable, Callback(reset)
        ending, expanded, state = _BACKWARD(run, problem, goals, *arguments)
    finally:
        run.on_look = None
    if ending == kernel.STOPPED:
        raise building.stop(run, expanded)
    if ending in (kernel.BAD_KEY, kernel.BAD_WEIGHT):
        building.checked_key(problem, state, keys)
        for _, _, weight in problem.predecessors(state):
            building.checked_weight(weight, state)
        raise disagreement(problem.predecessors, f"the key of {state!r} or the steps into it")
    return table if ending == kernel.FILLED else None
