"""Boards and moves, and the puzzle as a problem with the Manhattan distance as its heuristic.

A board is a tuple of tiles by rows, with 0 for the blank, and a move slides the blank. A tile's *home* is its
cell in the goal. Problems know a tile by its home, so no table depends on how tiles are numbered.
"""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from searchcore import Problem

Board = tuple[int, ...]
S = TypeVar("S", bound=tuple[int, ...])

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
OPPOSITE = {"U": "D", "D": "U", "L": "R", "R": "L"}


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


def reaches(board: Board, goal: Board, width: int) -> bool:
    if width in (1, len(board)):  # in a single file, no tile can pass another
        return [*filter(None, board)] == [*filter(None, goal)]
    # Each move is one swap, and takes the blank one step: the two parities stay equal.
    homes = cells_of(goal)
    return disorder([homes[tile] for tile in board]) % 2 == apart(board.index(0), homes[0], width) % 2


def disorder(numbers: Iterable[int]) -> int:
    """How many pairs are out of order. Any swap changes that from odd to even, or back."""
    earlier: list[int] = []
    count = 0
    for number in numbers:
        place = bisect(earlier, number)
        count += len(earlier) - place
        earlier.insert(place, number)
    return count


def distance(board: Board, goal: Board, width: int) -> int:
    homes = cells_of(goal)
    return sum(apart(cell, homes[tile], width) for cell, tile in enumerate(board) if tile)


def cells_of(board: Board) -> list[int]:
    """The cell of each tile."""
    return sorted(range(len(board)), key=board.__getitem__)


def steps_from(cell: int, size: int, width: int) -> list[tuple[str, int]]:
    """The `(move, cell)` pairs open to a blank in that cell."""
    row, col = divmod(cell, width)
    return [
        (move, cell + down * width + right)
        for move, (down, right) in MOVES.items()
        if 0 <= row + down < size // width and 0 <= col + right < width
    ]


def apart(cell: int, other: int, width: int) -> int:
    return abs(cell // width - other // width) + abs(cell % width - other % width)


@lru_cache(maxsize=32)
def _layout(size: int, width: int) -> tuple[Any, tuple[int, ...], tuple[int, ...]]:
    """Each cell's steps, row and column."""
    steps = tuple(tuple(steps_from(cell, size, width)) for cell in range(size))
    return steps, tuple(cell // width for cell in range(size)), tuple(cell % width for cell in range(size))
