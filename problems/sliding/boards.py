"""Boards and moves. A board is a tuple of tiles by rows, with 0 for the blank; a move slides the blank."""

from __future__ import annotations

import math
import operator
from bisect import bisect
from collections.abc import Iterable
from itertools import islice
from typing import Any

from searchcore import InputError

Board = tuple[int, ...]

MAX_TILES = 10_000

MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
OPPOSITE = {"U": "D", "D": "U", "L": "R", "R": "L"}


def _permutation(tiles: Iterable[Any], name: str) -> tuple[Board, int | None]:
    """The checked tiles, and the length of a row if they came as rows."""
    width = None
    try:
        flat = list(islice(tiles, MAX_TILES + 1))
        if flat and all(isinstance(row, Iterable) and not isinstance(row, str) for row in flat):
            rows = [list(islice(row, MAX_TILES + 1)) for row in flat]
            flat, width = [tile for row in rows for tile in row], len(rows[0])
            if any(len(row) != width for row in rows):
                raise InputError(f"the rows of the {name} differ in length")
        board = tuple(map(operator.index, flat))
    except TypeError:
        raise InputError(f"the {name} must be whole numbers, flat or in rows, not {tiles!r:.60}") from None
    if not 0 < len(board) <= MAX_TILES:
        raise InputError(f"the {name} has {f'more than {MAX_TILES:,}' if board else 'no'} tiles")
    if missing := set(range(len(board))).difference(board):
        wanted = f"each of 0 to {len(board) - 1} once, with 0 for the blank"
        raise InputError(f"the {name} must hold {wanted}, but it lacks {min(missing)}")
    return board, width


def shaped(tiles: Iterable[Any], width: int | None, name: str = "board") -> tuple[Board, int]:
    """The checked board and its width."""
    board, row_length = _permutation(tiles, name)
    if width is None:
        width = row_length or math.isqrt(len(board))
        if not row_length and width * width != len(board):
            raise InputError(f"{len(board)} tiles do not make a square {name}; give its width")
    elif not hasattr(width, "__index__") or width < 1 or len(board) % width:
        raise InputError(f"{len(board)} tiles do not make rows of width {width!r}")
    elif row_length not in (None, width):
        raise InputError(f"the rows of the {name} hold {row_length} tiles, but the width is {width}")
    return board, int(width)


def with_goal(
    tiles: Iterable[Any], goal: Iterable[Any] | None, width: int | None
) -> tuple[Board, Board, int]:
    """The checked board, goal and width. The goal is "blank-last", "blank-first" or a board."""
    board, width = shaped(tiles, width)
    if goal is None or isinstance(goal, str):
        if goal not in (None, "blank-last", "blank-first"):
            raise InputError(f'a goal is "blank-last", "blank-first" or a board, not {goal!r:.40}')
        ordered = tuple(range(len(board)))
        return board, ordered if goal == "blank-first" else (*ordered[1:], 0), width
    target, row_length = _permutation(goal, "goal")
    if len(target) != len(board) or row_length not in (None, width):
        raise InputError(f"the goal must have the board's {len(board) // width} rows of {width} tiles")
    return board, target, width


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


def make_board(tiles: Iterable[Any], *, width: int | None = None) -> Board:
    """The tiles, flat or in rows, as a tuple. They must be 0 to n - 1, in a square or rows of `width`."""
    return shaped(tiles, width)[0]


def inversions(board: Iterable[Any], *, width: int | None = None) -> int:
    """How many pairs of tiles are out of order, ignoring the blank."""
    tiles = _permutation(board, "board")[0] if width is None else shaped(board, width)[0]
    earlier: list[int] = []
    count = 0
    for tile in filter(None, tiles):
        place = bisect(earlier, tile)
        count += len(earlier) - place
        earlier.insert(place, tile)
    return count


def is_solvable(board: Iterable[Any], goal: Iterable[Any] | None = None, *, width: int | None = None) -> bool:
    """Whether moves can turn the board into the goal."""
    return reaches(*with_goal(board, goal, width))


def reaches(board: Board, goal: Board, width: int) -> bool:
    if width in (1, len(board)):  # in a single file, no tile can pass another
        return [*filter(None, board)] == [*filter(None, goal)]
    # Each move is one swap, and takes the blank one step: the two parities stay equal.
    homes = cells_of(goal)
    order, swaps = [homes[tile] for tile in board], 0
    for cell in range(len(order)):
        while (home := order[cell]) != cell:
            order[cell], order[home] = order[home], home
            swaps += 1
    return swaps % 2 == apart(board.index(0), homes[0], width) % 2


def manhattan(board: Iterable[Any], goal: Iterable[Any] | None = None, *, width: int | None = None) -> int:
    """The sum of the tiles' distances from their cells in the goal."""
    return distance(*with_goal(board, goal, width))


def distance(board: Board, goal: Board, width: int) -> int:
    homes = cells_of(goal)
    return sum(apart(cell, homes[tile], width) for cell, tile in enumerate(board) if tile)


def apply_move(board: Iterable[Any], move: str, *, width: int | None = None) -> Board:
    """The board after the blank moves `U`, `D`, `L` or `R`."""
    return apply_moves(board, [move], width=width)


def apply_moves(board: Iterable[Any], moves: Iterable[str], *, width: int | None = None) -> Board:
    """The board after each of the moves in turn."""
    start, width = shaped(board, width)
    tiles, blank = list(start), start.index(0)
    for number, move in enumerate(moves, 1):
        if not isinstance(move, str) or move.upper() not in MOVES:
            raise InputError(f"move {number} is {move!r:.40}; the moves are U, D, L and R")
        cell = dict(steps_from(blank, len(tiles), width)).get(move.upper())
        if cell is None:
            raise InputError(f"move {number}, {move}, would take the blank off the board")
        tiles[blank], tiles[cell], blank = tiles[cell], 0, cell
    return tuple(tiles)
