"""Quicker forms of the puzzle: boards packed into one word, and additive pattern databases.

For the databases, the tiles are split into groups. A group's table holds how many moves of its own tiles
bring them home while the other tiles slide for nothing, so the groups' distances can be added.

A stored table is named after the code of `TileGroup` and of the functions that it calls, docstrings included.
Any edit there makes every user build the tables again.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import searchcore
from problems.sliding.rules import AnySize, Board, Sliding, apart, cells_of, distance, steps_from
from searchcore import Limits, Problem

Homes = tuple[int, ...]

PACKED_CELLS = 16
"""Up to so many cells, a board fits in one word, four bits a cell."""

_FIFTEEN = (0, 1, 4, 5, 8, 9, 12, 2, 3, 6, 7, 10, 11, 13, 14, 15)
"""The order in which a 4 x 4 board is dealt into groups of 6, 6 and 3: the best of those tried on Korf's."""

_ONES = 0x111_1111_1111_1111
_TOPS = _ONES << 3

_GROUP = 6
_GROUP_BITS = 4 * _GROUP
_GROUP_MASK = (1 << _GROUP_BITS) - 1
_LARGE_GROUP_BITS = 20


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
            for move, cell in steps_from(blank, size, width)
        )
        for blank in range(size)
    )


def pack(fields: Sequence[int], bits: int = 4) -> int:
    """The fields in one signed 64-bit word, the first in the lowest bits."""
    word = sum(field << bits * slot for slot, field in enumerate(fields))
    return word - (word >> 63 << 64)


class PackedPatterns(Sliding[tuple[int, int, int]]):
    """A state is `(the tiles' cells in one word, the same for the transposed board, the blank's cell)`.

    Each 24 bits of a word index a group's table, and the larger of the two sums counts. On a square board
    whose blank belongs on a diagonal, both words use the same tables.
    """

    def __init__(self, board: Board, goal: Board, width: int, limits: Limits | None = None) -> None:
        super().__init__(board, goal, width)
        shape = len(board), width, goal.index(0)
        self.views = _view(*shape, False), _view(*shape, True)
        self.steps, self.mirror_shifts = _mirrored_layout(*shape)
        self.tables = tuple(_database(*group, limits).table for view in self.views for group in view.groups)
        self.start, self.end = self._state(board), self._state(goal)

    def _state(self, board: Board) -> tuple[int, int, int]:
        cells = cells_of(board)
        word, mirror = (
            pack([view.cells[cells[self.goal[home]]] for home in view.homes]) for view in self.views
        )
        return word, mirror, cells[0]

    def is_goal(self, state: tuple[int, int, int]) -> bool:
        return state[0] == self.end[0]

    def successors(self, state: tuple[int, int, int]) -> Iterator[tuple[str, tuple[int, int, int], int]]:
        word, mirror, blank = state
        for move, cell, in_every_slot, change, mirror_change in self.steps[blank]:
            # The tile that slides is in the lowest slot that is 0 here, which is the first to borrow.
            others = word ^ in_every_slot
            borrows = (others - _ONES) & ~others & _TOPS
            shift = (borrows ^ (borrows - 1)).bit_length() - 4
            yield (
                move,
                (word ^ change << shift, mirror ^ mirror_change << self.mirror_shifts[shift >> 2], cell),
                1,
            )

    def heuristic(self, state: tuple[int, int, int]) -> int:
        tables = self.tables
        return max(
            _total(state[0], tables[0], tables[1], tables[2]),
            _total(state[1], tables[3], tables[4], tables[5]),
        )

    def key(self, state: tuple[int, int, int]) -> int:
        return state[0]

    def solution(self, state: tuple[int, int, int]) -> Board:
        view, board = self.views[0], [0] * len(self.goal)
        for slot, home in enumerate(view.homes):
            board[view.cells.index(state[0] >> 4 * slot & 15)] = self.goal[home]
        return tuple(board)


def _total(word: int, low: Any, middle: Any, high: Any) -> int:
    upper = word >> _GROUP_BITS
    total: int = (
        low.item(word & _GROUP_MASK) + middle.item(upper & _GROUP_MASK) + high.item(upper >> _GROUP_BITS)
    )
    return total


