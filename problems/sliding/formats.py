"""Checking boards from callers, and reading them from files: one on each line, or a row on each line."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from problems.sliding.rules import Board
from searchcore import InputError, Source

T = TypeVar("T")

MAX_TILES = 10_000

_BLANKS = {"_", "__", ".", "-", "*", "x", "X", ""}
_DECORATION = re.compile(r'[\[\](){}|"]|^\s*\d+[:)]\s|(?<=\d)\.0+\b')
_REMARK = re.compile(r"(?<=\s)\([^\W\d_]{2}.*")
_TITLE = re.compile(r"[^\d]*[^\W\d_]{3}|\d+.?[^\W\d_]{3}|[-+=| ]{3,}$")
_COLUMNS = {"board": ("tiles", "puzzle", "state", "start"), "goal": ("target", "goal state"), "width": ()}
_OPTIONAL = ("goal", "width")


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
    target, row_length = permutation(goal, "goal")
    if len(target) != len(board) or row_length not in (None, width):
        raise InputError(f"the goal must have the board's {len(board) // width} rows of {width} tiles")
    return board, target, width


def shaped(tiles: Iterable[Any], width: int | None, name: str = "board") -> tuple[Board, int]:
    """The checked board and its width."""
    board, row_length = permutation(tiles, name)
    if width is None:
        width = row_length or math.isqrt(len(board))
        if not row_length and width * width != len(board):
            raise InputError(f"{len(board)} tiles do not make a square {name}; give its width")
    elif not hasattr(width, "__index__") or width < 1 or len(board) % width:
        raise InputError(f"{len(board)} tiles do not make rows of width {width!r}")
    elif row_length not in (None, width):
        raise InputError(f"the rows of the {name} hold {row_length} tiles, but the width is {width}")
    return board, int(width)


def permutation(tiles: Iterable[Any], name: str) -> tuple[Board, int | None]:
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


Make = Callable[[list[int], int | None, Any], T]
"""What to make of a board's tiles, its width, and its goal if the file gives one."""


class _Row(NamedTuple):
    """A line's numbers. A blank line or a title has none."""

    line: int
    tiles: list[int]


def read_boards(source: Source, width: int | None, make: Make[T]) -> Iterator[T | InputError]:
    """What `make` gives for each board. A title such as "Puzzle 1" is not taken for a table's header."""

    def from_cells(cells: tuple[str, ...]) -> T:
        board, goal, stated = cells
        if not (tiles := tiles_in(board)):
            raise InputError(f"expected tile numbers, found {board!r:.60}")
        return make(tiles, source.integer(stated) if stated and not width else width, goal and goal_in(goal))

    source.longest_line = 20 * MAX_TILES
    first = next(source.table(_COLUMNS, _OPTIONAL), None) if source.has_table(_COLUMNS, _OPTIONAL) else None
    if isinstance(first, tuple) and _is_permutation(tiles_in(first[1][0]) or []):
        return source.parse_each(source.table(_COLUMNS, _OPTIONAL), from_cells)
    rows = (_row(*line) for line in source.lines(blank=True))
    top = list(islice(rows, 250))
    sample = [row.tiles for row in top if isinstance(row, _Row) and len(row.tiles) > 1]
    if not sample and not any(isinstance(row, InputError) for row in top):
        raise source.error("found no board")
    if _are_boards(sample, width):
        boards = (row for row in chain(top, rows) if isinstance(row, InputError) or row.tiles)
        return source.parse_each(boards, lambda tiles: make(_unnumbered(tiles, width), width, None))
    return source.parse_each(_blocks(chain(top, rows)), lambda block: make(*_joined(block, width), None))


def goal_in(text: str) -> str | list[int]:
    if text in ("blank-last", "blank-first"):
        return text
    if not (tiles := tiles_in(text)):
        raise InputError("expected blank-last, blank-first or the tiles by rows")
    return tiles


def tiles_in(text: str) -> list[int] | None:
    """The numbers in a line, or `None` if it holds anything else."""
    text = _DECORATION.sub(" ", _REMARK.sub("", text)).strip().rstrip(" \t,;")
    cells = re.split(r"\s*[,;]\s*|\s+", text) if text else []
    if len(cells) == 1 and 3 <= len(text) <= 10 and re.fullmatch(r"[\d_.xX]+", text):
        cells = list(text)  # 867254301
    if not all(cell in _BLANKS or (cell.isdecimal() and len(cell) < 10) for cell in cells):
        return None
    return [0 if cell in _BLANKS else int(cell) for cell in cells]


def _row(line: int, text: str) -> _Row | InputError:
    if (tiles := tiles_in(text)) is not None:
        return _Row(line, tiles)
    if _TITLE.match(text) and len(re.findall(r"\b\d+\b", text)) < 4 and not re.search(r"\d{9}", text):
        return _Row(line, [])
    return InputError(f"expected tile numbers, found {text!r:.60}", line)


def _is_permutation(tiles: list[int]) -> bool:
    return len(tiles) > 1 and sorted(tiles) == list(range(len(tiles)))


def _are_boards(lines: list[list[int]], width: int | None) -> bool:
    """Whether each line is a whole board, rather than a row of one."""
    tiles: list[int] = []
    for count, line in enumerate(lines, 1):
        tiles += line
        if count > 1 and _is_permutation(tiles):
            return False
    if width is not None and all(len(line) == width for line in lines):
        return len(lines) == 1
    return len(lines) == 1 or any(_is_permutation(_unnumbered(line, width)) for line in lines)


def _unnumbered(tiles: list[int], width: int | None) -> list[int]:
    """The tiles without the instance's number, which Korf's file has first."""
    count = len(tiles) - 1
    fits = count % width == 0 if width else math.isqrt(count) ** 2 == count
    # Ten tiles are a board of their own, unless the first is the one that a 3 x 3 board lacks.
    whole = _is_permutation(tiles) and tiles[0] != count
    return tiles[1:] if count >= 4 and fits and width != 1 and not whole else tiles


def _blocks(rows: Iterable[_Row | InputError]) -> Iterator[tuple[int, list[_Row | InputError]]]:
    """A board ends where a tile comes again, after a gap or once it is whole."""
    block: list[_Row | InputError] = []
    seen: list[int] = []
    gap = False
    for row in rows:
        if isinstance(row, _Row) and len(row.tiles) < 2:  # a lone number gives the size, or counts boards
            gap = True
            continue
        tiles = row.tiles if isinstance(row, _Row) else []
        whole = len(block) > 1 and _is_permutation(seen)
        fresh = bool(tiles) and set(tiles).isdisjoint(seen) and len(seen) % len(tiles) == 0
        if block and (gap or whole) and not fresh:
            yield block[0].line or 1, block
            block, seen = [], []
        block.append(row)
        seen += tiles
        gap = False
        if len(seen) > MAX_TILES or len(block) > MAX_TILES:
            raise InputError(f"the board has more than {MAX_TILES:,} tiles", row.line)
    if block:
        yield block[0].line or 1, block


def _joined(block: list[_Row | InputError], width: int | None) -> tuple[list[int], int | None]:
    tiles: list[int] = []
    for row in block:
        if isinstance(row, InputError):
            raise row
        width = width or len(row.tiles)
        if len(row.tiles) != width:
            raise InputError(f"this row has {len(row.tiles)} tiles, but the width is {width}", row.line)
        tiles += row.tiles
    return tiles, width
