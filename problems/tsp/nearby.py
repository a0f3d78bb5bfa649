"""What local search starts from: each city's near neighbours, and a first tour. Neither needs a matrix."""

from __future__ import annotations

from array import array
from random import Random
from typing import Any

from problems.tsp.cities import Cities, Globe, Plane, Table

NEAR = 8

_ALL_PAIRS_UP_TO = 3000
_CURVES, _WINDOW = 5, 10
_BITS = 24
_BLOCK = 1 << 18
"""The distances that are worked out at a time."""


def neighbours(cities: Cities) -> array[int]:
    """`NEAR` for each city in turn: the nearest in each quadrant, which links clusters, then the nearest.

    With many cities, only those that come close to it along a few space-filling curves are looked at.
    """
    import numpy as np

    n, gap, near = len(cities), cities.gap, array("i")
    few = isinstance(gap, Table) or n <= _ALL_PAIRS_UP_TO
    curves = [] if isinstance(gap, Table) or few else [_curve(gap, Random(k)) for k in range(_CURVES)]
    window, rows = np.arange(-_WINDOW, _WINDOW + 1), max(1, _BLOCK // (n if few else 2 * _WINDOW * _CURVES))
    for first in range(0, n, rows):
        here = np.arange(first, min(n, first + rows))[:, None]
        if few:
            others = np.broadcast_to(np.arange(n), (len(here), n))
        else:
            others = np.sort(np.hstack([order[(place[here] + window) % n] for order, place in curves]))
        ranks = _ranks(gap, here, others)
        best = np.argpartition(ranks, min(NEAR, n - 1) - 1)[:, : min(NEAR, n - 1)]
        chosen = np.sort(np.take_along_axis(others, best, 1))
        near.frombytes(chosen[:, np.arange(NEAR) % chosen.shape[1]].astype(np.intc).tobytes())
    return near


def first_tour(cities: Cities, rng: Random) -> tuple[list[int], list[int]]:
    """An order and its inverse: along a space-filling curve, or, with no points, to the nearest city next."""
    import numpy as np

    if isinstance(cities.gap, Plane):
        order, place = _curve(cities.gap, rng)
        return order.tolist(), place.tolist()
    table, path = _matrix(cities.gap), [rng.randrange(len(cities))]
    visited = np.zeros(len(cities))
    for _ in range(len(cities) - 1):
        visited[path[-1]] = np.inf
        path.append(int(np.argmin(table[path[-1]] + visited)))
    return path, np.argsort(path).tolist()


def _matrix(gap: Table) -> Any:
    import numpy as np

    return np.asarray(gap.entries).reshape(gap.n, gap.n)


def _ranks(gap: Plane | Table, here: Any, others: Any) -> Any:
    """A number for each of the `others`, whose rows are sorted. The least make the best neighbours."""
    import numpy as np

    unfit = (others == here) | (np.diff(others, prepend=-1) == 0)
    if isinstance(gap, Table):
        return np.where(unfit, np.inf, _matrix(gap)[here, others])
    xs, ys = np.asarray(gap.xs), np.asarray(gap.ys)
    across, up = xs[others] - xs[here], ys[others] - ys[here]
    if isinstance(gap, Globe):
        across = ((across + np.pi) % (2 * np.pi) - np.pi) * np.cos((ys[others] + ys[here]) / 2)
    ranks = np.where(unfit, np.inf, across * across + up * up)
    quadrants, rows = 2 * (across + up > 0) + (across > up), np.arange(len(here))
    for quadrant in range(4):
        inside = np.where((quadrants == quadrant) & (ranks > 0), ranks, np.inf)
        nearest = inside.argmin(1)
        found = inside[rows, nearest] < np.inf
        ranks[rows[found], nearest[found]] = -1
    return ranks


def _curve(gap: Plane, rng: Random) -> tuple[Any, Any]:
    """The cities in their order along a Hilbert curve that is turned and moved at random, and the inverse."""
    import numpy as np

    points = (np.asarray(gap.xs) + 1j * np.asarray(gap.ys)) * np.exp(1j * rng.uniform(0, 2 * np.pi))
    xs, ys = points.real - points.real.min(), points.imag - points.imag.min()
    extent = max(xs.max(), ys.max()) or 1.0
    x, y = (((v / extent + rng.random() / 4) * 0.79 * (1 << _BITS)).astype(np.int32) for v in (xs, ys))
    along = np.zeros(len(x), np.int64)
    for bit in reversed(range(_BITS)):
        right, upper = x >> bit & 1, y >> bit & 1
        along = along << 2 | (3 * right ^ upper)
        mirror, swap = -(right & (upper ^ 1)), (x ^ y) & (upper - 1)
        x, y = x ^ swap ^ mirror, y ^ swap ^ mirror
    order, place = np.argsort(along, kind="stable"), np.empty(len(x), np.int64)
    place[order] = np.arange(len(x))
    return order, place
