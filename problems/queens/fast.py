"""Quicker forms: bit sets for a small board, and min-conflicts moves that repair a large one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import attrs

from searchcore import LocalProblem, Problem

if TYPE_CHECKING:
    from random import Random

_RUN = 48

Attacks = tuple[int, int, int, int]
"""The next row's squares attacked from above, upper left and upper right, a bit for each column; then the
placement as one number, whose digit for each row says which of the columns still unused it took."""


@attrs.frozen
class Queens(Problem[Attacks, int]):
    """A board small enough for its solutions to be counted."""

    n: int

    def initial(self) -> Attacks:
        return 0, 0, 0, 0

    def is_goal(self, state: Attacks) -> bool:
        return state[0] == self.whole_row

    def successors(self, state: Attacks) -> Iterator[tuple[int, Attacks, int]]:
        above, left, right, placement = state
        placement *= self.n - above.bit_count()
        safe = self.safe_squares(state)
        while safe:
            queen = safe & -safe
            safe ^= queen
            digit = (~above & queen - 1).bit_count()
            after = above | queen, (left | queen) << 1, (right | queen) >> 1, placement + digit
            yield queen.bit_length() - 1, after, 1

    def propagate(self, state: Attacks) -> Attacks | None:
        return state if self.safe_squares(state) or self.is_goal(state) else None

    def solution(self, state: Attacks) -> list[int]:
        placement, digits = state[3], []
        for row in reversed(range(state[0].bit_count())):
            placement, digit = divmod(placement, self.n - row)
            digits.append(digit)
        unused = list(range(self.n))
        return [unused.pop(digit) for digit in reversed(digits)]

    @property
    def whole_row(self) -> int:
        return (1 << self.n) - 1

    def safe_squares(self, state: Attacks) -> int:
        return self.whole_row & ~(state[0] | state[1] | state[2])


@attrs.frozen
class LeftQueens(Queens):
    """Of each mirror pair of solutions, the one whose first queen off the middle column is on the left."""

    def initial_states(self) -> list[Attacks]:
        starts = []
        for column, state, _ in self.successors(self.initial()):
            if column < self.n // 2:
                starts.append(state)
            elif 2 * column + 1 == self.n:
                starts += [after for second, after, _ in self.successors(state) if second < column]
        return starts


class Position(NamedTuple):
    """A queen in each row and column, and how many are on each diagonal.

    Of any two queens on one diagonal, the row of at least one is among the `suspects`.
    """

    columns: list[int]
    rising: list[int]
    falling: list[int]
    suspects: list[int]


@attrs.frozen
class MinConflicts(LocalProblem[Position, tuple[int, int]]):
    """A move `(slot, partner)` swaps the columns of `suspects[slot]` and another row. With itself as the
    partner, a suspect is cleared. The cost is the number of queens beyond the first on each diagonal."""

    n: int

    def initial(self, rng: Random) -> Position:
        import numpy as np

        n, rows = self.n, np.arange(self.n)
        columns = np.random.RandomState(rng.getrandbits(32)).permutation(n)
        up, down = rows + columns, rows - columns + n
        rising, falling = np.bincount(up, minlength=2 * n), np.bincount(down, minlength=2 * n)
        attacked = rows[(rising[up] > 1) | (falling[down] > 1)]
        return Position(columns.tolist(), rising.tolist(), falling.tolist(), attacked.tolist())

    def cost(self, position: Position) -> int:
        return position.rising.count(0) + position.falling.count(0) - 2 * self.n

    def propose(self, position: Position, rng: Random) -> tuple[int, int] | None:
        """For an attacked queen, the partner that leaves the fewest conflicts in a random run of rows."""
        count = len(position.suspects)
        if not count:
            return None
        slot = count - 1 - rng.randrange(min(count, _RUN))
        row = position.suspects[slot]
        if self.queens_on(position, row, position.columns[row]) == 2:
            return slot, row
        first = (row + rng.randrange(1, self.n)) % self.n
        best, least = first, 5
        for partner in range(first, min(first + _RUN, self.n)):
            is_safe = self.queens_on(position, partner, position.columns[row]) == 0
            if is_safe and (change := self.delta(position, (slot, partner))) < least:
                best, least = partner, change
                if change < 0:
                    break
        return slot, best

    def delta(self, position: Position, move: tuple[int, int]) -> int:
        a, b = position.suspects[move[0]], move[1]
        x, y = position.columns[a], position.columns[b]
        if a == b:
            return 0
        rising = _shift(position.rising, a + x, b + y, a + y, b + x)
        x, y = self.n - x, self.n - y
        return rising + _shift(position.falling, a + x, b + y, a + y, b + x)

    def apply(self, position: Position, move: tuple[int, int]) -> None:
        columns, rising, falling, suspects = position
        a, b = suspects[move[0]], move[1]
        if a == b:
            suspects[move[0]] = suspects[-1]
            suspects.pop()
            return
        for row, old, new in (a, columns[a], columns[b]), (b, columns[b], columns[a]):
            rising[row + old] -= 1
            falling[row - old + self.n] -= 1
            rising[row + new] += 1
            falling[row - new + self.n] += 1
            columns[row] = new
        if self.queens_on(position, b, columns[b]) > 2 and b not in suspects[-_RUN:]:
            suspects.append(b)

    def solution(self, position: Position) -> list[int]:
        return position.columns

    def queens_on(self, position: Position, row: int, column: int) -> int:
        """How many are on a square's two diagonals. One on the square itself counts twice."""
        return position.rising[row + column] + position.falling[row - column + self.n]


def _shift(counts: list[int], a: int, b: int, c: int, d: int) -> int:
    """How many more diagonals are empty once two queens go from `a` and `b` to two others, `c` and `d`."""
    emptied = (counts[a] == 1) + (counts[b] == 1 + (a == b))
    return emptied - (counts[c] == 0) - (counts[d] == 0 and c != d)
