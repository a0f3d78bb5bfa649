"""The travelling salesman for scripts and for the command line."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Callable
from typing import Any

import searchcore
from problems.tsp import formats
from problems.tsp.fast import Tour
from problems.tsp.rules import Cities, Trip
from searchcore import Backend, InputError, Limits, Option, Puzzle, Result, Source

EXACT_UP_TO = 17
_LARGEST_TRIP = 600  # a bit for each city still compiles
_STEPS_A_CITY, _MOST_STEPS = 50_000, 50_000_000
_COOLING_A_PAIR = 25  # moves among neighbours settle quickly, so the best of several coolings is better
_LOCAL_ENGINES = ("anneal", "tabu", "hill_climb")
_MOST_SHOWN = 1000

_EXAMPLE = """\
name,x,y
depot,0,0
mill,4,9
quay,12,1
farm,9,12
inn,3,4
forge,14,8
church,7,0
bridge,8,6
"""


def problem(cities: Any = None, *, distances: Any = None, exact: bool | None = None) -> Trip | Tour:
    """The puzzle as a `Problem` if it is `exact`, and otherwise as a `LocalProblem`.

    `cities` are `(x, y)` points, a dict of them by name, or the name of a file. Give a symmetric matrix of
    `distances` instead if there are no points. Left out, `exact` is true for up to 17 cities.
    """
    if (cities is None) == (distances is None):
        raise InputError("give either the cities or a matrix of distances")
    if distances is not None:
        return _posed(formats.from_matrix(distances), exact)
    if isinstance(cities, str | os.PathLike):
        return _posed(formats.read(Source(cities)), exact)
    return _posed(formats.from_points(cities), exact)


def solve(
    cities: Any = None,
    *,
    distances: Any = None,
    seconds: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    on_improve: Callable[[Result[Any, Any]], object] | None = None,
    threads: int = 1,
    backend: Backend = "auto",
    limits: Limits | None = None,
) -> Result[Any, Any]:
    """A short round trip: `value` is its length, and `solution` the cities in order.

    Up to 17 cities are solved exactly, by `dp`. More are annealed, for `seconds` or `steps` if given.

    >>> solve([(0, 0), (3, 4), (3, 0), (0, 4)]).solution
    [0, 2, 1, 3]
    """
    return _solve(
        problem(cities, distances=distances), backend, limits, seconds, steps, seed, on_improve, threads
    )


def _posed(cities: Cities, exact: bool | None) -> Trip | Tour:
    if exact or (exact is None and len(cities) <= EXACT_UP_TO):
        if len(cities) > _LARGEST_TRIP:
            raise InputError(f"more than {_LARGEST_TRIP} cities need one of {', '.join(_LOCAL_ENGINES)}")
        return Trip(cities)
    if len(cities) < 4:
        raise InputError("fewer than four cities have only one tour, so local search has no move; use dp")
    return Tour(cities)


def _read(source: Source, engine: str | None = None) -> list[Trip | Tour]:
    return [_posed(formats.read(source), None if engine is None else engine not in _LOCAL_ENGINES)]


def _engine(
    posed: Trip | Tour, seconds: float | None, steps: int | None, seed: int | None
) -> tuple[str, dict[str, Any]]:
    if isinstance(posed, Trip):
        return "dp", {}
    if seconds is None and steps is None:
        steps = min(_STEPS_A_CITY * posed.n, _MOST_STEPS)
    given = {"seconds": seconds, "steps": steps, "seed": seed, "cooling": _COOLING_A_PAIR * posed.n**2}
    return "anneal", {name: value for name, value in given.items() if value is not None}


def _solve(
    posed: Trip | Tour,
    backend: Backend,
    limits: Limits | None,
    seconds: float | None,
    steps: int | None,
    seed: int | None,
    on_improve: Any = None,
    threads: int = 1,
) -> Result[Any, Any]:
    if isinstance(posed, Trip):
        for name, given in ("seconds", seconds), ("steps", steps):
            if given is not None and not (isinstance(given, int | float) and given > 0):
                raise InputError(f"{name} must be a number above 0, not {given!r}")
        return searchcore.dp(posed, on_improve=on_improve, backend=backend, limits=limits)
    budget = _engine(posed, seconds, steps, seed)[1]
    if limits is not None and limits.seconds:
        if seconds is None and steps is None:  # a tour that is stopped while it is hot is a poor one
            budget["seconds"] = 0.9 * min(limits.seconds, 1e9)
    elif backend == "auto" and seconds is not None:
        backend = "native"  # the one compile on this machine must not eat the budget
    return searchcore.anneal(
        posed, **budget, threads=threads, on_improve=on_improve, backend=backend, limits=limits
    )


def _length(result: Result[Any, Any]) -> str:
    return f"{result.value:,}" if isinstance(result.value, int) else f"{result.value:,.10g}"


def _show(posed: Trip | Tour, result: Result[Any, Any]) -> str:
    names = ", ".join(map(str, result.solution[:_MOST_SHOWN]))
    more = ", ... (--json gives them all)" * (posed.n > _MOST_SHOWN)
    return f"a tour of length {_length(result)}:\n" + textwrap.fill(names + more, 100)


def _png(posed: Trip | Tour, result: Result[Any, Any]) -> bytes:
    number = {name: city for city, name in enumerate(posed.cities.names)}
    caption = f"{posed.n:,} cities, length {_length(result)}" + ", optimal" * result.optimal
    return formats.png(posed.cities, [number[name] for name in result.solution], caption)


def _draw(posed: Trip | Tour, state: Any) -> str:
    """A `Trip`'s state has no order, so it is drawn as the cities visited and the way home."""
    if isinstance(posed, Tour):
        return formats.svg(posed.cities, [*state.order, state.order[0]], range(posed.n))
    visited = [city for city in range(posed.n) if city == 0 or state[0] >> city & 1]
    return formats.svg(posed.cities, [state[1], 0], visited)


PUZZLE = Puzzle(
    "tsp",
    _read,
    _EXAMPLE,
    summary="Find a short round trip through some cities, from a TSPLIB file or a table of points",
    options=[
        Option("seconds", "how long local search goes on", type=float, metavar="S"),
        Option("steps", "how many moves local search tries (default 50,000 a city)", type=int, metavar="N"),
        Option("seed", "the seed of local search (default 0)", type=int, metavar="N"),
    ],
    engine=_engine,
    solve=_solve,
    show=_show,
    png=_png,
    draw=_draw,
)
