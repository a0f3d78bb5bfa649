"""From items to a `CoreKnapsack`: the greedy packing, and the flips that might improve on it.

Flipping an item *loses* the distance between its value and its weight times the break rate. The *gap* is
how far a known packing falls short of filling all the room at that rate. An item that loses more than the
gap is not flipped in any best packing.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from problems.knapsack.rules import CoreKnapsack, Flip

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ROUNDING = 2.0**-48
_FLOAT_SAFE = 2**400
_LOSS_BANDS = 8


class Greedy(NamedTuple):
    items: Sequence[int]
    value: int
    room: int
    break_rate: Any
    slack: Any
    gap: Any
    core: list[tuple[int, int, int, int]]
    """`(place, index, weight, value)`. Places count from the break, by rate; packed items' are negative."""
    divide: Callable[[int, int], Any] = operator.truediv


def greedy(items: Sequence[tuple[int, int]], capacity: int) -> Greedy:
    """For integers of any size."""
    useful = [(index, w, v) for index, (w, v) in enumerate(items) if w <= capacity and v > 0]
    total = sum(v for _, _, v in useful)
    divide: Callable[[int, int], Any] = operator.truediv
    if max(total, capacity) < _FLOAT_SAFE:
        slack = total * _ROUNDING
    else:
        from fractions import Fraction

        divide, slack = Fraction, 0
    useful.sort(key=lambda item: divide(item[2], item[1]) if item[1] else math.inf, reverse=True)
    room, count = capacity, 0
    while count < len(useful) and useful[count][1] <= room:
        room, count = room - useful[count][1], count + 1
    packed, value = [index for index, _, _ in useful[:count]], sum(v for _, _, v in useful[:count])
    if count == len(useful):
        return Greedy(packed, value, 0, 0.0, 0.0, 0.0, [])
    rate = divide(useful[count][2], useful[count][1])
    gap = room * rate - max((v for _, w, v in useful[count:] if w <= room), default=0) + slack
    core = [(at, i, w, v) for at, (i, w, v) in enumerate(useful, -count) if w and abs(v - rate * w) <= gap]
    return Greedy(packed, value, room, rate, slack, gap, core, divide)


def bulk_greedy(table: NDArray[Any], capacity: int) -> Greedy | None:
    """The same for many items, or `None` if NumPy's numbers are too narrow for them."""
    import numpy as np

    if table[:, 0].min() < 0 or int(table.max()) * len(table) >= 2**62 or table.max() >= 2**53:
        return None
    capacity = min(capacity, 2**62)
    useful = np.flatnonzero((table[:, 0] <= capacity) & (table[:, 1] > 0))
    with np.errstate(divide="ignore"):
        order = useful[np.argsort(table[:, 1][useful] / table[:, 0][useful])[::-1]]
    weights, values = table[:, 0][order], table[:, 1][order]
    count = int(np.searchsorted(weights.cumsum(), capacity, side="right"))
    packed, value = order[:count].tolist(), int(values[:count].sum())
    if count == len(order):
        return Greedy(packed, value, 0, 0.0, 0.0, 0.0, [])
    room, rate = capacity - int(weights[:count].sum()), int(values[count]) / int(weights[count])
    slack = int(values.sum()) * _ROUNDING
    gap = room * rate - int(values[count:][weights[count:] <= room].max(initial=0)) + slack
    near = np.flatnonzero((abs(values - rate * weights) <= gap) & (weights > 0))
    columns = near - count, order[near], weights[near], values[near]
    core = list(zip(*(column.tolist() for column in columns), strict=True))
    return Greedy(packed, value, room, rate, slack, gap, core)


def core_knapsack(start: Greedy) -> CoreKnapsack:
    rate, divide = start.break_rate, start.divide

    def turn(bundle: tuple[int, int, int, list[int]]) -> tuple[Any, ...]:
        """Flips that lose little go first, so that the bound falls fast; then heavy before light."""
        place, weight, value, _ = bundle
        band = _LOSS_BANDS * abs(value - rate * weight) // start.gap if start.gap else 0
        return band, -weight.bit_length(), abs(place)

    bundles = sorted(_bundles(start.core), key=turn)
    flips = []
    removable = held = addable = 0
    best_added, worst_removed, least_loss = divide(0, 1), math.inf, math.inf
    for _, weight, value, _ in reversed(bundles):
        if weight > 0:
            addable, best_added = addable + value, max(best_added, divide(value, weight))
        else:
            removable, held = removable - weight, held - value
            worst_removed = min(worst_removed, divide(value, weight))
        least_loss = min(least_loss, abs(value - rate * weight))
        flips.append(
            Flip(weight, value, removable, held, divide(addable, 1), best_added, worst_removed, least_loss)
        )
    # Room that is less than every weight's common factor can never be filled.
    room = start.room - start.room % (math.gcd(*(flip.weight for flip in flips)) or 1)
    flipped = tuple(items for _, _, _, items in bundles)
    return CoreKnapsack(tuple(flips[::-1]), flipped, start.items, start.value, room, rate, start.slack)


def _bundles(core: list[tuple[int, int, int, int]]) -> Iterator[tuple[int, int, int, list[int]]]:
    """`(place, weight, value, indexes)` of each flip. Equal items go in bundles of 1, 2, 4 and so on."""
    alike: dict[tuple[int, int], tuple[int, list[int]]] = {}
    for place, index, weight, value in core:
        change = (weight, value) if place >= 0 else (-weight, -value)
        alike.setdefault(change, (place, []))[1].append(index)
    for (weight, value), (place, indexes) in alike.items():
        size = 1
        while bundle := indexes[size - 1 : 2 * size - 1]:
            yield place, weight * len(bundle), value * len(bundle), bundle
            size *= 2
