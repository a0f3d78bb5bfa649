"""Value orders on sets of values, for `order_values` and for a model's `successors`."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from searchcore.csp.constraints import Domain, Survivors
from searchcore.csp.model import Model


def merit(
    model: Model,
    order: str,
    domains: Sequence[Domain],
    variable: int,
    free: Collection[int],
) -> Callable[[Any], Any]:
    """How good each value of a variable looks: higher is tried first."""
    effects = list(_effects(model, domains, variable, free))

    def spared(value: Any) -> float:
        return sum(survivors(value) for survivors in effects)

    def promise(value: Any) -> float:
        return sum(math.log(survivors(value) or 1e-9) for survivors in effects)

    if order == "least_constraining":
        return spared
    if order == "promise":
        return promise
    pool = model.pools[variable]
    scores = pool.scores()
    if scores is None:
        return promise
    return lambda value: (scores[pool.position[value]], promise(value))


def _effects(
    model: Model, domains: Sequence[Domain], variable: int, free: Collection[int]
) -> Iterator[Survivors]:
    for c in model.watchers[variable]:
        scope = model.scopes[c]
        local, place = [domains[v] for v in scope], scope.index(variable)
        for other, neighbour in enumerate(scope):
            if other != place and neighbour in free:
                survivors = model.constraints[c]._survivors(local, place, other)
                if survivors is not None:
                    yield survivors
