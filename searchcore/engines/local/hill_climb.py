"""Hill climbing with random restarts."""

from __future__ import annotations

from typing import Any

from searchcore.core.limits import Limits
from searchcore.core.local import LocalProblem
from searchcore.core.result import Backend, Observer, OnImprove, Result
from searchcore.engines.local.host import local_runner, request
from searchcore.parts.python.local import Walker
from searchcore.runtime.catalog import declare

_LEAST_PATIENCE, _PATIENCE_AN_ITEM = 200, 20


@declare("local", rank=220)
def hill_climb(
    problem: LocalProblem[Any, Any],
    *,
    seed: int = 0,
    steps: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    on_improve: OnImprove | None = None,
    threads: int = 1,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[Any, Any]:
    """Hill climbing with random restarts: the best state that it reaches within `steps` or `seconds`.

    With `moves`, each step takes the best move (steepest descent). Otherwise it takes any proposed move that
    is no worse. It stops early at `target`.
    """
    return _RUNNER(
        problem, backend, limits, observer, request(seed, steps, seconds, target, on_improve, threads)
    )


def climbing(walker: Walker) -> None:
    while True:
        if walker.has_moves:
            _steepest_descent(walker)
        else:
            _random_descent(walker)
        if walker.done:
            return
        walker.restart()


def _steepest_descent(walker: Walker) -> None:
    while True:
        chosen, least = None, walker.cost
        for move, cost in walker.neighbours(0):
            if cost < least:
                chosen, least = move, cost
        if chosen is None or not walker.is_real(walker.cost - least):
            return
        walker.make(chosen, least)


def _random_descent(walker: Walker) -> None:
    """It gives up once it has gone without a gain for longer than all its gains took."""
    began = gained = walker.tried
    patience = _LEAST_PATIENCE + _PATIENCE_AN_ITEM * walker.size
    while walker.tried - gained < patience + gained - began and not walker.stopped():
        move = walker.propose()
        if move is None:
            continue
        cost = walker.cost_after(move)
        if cost <= walker.cost:
            if walker.is_real(walker.cost - cost):
                gained = walker.tried
            walker.make(move, cost)


_RUNNER = local_runner(climbing)
