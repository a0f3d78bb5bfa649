"""An objective as one variable to minimise."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from searchcore.csp.arguments import exact
from searchcore.csp.builder import Builder
from searchcore.csp.constraints import Linear
from searchcore.csp.pools import LARGEST


class Objective(NamedTuple):
    """In a solution, the least value of `x` is the objective times `scale`, which is negative to maximise.

    If that would not fit in a word, `x` only wakes a propagator in Python, and `is_hosted` is set.
    """

    x: int
    scale: int
    signs: dict[int, int]
    """For each of its variables, 1 if small values are better and -1 if large ones are."""
    is_hosted: bool = False

    def value(self, least: int) -> Any:
        if abs(self.scale) == 1:
            return least * self.scale
        from fractions import Fraction

        return exact(Fraction(least, self.scale))

    def limit(self, value: Any) -> int:
        """The most that `x` may be for the objective to be no worse than this."""
        floor: int = math.floor(value * self.scale)
        return max(-4 * LARGEST, min(4 * LARGEST, floor))


def post_objective(builder: Builder, objective: Linear, sense: int) -> Objective:
    builder.begin(objective, map(builder.model.number, builder.watched(objective.variables)))
    variables, sums = builder.scope, builder.propagators("sums")
    signs = {
        x: sense * ((w > 0) - (w < 0))
        for x, w in zip(builder.watched(variables), objective.weights, strict=True)
    }
    scaled = sums.scaled(builder, objective)
    if scaled is None:
        alarm = builder.propagators("hosted").post_objective(builder, objective, sense)
        return Objective(alarm, sense, signs, is_hosted=True)
    scale, terms = scaled[0] * sense, {x: sense * weight for x, weight in scaled[1].items()}
    if list(terms.values()) == [1] and builder.is_arc:
        return Objective(next(iter(terms)), scale, signs)
    x = builder.new_variable(*sums.extent(builder, terms))
    sums.post_terms(builder, {**terms, x: -1}, None, 0)
    return Objective(x, scale, signs)
