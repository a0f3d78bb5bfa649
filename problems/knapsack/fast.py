"""The knapsack as changes to the greedy packing, among the few items that might improve on it.

Flipping an item *loses* the distance between its value and its weight times the break rate. The *gap* is
how far a known packing falls short of filling all the room at that rate. An item that loses more than the
gap is not flipped in any best packing.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from math import floor
from typing import Any, NamedTuple

import attrs

from problems.knapsack.rules import State
from searchcore import Problem
from searchcore.puzzles import Exact

_ROUNDING = 2.0**-48
_FLOAT_SAFE = 2**400
_LOSS_BANDS = 8


class Flip(NamedTuple):
    """A change to the greedy packing, and what it and all later flips can do.

    Taking items out has a negative weight and value. A *rate* is a value per unit of weight.
    """

    weight: int
    value: int
    removable: int
    """The weight that can still be taken out."""
    held: int
    """Its value."""
    addable: float
    """The value that can still be put in."""
    best_added_rate: float
    worst_removed_rate: float
    least_loss: float
    """The least by which a flip falls short of trading weight for value at the break rate."""


@attrs.frozen
class CoreKnapsack(Problem[State, int | None]):
    """Pack greedily, by rate, up to the first item that does not fit; then flip a few items, in or out.

    That item's rate is the *break rate*. Only the *core*, the items whose rates are near it, can be worth
    flipping, so paths are short however many items there are. Room may be negative on the way. An action is
    the index of a flip, or `None`.

    Weights and values are scaled to integers. A step weighs the value that it makes sure of, times `unit`.
    """

    flips: tuple[Flip, ...]
    flipped_items: tuple[Sequence[int], ...]
    greedy_items: Sequence[int]
    greedy_value: int
    greedy_room: int
    break_rate: float
    slack: float
    """More than the rounding of rates can take from a bound."""
    unit: Any = 1
    values: Exact | None = None
    """The caller's values, unless they are integers."""
    names: Sequence[str] = ()

    def initial(self) -> State:
        return -1, self.greedy_room

    def is_goal(self, state: State) -> bool:
        return state[0] == len(self.flips)

    def successors(self, state: State) -> Iterator[tuple[int | None, State, int]]:
        index, room = state
        done, unit = len(self.flips), self.unit
        if index < 0:
            yield None, (done, room), self.greedy_value * unit
            if done:
                yield None, (0, room), (self.greedy_value - self.flips[0].held) * unit
            return
        flip = self.flips[index]
        left = room - flip.weight
        if index + 1 < done:
            removable = self.flips[index + 1].removable
            if room + removable >= 0:
                yield None, (index + 1, room), max(0, -flip.value) * unit
            if left + removable >= 0:
                yield index, (index + 1, left), max(0, flip.value) * unit
        if left >= 0:
            yield index, (done, left), (flip.held + flip.value) * unit

    def stage(self, state: State) -> int:
        return state[0]

    def dominance(self, state: State) -> tuple[int, int]:
        return 0, -state[1]

    def upper_bound(self, state: State) -> Any:
        index, room = state
        if index == len(self.flips):
            return 0 * self.unit
        if index < 0:
            return (self.greedy_value + floor(room * self.break_rate + self.slack)) * self.unit
        flip = self.flips[index]
        rate = flip.best_added_rate if room >= 0 else flip.worst_removed_rate
        # Every way on from here flips at least once more.
        gain = min(room * rate, room * self.break_rate - flip.least_loss, flip.addable)
        return (flip.held + floor(gain + self.slack)) * self.unit

    def path_solution(self, actions: tuple[int | None, ...]) -> list[int]:
        flipped = {item for index in actions if index is not None for item in self.flipped_items[index]}
        return sorted(flipped.symmetric_difference(self.greedy_items))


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


def bulk_greedy(table: Any, capacity: int) -> Greedy | None:
    """The same for an array of 64-bit items; `None` for anything else, or if sums might not fit."""
    if getattr(table, "dtype", None) != "int64" or table.shape[1:] != (2,) or not len(table):
        return None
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
