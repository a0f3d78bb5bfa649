"""Reading boards: one on each line, or a row on each line."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from problems.sliding.boards import MAX_TILES, Board, shaped
from searchcore import InputError, Source

_BLANKS = {"_", "__", ".", "-", "*", "x", "X", ""}
_DECORATION = re.compile(r'[\[\](){}|"]|^\s*\d+[:)]\s|(?<=\d)\.0+\b')
_REMARK = re.compile(r"(?<=\s)\([^\W\d_]{2}.*")
_TITLE = re.compile(r"[^\d]*[^\W\d_]{3}|\d+.?[^\W\d_]{3}|[-+=| ]{3,}$")
_COLUMNS = {"board": ("tiles", "puzzle", "state", "start")}


class Found(NamedTuple):
    line: int
    board: Board
    width: int


class _Row(NamedTuple):
    """A line's numbers. A blank line or a title has none."""

    line: int
    tiles: list[int]


def tiles_in(text: str) -> list[int] | None:
    """The numbers in a line, or `None` if it holds anything else."""
    text = _DECORATION.sub(" ", _REMARK.sub("", text)).strip().rstrip(" \t,;")
    cells = re.split(r"\s*[,;]\s*|\s+", text) if text else []
    if len(cells) == 1 and 3 <= len(text) <= 10 and re.fullmatch(r"[\d_.xX]+", text):
        cells = list(text)  # 867254301
    if not all(cell in _BLANKS or (cell.isdecimal() and len(cell) < 10) for cell in cells):
        return None
    return [0 if cell in _BLANKS else int(cell) for cell in cells]


def read_boards(source: Source, width: int | None) -> Iterator[Found | InputError]:
    rows = _rows(source)
    top = list(islice(rows, 250))
    sample = [row.tiles for row in top if isinstance(row, _Row) and len(row.tiles) > 1]
    if not sample and not any(isinstance(row, InputError) for row in top):
        raise source.error("found no board")
    layout = _one_a_line if _are_boards(sample, width) else _in_rows
    for item in layout(chain(top, rows), width):
        yield source.error(item.cause, item.line) if isinstance(item, InputError) else item


def _rows(source: Source) -> Iterator[_Row | InputError]:
    for item in _lines(source):
        if isinstance(item, InputError):
            yield item
        elif (tiles := tiles_in(item[1])) is not None:
            yield _Row(item[0], tiles)
        elif _TITLE.match(item[1]) and len(re.findall(r"\b\d+\b", item[1])) < 4:
            yield _Row(item[0], [])
        else:
            yield InputError(f"expected tile numbers, found {item[1]!r:.60}", item[0])


def _lines(source: Source) -> Iterable[tuple[int, str] | InputError]:
    """The lines, or the cells of a table's board column. A title such as "Puzzle 1" is no header."""
    first = next(source.table(_COLUMNS), None) if source.has_table(_COLUMNS) else None
    if isinstance(first, tuple) and _is_permutation(tiles_in(first[1][0]) or []):
        return (row if isinstance(row, InputError) else (row[0], row[1][0]) for row in source.table(_COLUMNS))
    return source.lines(blank=True)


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


def _board(tiles: list[int], width: int | None, line: int) -> Found | InputError:
    try:
        return Found(line, *shaped(tiles, width))
    except InputError as error:
        return InputError(error.cause.replace("give its width", "give --width"), line)


def _one_a_line(rows: Iterable[_Row | InputError], width: int | None) -> Iterator[Found | InputError]:
    for row in rows:
        if isinstance(row, InputError):
            yield row
        elif row.tiles:
            yield _board(_unnumbered(row.tiles, width), width, row.line)


def _in_rows(rows: Iterable[_Row | InputError], width: int | None) -> Iterator[Found | InputError]:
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
            yield _joined(block, width)
            block, seen = [], []
        block.append(row)
        seen += tiles
        gap = False
        if len(seen) > MAX_TILES or len(block) > MAX_TILES:
            raise InputError(f"the board has more than {MAX_TILES:,} tiles", row.line)
    if block:
        yield _joined(block, width)


def _joined(block: list[_Row | InputError], width: int | None) -> Found | InputError:
    tiles: list[int] = []
    for row in block:
        if isinstance(row, InputError):
            return row
        width = width or len(row.tiles)
        if len(row.tiles) != width:
            return InputError(f"this row has {len(row.tiles)} tiles, but the width is {width}", row.line)
        tiles += row.tiles
    return _board(tiles, width, block[0].line or 1)
