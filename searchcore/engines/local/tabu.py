"""Tabu search."""

from __future__ import annotations

from math import inf, isqrt
from numbers import Integral
from typing import Any

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.local import LocalProblem
from searchcore.core.result import Backend, Observer, OnImprove, Result
from searchcore.engines.local.host import local_runner, request
from searchcore.parts.python.local import Walker
from searchcore.runtime.catalog import declare

_PATIENCE, _KICK = 10, 2


@declare("local", rank=210)
def tabu(
    problem: LocalProblem[Any, Any],
    *,
    seed: int = 0,
    steps: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    tenure: int | None = None,
    on_improve: OnImprove | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[Any, Any]:
    """The best state of a walk that always takes the best move, uphill too, but for the recent ones.

    It looks at all the `moves`, or else at a sample from `propose`. A move is tabu if it equals one of the
    last `tenure` that were made, unless it leads to a new best. Left out, the tenure varies at random with
    the number of moves. It runs for `steps` or `seconds`, and stops early at `target`.
    """
    if tenure is not None and not (isinstance(tenure, Integral) and 0 < tenure < 2**62):
        raise InputError(f"tenure must be a whole number, 1 or more, not {tenure!r}")
    asked = request(seed, steps, seconds, target, on_improve)
    return _RUNNER(problem, backend, limits, observer, asked, int(tenure or 0))


def tabu_search(walker: Walker, tenure: int) -> None:
    rng, before = walker.rng, walker.cost
    sample = 16 + min(walker.size, 1000)
    record, stalled, kicks, memory = walker.cost, 0, 0, tenure
    while not walker.done:
        chosen, least, ties, count = None, walker.cost, 0, 0
        for move, cost in walker.neighbours(sample):
            count += 1
            if (ties and cost > least and not kicks) or cost == inf > walker.cost:
                continue
            goes_back = cost == before < walker.cost
            if cost >= walker.best and (goes_back or move in walker.recent):
                continue
            ties = ties + 1 if cost == least or kicks else 1
            if ties == 1 or rng.below(ties) == 0:
                chosen, least = move, cost
        width, before = isqrt(count) + 1, walker.cost
        if chosen is None:
            walker.remember(None, len(walker.recent) // 2)
            continue
        if not tenure and (not memory or rng.below(2 * width) == 0):
            memory = 1 + width // 2 + rng.below(2 * width)
        walker.remember(chosen, memory)
        walker.make(chosen, least)
        stalled += 1
        if kicks or walker.is_real(record - walker.cost):
            record, stalled, kicks = walker.cost, 0, max(0, kicks - 1)
        elif stalled > _PATIENCE * width:
            kicks = 1 + rng.below(width // _KICK + 2)


_RUNNER = local_runner(tabu_search)
