"""The sliding puzzle as a problem, with the Manhattan distance as its heuristic.

A tile is known here by its home: its cell in the goal. So no table depends on how tiles are numbered.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from problems.sliding.boards import OPPOSITE, Board, apart, cells_of, distance, steps_from
from searchcore import Problem

S = TypeVar("S", bound=tuple[int, ...])

PACKED_CELLS = 16
"""Up to so many cells, a board fits in one word, four bits a cell."""


class Sliding(Problem[S, str]):
    """What all the forms have in common. `solution(state)` gives the board of any state."""

    start: S
    end: S

    def __init__(self, board: Board, goal: Board, width: int) -> None:
        self.board, self.goal, self.width = board, goal, width

    def initial(self) -> S:
        return self.start

    def goals(self) -> Iterator[S]:
        yield self.end

    def predecessors(self, state: S) -> Iterator[tuple[str, S, float]]:
        for move, previous, weight in self.successors(state):
            yield OPPOSITE[move], previous, weight

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.board, self.goal, self.width)


@lru_cache(maxsize=32)
def _layout(size: int, width: int) -> tuple[Any, tuple[int, ...], tuple[int, ...]]:
    """Each cell's steps, row and column."""
    steps = tuple(tuple(steps_from(cell, size, width)) for cell in range(size))
    return steps, tuple(cell // width for cell in range(size)), tuple(cell % width for cell in range(size))


class AnySize(Sliding[tuple[int, ...]]):
    """A state holds, for each home, the cell that its tile is in."""

    def __init__(self, board: Board, goal: Board, width: int) -> None:
        super().__init__(board, goal, width)
        cells = cells_of(board)
        self.start, self.end = tuple(cells[tile] for tile in goal), tuple(range(len(board)))
        self.blank = goal.index(0)
        self.steps, self.rows, self.cols = _layout(len(board), width)

    def is_goal(self, state: tuple[int, ...]) -> bool:
        return state == self.end

    def successors(self, state: tuple[int, ...]) -> Iterator[tuple[str, tuple[int, ...], int]]:
        blank = state[self.blank]
        for move, cell in self.steps[blank]:
            cells = list(state)
            cells[state.index(cell)] = blank
            cells[self.blank] = cell
            yield move, tuple(cells), 1

    def heuristic(self, state: tuple[int, ...]) -> float:
        rows, cols, total = self.rows, self.cols, 0
        for home, cell in enumerate(state):
            if home != self.blank:
                total += abs(rows[cell] - rows[home]) + abs(cols[cell] - cols[home])
        return total

    def solution(self, state: tuple[int, ...]) -> Board:
        return tuple(self.goal[home] for home in cells_of(state))


class Unsolvable(AnySize):
    """No move changes the parity, so every state is a dead end."""

    def heuristic(self, state: tuple[int, ...]) -> float:
        return math.inf


def pack(fields: Sequence[int], bits: int = 4) -> int:
    """The fields in one signed 64-bit word, the first in the lowest bits."""
    word = sum(field << bits * slot for slot, field in enumerate(fields))
    return word - (word >> 63 << 64)


@lru_cache(maxsize=32)
def _packed_steps(size: int, width: int, blank_home: int) -> Any:
    """For each cell of the blank, its `(move, cell, shift of that cell, effects)`.

    `effects[label]` is what that tile's slide changes: the bits of the word, and the Manhattan distance.
    """

    def effect(blank: int, cell: int, label: int) -> tuple[int, int]:
        home, change = label ^ blank_home, label << 4 * blank | label << 4 * cell
        return pack([change]), apart(blank, home, width) - apart(cell, home, width)

    return tuple(
        tuple(
            (move, cell, 4 * cell, tuple(effect(blank, cell, label) for label in range(16)))
            for move, cell in steps
        )
        for blank, steps in enumerate(_layout(size, width)[0])
    )


class Packed(Sliding[tuple[int, int, int]]):
    """A state is `(each cell's label in one word, the blank's cell, the Manhattan distance)`.

    A tile's label is its home XOR the blank's home, which makes the blank 0.
    """

    def __init__(self, board: Board, goal: Board, width: int) -> None:
        super().__init__(board, goal, width)
        homes = cells_of(goal)
        self.steps = _packed_steps(len(board), width, homes[0])
        start, end = (pack([homes[tile] ^ homes[0] for tile in tiles]) for tiles in (board, goal))
        self.start, self.end = (start, board.index(0), distance(board, goal, width)), (end, homes[0], 0)

    def is_goal(self, state: tuple[int, int, int]) -> bool:
        return state[2] == 0

    def successors(self, state: tuple[int, int, int]) -> Iterator[tuple[str, tuple[int, int, int], int]]:
        word, blank, estimate = state
        for move, cell, shift, effects in self.steps[blank]:
            change, gain = effects[word >> shift & 15]
            yield move, (word ^ change, cell, estimate + gain), 1

    def heuristic(self, state: tuple[int, int, int]) -> int:
        return state[2]

    def key(self, state: tuple[int, int, int]) -> int:
        return state[0]

    def solution(self, state: tuple[int, int, int]) -> Board:
        blank_home = self.end[1]
        return tuple(self.goal[state[0] >> 4 * cell & 15 ^ blank_home] for cell in range(len(self.goal)))
