"""The 0/1 knapsack as the textbook recurrence. It suits a handful of items; fast.py scales."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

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
