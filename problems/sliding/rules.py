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
"""Up to so many cells, the tiles' cells fit in one word, four bits each."""

ONES = int("1" * 15, 16)
TOPS = ONES * 8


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


def pack(cells: Sequence[int], bits: int = 4) -> int:
    return sum(cell << bits * slot for slot, cell in enumerate(cells))


def unpack(word: int, homes: Sequence[int], real: Sequence[int], goal: Board) -> Board:
    """The board whose tiles with these homes are in the word's cells. `real` translates those cells."""
    board = [0] * len(goal)
    for slot, home in enumerate(homes):
        board[real[word >> 4 * slot & 15]] = goal[home]
    return tuple(board)


@lru_cache(maxsize=32)
def _packed_layout(size: int, width: int, blank: int) -> tuple[tuple[int, ...], Any, bytes]:
    """The home of each slot, each cell's steps, and `away[16 * slot + cell]`: how far that is from home."""
    homes = tuple(home for home in range(size) if home != blank)
    steps = tuple(tuple((move, to, to * ONES) for move, to in each) for each in _layout(size, width)[0])
    return homes, steps, bytes(apart(cell, home, width) for home in homes for cell in range(16))


class Packed(Sliding[tuple[int, int, int]]):
    """A state is `(the tiles' cells in one word, the blank's cell, the Manhattan distance)`."""

    def __init__(self, board: Board, goal: Board, width: int) -> None:
        super().__init__(board, goal, width)
        self.homes, self.steps, self.away = _packed_layout(len(board), width, goal.index(0))
        cells = cells_of(board)
        self.start = pack([cells[goal[home]] for home in self.homes]), cells[0], distance(board, goal, width)
        self.end = pack(self.homes), goal.index(0), 0

    def is_goal(self, state: tuple[int, int, int]) -> bool:
        return state[2] == 0

    def successors(self, state: tuple[int, int, int]) -> Iterator[tuple[str, tuple[int, int, int], int]]:
        word, blank, estimate = state
        away = self.away
        for move, cell, in_every_slot in self.steps[blank]:
            # The tile that slides is in the lowest slot that is 0 here, which is the first to borrow.
            others = word ^ in_every_slot
            borrows = (others - ONES) & ~others & TOPS
            shift = (borrows ^ (borrows - 1)).bit_length() - 4
            gain = away[shift << 2 | blank] - away[shift << 2 | cell]
            yield move, (word ^ (cell ^ blank) << shift, cell, estimate + gain), 1

    def heuristic(self, state: tuple[int, int, int]) -> int:
        return state[2]

    def key(self, state: tuple[int, int, int]) -> int:
        return state[0]

    def solution(self, state: tuple[int, int, int]) -> Board:
        return unpack(state[0], self.homes, range(16), self.goal)
