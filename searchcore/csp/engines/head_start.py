"""A first solution for `lns` on a large model, by min-conflicts.

The solver goes through the whole objective at each node, so one descent takes time that grows as the square
of the model, and a descent that fails has taught it little. Repairing an assignment takes linear time.
"""

from __future__ import annotations

from typing import Any

import attrs

from searchcore.csp.constraints import AllDifferent, Linear
from searchcore.csp.engines.counters import Counters
from searchcore.csp.engines.min_conflicts import search
from searchcore.csp.engines.shared import rule_of
from searchcore.csp.global_constraints import Count
from searchcore.csp.looks import look_for, watched
from searchcore.runtime.run import Run

FEWEST_VARIABLES = 5000
_MOST_MEAN_VALUES, _STEPS_A_VARIABLE = 16, 10
_COUNTED = AllDifferent, Count, Linear
"""With only these constraints, and few values, a step is cheap enough that little is lost by trying."""


def repaired(run: Run, seed: int, objective: Linear, goal: str) -> list[Any] | None:
    """The values of a solution near those that are best for an objective, which may be a restated one.

    It is `None` if the model does not suit, or the steps run out. A limit may raise `Halted`.
    """
    model, look = run.problem._model, look_for(run.interrupted)
    size = len(model.pools)
    if size < FEWEST_VARIABLES or sum(len(pool.values) for pool in model.pools) > _MOST_MEAN_VALUES * size:
        return None
    if not all(rule_of(constraint) in _COUNTED for constraint in watched(model.constraints, look)):
        return None
    counters = Counters(run.problem, look)
    if counters.is_impossible or counters.judged:
        return None
    sense = 1 if goal == "min" else -1
    counters.start_cheaply({name: sense * weight for name, weight in watched(objective._terms.items(), look)})
    limits, run.limits = run.limits, attrs.evolve(run.limits, nodes=None)  # these steps are not nodes
    try:
        conflicts, _, _ = search(run, counters, seed, _STEPS_A_VARIABLE * size)
    finally:
        run.limits, run.expanded, run.due = limits, 0, 0
    return None if conflicts else counters.values()
