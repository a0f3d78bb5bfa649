"""Which variable to branch on, which value to try first, and when to restart."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from searchcore.csp.constraints import Domain, Survivors, exact
from searchcore.csp.model import Model

if TYPE_CHECKING:
    from random import Random

FIRST_PATIENCE = 50
"""The dead ends allowed before the first restart."""
PATIENCE_GROWTH = 1.1
NOISE = 2.0
"""How far chance may move a value's promise, which is a natural logarithm."""
SCORE_WEIGHT = 400.0
SCORE_DECAY = 0.6
"""Scores rule the first run. Then their whole range is worth this much promise, and less at each restart."""


def choose_variable(
    model: Model,
    order: str,
    domains: Sequence[Domain],
    free: Sequence[int],
    weights: Sequence[int],
    chance: Random | None = None,
) -> int:
    """One of the `free` variables. Ties go to the first, or by `chance`."""
    if order == "input":
        return free[0]
    is_free = set(free)
    if chance:
        free = chance.sample(free, len(free))
    if order == "dom_wdeg":
        live = [sum(v in is_free for v in scope) > 1 for scope in model.scopes]

        def ratio(variable: int) -> float:
            return len(domains[variable]) / (
                sum(weights[c] for c in model.watchers[variable] if live[c]) or 0.5
            )

        return min(free, key=ratio)
    fewest = min(len(domains[variable]) for variable in free)
    tied = [variable for variable in free if len(domains[variable]) == fewest]
    if order == "mrv":
        return tied[0]
    return max(
        tied, key=lambda x: len({v for c in model.watchers[x] for v in model.scopes[c]} & is_free | {x})
    )


def merit(
    model: Model,
    order: str,
    domains: Sequence[Domain],
    variable: int,
    free: Collection[int],
    restarts: int = 0,
) -> Callable[[Any], float]:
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
    scores = pool.scores
    if scores is None:
        return promise
    weight = SCORE_WEIGHT * SCORE_DECAY**restarts / (max(scores) - min(scores) or 1)
    if not restarts:
        weight *= 1e6
    return lambda value: weight * scores[pool.position[value]] + promise(value)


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


def choose_value(
    model: Model,
    order: str,
    domains: Sequence[Domain],
    variable: int,
    free: Collection[int],
    restarts: int,
    chance: Random | None,
) -> Any:
    position = model.pools[variable].position.__getitem__
    if order == "input":
        return min(domains[variable], key=position)
    values = sorted(domains[variable], key=position)
    worth = merit(model, order, domains, variable, free, restarts)
    noise = 0.5 if order == "least_constraining" else NOISE
    return max(values, key=(lambda value: worth(value) + noise * chance.random()) if chance else worth)


def cheapest_value(domain: Domain, weight: Any) -> Any:
    """The value that adds least to a sum that is being minimised."""
    return min(domain, key=lambda value: weight * exact(value))
