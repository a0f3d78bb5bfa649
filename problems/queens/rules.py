"""Queens placed row by row. A *placement* lists the column of the queen in each row so far."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from searchcore import Problem

Placement = tuple[int, ...]


@attrs.frozen
class RowByRow(Problem[Placement, int]):
    """An action is the next row's column. Each row's columns are tried from the one in `first_try` on."""

    n: int
    first_try: Placement = attrs.field(repr=False)

    def initial(self) -> Placement:
        return ()

    def is_goal(self, state: Placement) -> bool:
        return len(state) == self.n

    def successors(self, state: Placement) -> Iterator[tuple[int, Placement, int]]:
        row = len(state)
        for shift in range(self.n):
            column = (self.first_try[row] + shift) % self.n
            if column not in state and all(abs(column - c) != row - r for r, c in enumerate(state)):
                yield column, (*state, column), 1

    def solution(self, state: Placement) -> list[int]:
        return list(state)


def staircases(n: int) -> Placement:
    """The closed-form solution: two flights of knight's moves, repaired where they would share a diagonal."""
    odd, even = list(range(1, n, 2)), list(range(0, n, 2))
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd, even = [*odd[1:], 1], [*even[2:], 0, 2]
    return (*odd, *even)