class AnySizePatterns(AnySize):
    """For boards of more than 16 cells, with groups of four tiles, or three above 32 cells."""

    def __init__(self, board: Board, goal: Board, width: int, limits: Limits | None = None) -> None:
        super().__init__(board, goal, width)
        size = len(board)
        groups = _dealt(size, width, self.blank, _LARGE_GROUP_BITS // _bits(size))
        self.databases = searchcore.PatternDatabase.sum(
            *(_database(size, width, homes, self.blank, limits) for homes in groups)
        )

    def heuristic(self, state: tuple[int, ...]) -> int:
        return self.databases.distance(state)


class TileGroup(Problem[int, None]):
    """One group among tiles that all look alike. A state packs the blank's cell, and then the group's."""

    def __init__(self, size: int, width: int, homes: Homes, blank: int) -> None:
        self.homes, self.blank = homes, blank
        self.bits = _bits(size)
        self.ones = pack([1] * len(homes), self.bits)
        self.tops = self.ones << self.bits - 1
        self.near = tuple(tuple(to for _, to in steps_from(cell, size, width)) for cell in range(size))
        self.home = pack([blank, *homes], self.bits)

    def initial(self) -> int:
        return self.home

    def is_goal(self, state: int) -> bool:
        return state == self.home

    def goals(self) -> Iterator[int]:
        yield self.home

    def successors(self, state: int) -> Iterator[tuple[None, int, int]]:
        word, blank = state >> self.bits, state & (1 << self.bits) - 1
        for cell in self.near[blank]:
            others = word ^ cell * self.ones
            if borrows := (others - self.ones) & ~others & self.tops:
                shift = (borrows ^ (borrows - 1)).bit_length()
                yield None, state ^ cell ^ blank ^ (cell ^ blank) << shift, 1
            else:
                yield None, state ^ cell ^ blank, 0

    def predecessors(self, state: int) -> Iterator[tuple[None, int, int]]:
        yield from self.successors(state)

    def key_range(self) -> int:
        return 1 << self.bits * (len(self.homes) + 1)

    def project(self, state: tuple[int, ...]) -> int:
        """From a state of `AnySize`. The blank is left out, as it is from the table."""
        word = 0
        for slot, home in enumerate(self.homes):
            word |= state[home] << self.bits * (slot + 1)
        return word


def _bits(size: int) -> int:
    return max(4, (size - 1).bit_length())


def _database(
    size: int, width: int, homes: Homes, blank: int, limits: Limits | None
) -> searchcore.PatternDatabase:
    options = {"drop_bits": _bits(size), "patterns": math.perm(size, len(homes) + 1), "limits": limits}
    return searchcore.PatternDatabase.remembered(TileGroup, size, width, homes, blank, **options)


def _dealt(size: int, width: int, blank: int, group: int) -> list[Homes]:
    """The homes in compact groups: tiles whose homes are near each other get in each other's way."""
    if (size, width) == (16, 4):
        order = list(_FIFTEEN)
    elif size <= PACKED_CELLS:
        order = list(range(size))
    else:  # down one pair of columns, and up the next
        order = sorted(range(size), key=lambda cell: (pair := cell % width // 2, -cell if pair % 2 else cell))
    order.remove(blank)
    return [tuple(order[first : first + group]) for first in range(0, len(order), group)]


class _View(NamedTuple):
    """The board flipped, and perhaps transposed, so that the blank's home is in the top left quarter."""

    cells: tuple[int, ...]
    """Where each real cell is in this view."""
    homes: Homes
    """The real home of the tile in each slot of a word."""
    groups: list[tuple[int, int, Homes, int]]


@lru_cache(maxsize=32)
def _view(size: int, width: int, blank: int, transposed: bool) -> _View:
    height = size // width
    rows, cols = range(height), range(width)
    rows = rows[::-1] if blank // width * 2 >= height else rows
    cols = cols[::-1] if blank % width * 2 >= width else cols
    cells = tuple(col * height + row if transposed else row * width + col for row in rows for col in cols)
    shape = size, height if transposed else width
    groups = _dealt(*shape, cells[blank], _GROUP)
    homes = tuple(cells.index(home) for group in groups for home in group)
    return _View(cells, homes, [(*shape, group, cells[blank]) for group in (*groups, (), ())[:3]])


@lru_cache(maxsize=32)
def _mirrored_layout(size: int, width: int, blank: int) -> tuple[Any, bytes]:
    """Each cell's steps, with what they change in each view, and the second view's shift for each slot."""
    first, second = (_view(size, width, blank, transposed) for transposed in (False, True))

    def step(move: str, cell: int, to: int) -> tuple[str, int, int, int, int]:
        changes = first.cells[cell] ^ first.cells[to], second.cells[cell] ^ second.cells[to]
        return move, to, first.cells[to] * _ONES, *changes

    steps = tuple(
        tuple(step(move, cell, to) for move, to in steps_from(cell, size, width)) for cell in range(size)
    )
    return steps, bytes(4 * second.homes.index(home) for home in first.homes)
