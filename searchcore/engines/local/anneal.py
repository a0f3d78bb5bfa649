"""Simulated annealing."""

from __future__ import annotations

from math import exp, inf, log
from numbers import Integral, Real
from typing import Any

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.local import LocalProblem
from searchcore.core.result import Backend, Observer, OnImprove, Result
from searchcore.engines.local.host import local_runner, request
from searchcore.parts.python.local import Walker
from searchcore.runtime.catalog import declare

_NEVER = 16.0
"""A rise of this many temperatures is never accepted."""
_FIRST_RATE, _LAST_RATE, _LAST_MOVES = 0.3, 0.003, 1000.0
"""The share of rises to accept. A long cooling ends lower, at a rate of `_LAST_MOVES` in its length."""
_AGILITY, _FIRST_AGILITY = 30.0, 600.0
"""How many times the temperature can change by a factor of e in one cooling. More lets a walk escape from
good states too soon, but is needed at first, to find the scale."""
_QUENCH, _STAGES = 0.98, 512
_SHORTEST_COOLING, _COOLING_A_PAIR = 100_000.0, 100.0


@declare("local", rank=200)
def anneal(
    problem: LocalProblem[Any, Any],
    *,
    seed: int = 0,
    steps: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    temperature: float | tuple[float, float] | None = None,
    cooling: int | None = None,
    on_improve: OnImprove | None = None,
    threads: int = 1,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[Any, Any]:
    """Simulated annealing: the best state that it reaches within `steps` or `seconds`.

    It accepts a move that raises the cost with the chance `exp(-rise / T)`, where the temperature `T` falls
    as the budget is spent. The engine chooses the temperatures, unless `temperature` gives the first and the
    last, or a single one to keep throughout. After every `cooling` moves it starts hot again; left out, it
    does that only for a small state. It stops early if the cost reaches `target`.
    """
    if cooling is not None and not (isinstance(cooling, Integral) and 0 < int(cooling) < 2**62):
        raise InputError(f"cooling must be a whole number of moves, 1 or more, not {cooling!r}")
    asked = request(seed, steps, seconds, target, on_improve, threads)
    return _RUNNER(problem, backend, limits, observer, asked, *_checked(temperature), float(cooling or 0))


def annealing(walker: Walker, first: float, last: float, cooling: float) -> None:
    schedule = Schedule(walker, first, last, cooling)
    while not walker.stopped():
        move = walker.propose()
        if move is None:
            continue
        cost = walker.cost_after(move)
        if cost <= walker.cost or schedule.accepts(float(cost - walker.cost)):
            walker.make(move, cost)


class Schedule:
    """Sets `walker.temperature`, which falls geometrically from `first` to `last`.

    If those are zero, it is the *rate* at which rises are accepted that falls geometrically, and each rise
    nudges the temperature towards the one that gives that rate. So the scale of the costs plays no part.
    A small state gains more from many coolings than from one long one, so it is then heated again and again.
    """

    def __init__(self, walker: Walker, first: float, last: float, cooling: float) -> None:
        self.walker, self.first, self.last = walker, first, last
        usual = inf if first else max(_SHORTEST_COOLING, _COOLING_A_PAIR * float(walker.size) ** 2)
        self.longest = cooling or usual
        self.heated = self.due = 0
        self.progress, self.rate, self.gain = 0.0, 0.0, 0.0

    def accepts(self, rise: float) -> bool:
        walker = self.walker
        if rise == inf or not walker.is_real(rise):
            return rise < inf
        if walker.tried >= self.due or walker.progress != self.progress:
            self._advance(rise)
        chance = exp(-rise / walker.temperature) if rise < _NEVER * walker.temperature else 0.0
        walker.temperature *= 1.0 + self.gain * (self.rate - chance)
        return chance > 0 and walker.rng.random() < chance

    def _advance(self, rise: float) -> None:
        walker = self.walker
        left = max(1.0, walker.expected - self.heated)
        length = left if left < 2 * self.longest else self.longest
        if length < left and walker.tried - self.heated >= length:
            self.heated = walker.tried
        share = min(1.0, (walker.tried - self.heated) / length)
        self.progress, self.due = walker.progress, walker.tried + 1 + int(length / _STAGES)
        if self.first:
            walker.temperature = _between(self.first, self.last, share)
        elif share > _QUENCH:
            walker.temperature = 0.0
        else:
            walker.temperature = walker.temperature or rise
            self.rate = _between(_FIRST_RATE, min(_LAST_RATE, _LAST_MOVES / length), share)
            agility = _between(_FIRST_AGILITY, _AGILITY, min(1.0, 10 * share))
            self.gain = min(0.5, agility / (self.rate * length))


def _between(first: float, last: float, share: float) -> float:
    return first * exp(share * log(last / first))


def _checked(temperature: Any) -> tuple[float, float]:
    if temperature is None:
        return 0.0, 0.0
    pair = tuple(temperature) if isinstance(temperature, tuple | list) else (temperature, temperature)
    if len(pair) != 2 or not all(isinstance(each, Real) and 0 < float(each) < inf for each in pair):
        wanted = "a number above 0, or the first and the last as a pair"
        raise InputError(f"temperature must be {wanted}, not {temperature!r}")
    return float(pair[0]), float(pair[1])


_RUNNER = local_runner(annealing)
