"""The 0/1 knapsack as a recurrence: the textbook form for a handful of items, and one that scales."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import floor
from typing import Any, NamedTuple

import attrs

from searchcore import Problem

State = tuple[int, int]
"""`(next choice to make, room left)`."""


@attrs.define
class Knapsack(Problem[State, int | None]):
    """Pack one more of the later items, or stop. An action is an item's index; `None` stops."""

    items: Sequence[tuple[int, int]]
    capacity: int

    def initial(self) -> State:
        return 0, self.capacity

    def is_goal(self, state: State) -> bool:
        return state[0] == len(self.items)

    def successors(self, state: State) -> Iterator[tuple[int | None, State, int]]:
        first, room = state
        items = self.items
        yield None, (len(items), room), 0
        for index in range(first, len(items)):
            weight, value = items[index]
            if weight <= room:
                yield index, (index + 1, room - weight), value

    def path_solution(self, actions: tuple[int | None, ...]) -> list[int]:
        return [index for index in actions if index is not None]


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
    scale: int = 1
    """What the caller's values were multiplied by."""
    kind: type = int
    """The type of the caller's values."""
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
