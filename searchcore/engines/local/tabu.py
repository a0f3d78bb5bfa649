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

_PATIENCE = 3
_LEAST_SAMPLE, _LARGEST_SAMPLE = 16, 1000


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
    threads: int = 1,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[Any, Any]:
    """Tabu search: always make the best move that is not tabu, even uphill, and give the best state seen.

    It looks at all the `moves`, or else at a sample from `propose`. A move is tabu if it equals one of the
    last `tenure` that were made, unless it leads to a new best. Left out, the tenure varies at random with
    the number of moves. It runs for `steps` or `seconds`, and stops early at `target`.
    """
    if tenure is not None and not (isinstance(tenure, Integral) and 0 < tenure < 2**62):
        raise InputError(f"tenure must be a whole number, 1 or more, not {tenure!r}")
    asked = request(seed, steps, seconds, target, on_improve, threads)
    return _RUNNER(problem, backend, limits, observer, asked, int(tenure or 0))


def tabu_search(walker: Walker, tenure: int) -> None:
    """The patience of each start follows the Luby sequence, 1, 1, 2, 1, 1, 2, 4 and so on."""
    series, patience = 1, 1
    while True:
        _walk(walker, tenure, patience)
        if walker.done:
            return
        walker.restart()
        series, patience = (series + 1, 1) if series & -series == patience else (series, 2 * patience)


def _walk(walker: Walker, tenure: int, patience: int) -> None:
    """Go on until the moves since the last gain outnumber those before it, and the patience."""
    rng, sample = walker.rng, _LEAST_SAMPLE + min(walker.size, _LARGEST_SAMPLE)
    before = record = walker.cost
    turn = gained = width = 0
    memory = tenure
    walker.remember(None, 0)
    while not walker.done and turn - gained <= gained + patience * _PATIENCE * width:
        chosen, least, ties, count = None, walker.cost, 0, 0
        for move, cost in walker.neighbours(sample):
            count += 1
            if (ties and cost > least) or cost == inf > walker.cost:
                continue
            goes_back = cost == before < walker.cost
            if cost >= walker.best and (goes_back or move in walker.recent):
                continue
            ties = ties + 1 if cost == least else 1
            if ties == 1 or rng.below(ties) == 0:
                chosen, least = move, cost
        turn, width, before = turn + 1, isqrt(count) + 1, walker.cost
        if chosen is None:
            walker.remember(None, len(walker.recent) // 2)
            continue
        if not tenure and (not memory or rng.below(2 * width) == 0):
            memory = 1 + width // 2 + rng.below(2 * width)
        walker.remember(chosen, memory)
        walker.make(chosen, least)
        if walker.is_real(record - walker.cost):
            record, gained = walker.cost, turn


_RUNNER = local_runner(tabu_search)
