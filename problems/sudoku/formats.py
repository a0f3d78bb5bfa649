"""Sudoku files: a puzzle a line, alone or among other fields, or a row a line, with or without decoration."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice, pairwise
from typing import Any, NamedTuple

from problems.sudoku.rules import BOXES, SIZES, Grid, SudokuError, grid_of, units
from searchcore import InputError, Source

GridLike = Sequence[Sequence[int]] | Any
Found = bytes | InputError
"""The digits of a grid or of a run of 9x9 grids, or what is wrong with one."""

_BLANKS = frozenset(("0", ".", "_", "*", "-", "?", "", "-1", "\u00b7"))
_DECORATION = re.compile(r"""[\s,;|!+:"'\[\](){}\u2500-\u257f]+""")
_RULE = re.compile(r"[\s,;|!+:=*'.\u2500-\u257f-]*(?:--|==|[\u2500-\u257f])[\s,;|!+:=*'\u2500-\u257f-]*\.?")
_REMARK = re.compile(r"(?:^|[\s,;\"])(?:#|//)")
_WORD = re.compile(r"[^\W\d_xX]{3}")
_WHOLE_FLOAT = re.compile(r"(?<![^\s,;\"])(-?\d\d?)\.0(?![^\s,;\"])")
_SECTION = re.compile(r"\[([A-Za-z ]+)\]")
_LABEL = re.compile(r"(grid|puzzle|sudoku|level|no)\W*\d+", re.IGNORECASE)
_NOTHING = re.compile(r"\b(?:None|null)\b(?=\s*[,\]])|(?<=,)\s*(?:None|null)$")
_BAR = re.compile("[|!\u2502\u2503\u2551]")
_LONG_FIELD = 30
_WRONG = 255
_PLAIN = bytes(int(c) if c in "0123456789" else 0 if c == "." else _WRONG for c in map(chr, range(256)))


class _Row(NamedTuple):
    line: int
    cells: list[str]


_Records = Iterator[tuple[int, list[_Row]] | InputError]
"""The first line and the rows of each grid. A puzzle on one line is a single row."""


def parse_grid(text: str) -> Grid:
    """The one grid in a text: a line of 81 characters, or nine rows. `0` or `.` is an empty cell."""
    if not isinstance(text, str):
        raise SudokuError(f"expected text, got {text!r:.60}")
    try:
        found = list(islice(read_grids(Source.from_text(text)), 2))
    except InputError as error:
        found = [error]
    for item in found:
        if isinstance(item, InputError):
            raise SudokuError(item.cause, item.line)
    if len(found) > 1 or not isinstance(found[0], bytes):
        raise SudokuError("the text holds more than one grid")
    return grid_of(found[0])


def format_grid(grid: Grid) -> str:
    """A row a line, with rules between the boxes. `parse_grid` reads it back."""
    size = len(grid)
    (height, width), pad = BOXES[size], len(str(size))
    lines = []
    for number, row in enumerate(grid):
        cells = [str(digit or ".").rjust(pad) for digit in row]
        boxes = [" ".join(cells[left : left + width]) for left in range(0, size, width)]
        if number and number % height == 0:
            lines.append("-+-".join("-" * len(box) for box in boxes))
        lines.append(" | ".join(boxes))
    return "\n".join(lines)


def digits_of(grid: GridLike) -> bytes:
    """A grid's digits, once it is known to be a grid. `None` is an empty cell too."""
    rows: Any = grid.tolist() if hasattr(grid, "tolist") else grid
    if isinstance(rows, str):
        raise SudokuError("expected a list of rows, not text; read text with parse_grid")
    try:
        size, widths = len(rows), list(map(len, rows))
    except TypeError:
        raise SudokuError(f"expected a list of rows, got {grid!r:.60}") from None
    units(size)
    for number, (row, width) in enumerate(zip(rows, widths, strict=True), 1):
        if width != size:
            raise SudokuError(f"row {number} has {width} cells, not {size}")
        for digit in row:
            if digit is not None and digit not in range(size + 1):
                raise SudokuError(f"row {number} holds {digit!r:.20}; a cell is a number from 0 to {size}")
    return bytes(int(digit or 0) for row in rows for digit in row)


def read_grids(source: Source, size: int | None = None) -> Iterator[Found]:
    """Each grid in a file. `size` settles whether lines of 16 cells are 4x4 puzzles or rows."""
    source.longest_line = 100_000
    reader, parse = _Reader(next(source.blocks(), (1, []))[1][:100], size), partial(_digits, wanted=size)
    for first, lines in source.blocks():
        if len(lines) > 1 and reader.at_rest() and (digits := _plain_puzzles(lines)):
            yield digits
        else:
            yield from source.parse_each(chain.from_iterable(map(reader.take, count(first), lines)), parse)
    yield from source.parse_each(reader.finish(), parse)


def _plain_puzzles(lines: list[str]) -> bytes | None:
    """The digits of lines that each are, or start with, a 9x9 puzzle; `None` if any needs a closer look."""
    if set(map(len, lines)) != {81}:
        if {line[81:82] for line in lines} - {",", ";", ":", "\t", " ", ""}:
            return None
        lines = [line[:81] for line in lines]
        if not all("0" in line or "." in line for line in lines):
            return None
    digits = "".join(lines).encode("ascii", "replace").translate(_PLAIN)
    return digits if len(digits) == 81 * len(lines) and _WRONG not in digits else None


def _ruler(lines: list[str], size: int | None) -> Callable[[str], str] | None:
    """For a drawing whose bars line up and whose empty cells are spaces: what puts 0 in those of a row."""
    rows = [text for line in lines if _BAR.search(text := _REMARK.split(line)[0]) and re.search(r"\d", text)]
    if len({tuple(_bars(row)) for row in rows}) != 1 or re.search(r"[^1-9\s]", _BAR.sub("", "".join(rows))):
        return None
    bars = _bars(rows[0])
    width = bars[1] - bars[0] if bars[1:] else bars[0] + 1
    edges = [bars[0] - width] * any(row[: bars[0]].strip() for row in rows) + bars
    edges += [bars[-1] + width] * any(row[bars[-1] + 1 :].strip() for row in rows)
    boxes = len(edges) - 1
    side = size or {2: 6 if re.search("[56]", "".join(rows)) else 4, 3: 9}.get(boxes, boxes)

    def filled(text: str) -> str:
        if _bars(text) != bars or not re.fullmatch(r"[1-9\s]*", _BAR.sub("", text)):
            return text
        cells, each = ["0"] * side, side // boxes
        for box, (left, right) in enumerate(pairwise(edges)):
            for at in range(max(left + 1, 0), min(right, len(text))):
                if text[at].isdecimal():
                    cells[box * each + (2 * (at - left) - 1) * each // (2 * (right - left - 1))] = text[at]
        return "".join(cells) if side - cells.count("0") == sum(map(str.isdecimal, text)) else text

    return filled if side in (4, 6, 9) and boxes and side % boxes == 0 else None


def _bars(text: str) -> list[int]:
    return [bar.start() for bar in _BAR.finditer(text)]


class _Reader:
    """Takes a file a line at a time, and gathers rows into grids."""

    def __init__(self, top: list[str], size: int | None) -> None:
        self.size, self.ruler = size, _ruler(top, size)
        self.bands: list[_Row] = []
        """The rows of the current grid from before the last blank line."""
        self.rows: list[_Row] = []
        self.title: tuple[int, str] | None = None
        """A line that is no grid, and will be an error unless it turns out to head one."""
        self.started = self.skipping = False
        mixed = [cells for cells in map(_cells, top) if len(cells) in BOXES and "".join(cells).strip("-")]
        self.blanks_used = {cell for cells in mixed for cell in cells} & {"", "-"}

    def at_rest(self) -> bool:
        return self.started and not (self.rows or self.bands or self.title or self.skipping)

    def take(self, line: int, text: str) -> _Records:
        if remark := _REMARK.search(text):
            text = text[: remark.start()]
            if not text.strip():
                return
        text = _NOTHING.sub("0", self.ruler(text) if self.ruler else text)
        bare = text.strip()
        if section := _SECTION.fullmatch(bare):
            yield from self.end_grid()
            self.skipping = section[1].lower() != "puzzle"
        elif self.skipping:
            return
        elif (cells := _whole_puzzle(bare)) is not None:
            yield from self.end_grid()
            yield from self.stray_title()
            self.started = True
            yield line, [_Row(line, cells)]
        elif (cells := _cells(text)) and not "".join(cells).strip("-") and set(cells) <= self.blanks_used:
            if len(cells) in BOXES:
                yield from self.add_row(_Row(line, cells))
        elif not _DECORATION.sub("", bare):
            self.bands, self.rows = self.bands + self.rows, []  # a blank line may part bands, or whole grids
            if len(self.bands) >= (_width(self.bands) or max(BOXES)):
                yield from self.end_grid()
        elif _RULE.fullmatch(bare) and (".." not in bare or "-" not in self.blanks_used):
            return
        elif self.is_title(bare, cells):
            yield from self.end_grid()
            if self.started and self.title and not self.title[1].isdecimal():
                yield from self.stray_title()
            if bare.isdecimal() or (self.started and not _LABEL.match(bare)):
                self.title = line, bare
        else:
            yield from self.add_row(_Row(line, cells))

    def is_title(self, text: str, cells: list[str]) -> bool:
        fields = _DECORATION.split(text)
        if len(cells) in BOXES or (
            len(fields) > 8 and sum(len(f) == 1 and f in "0123456789." for f in fields) == len(fields) - 1
        ):
            return False
        if text.isdecimal():
            return len(text) < 6 and not self.rows
        return bool(_WORD.search(text) or _LABEL.match(text)) and len(cells) < 3

    def stray_title(self) -> _Records:
        if title := self.title:
            self.title = None
            yield SudokuError(f"expected a Sudoku, found {title[1][:40]!r}", title[0])

    def add_row(self, row: _Row) -> _Records:
        self.title, self.started = None, True
        self.rows.append(row)
        if len(self.rows) in (_width(self.rows), max(BOXES)):
            rows, self.rows = self.rows, []
            yield from self.end_grid()
            yield from _grids(rows, self.size)

    def end_grid(self) -> _Records:
        rows, self.bands, self.rows = self.bands + self.rows, [], []
        return _grids(rows, self.size) if rows else iter(())

    def finish(self) -> _Records:
        yield from self.end_grid()
        if not self.started and not self.title:
            yield SudokuError("found no Sudoku: expected a line of 81 cells, or nine rows of nine", 1)
        yield from self.stray_title()


def _width(rows: list[_Row]) -> int | None:
    """The size that most of these rows have."""
    widths = [len(row.cells) for row in rows if len(row.cells) in BOXES]
    return max(widths, key=widths.count, default=None)


def _grids(rows: list[_Row], size: int | None) -> _Records:
    """A run of rows is one grid, unless each is a 4x4 puzzle."""
    first, width = rows[0].line, _width(rows)
    symbols = {cell for row in rows for cell in row.cells} - _BLANKS
    small = width == 16 and size != 16 and symbols <= set("1234")
    if (width == 16 and size == 4) or (small and len(rows) < 16):
        yield from ((row.line, [row]) for row in rows)
    elif small and len(rows) == 16 and symbols and size is None:
        yield SudokuError("these lines may be one 16x16 grid or sixteen 4x4 ones: give --size", first)
    elif odd := next((row for row in rows if len(row.cells) != width), None):
        wanted = width or f"{SIZES} in a row, or 81 in a puzzle"
        yield SudokuError(f"found {len(odd.cells)} cells on this line, not {wanted}", odd.line)
    elif len(rows) != width:
        yield SudokuError(f"the grid that starts here has {len(rows)} rows of {width} cells", first)
    else:
        yield first, rows


def _digits(rows: list[_Row], wanted: int | None) -> bytes:
    cells = [cell.upper() for row in rows for cell in row.cells]
    size = next((size for size in BOXES if size * size == len(cells)), None)
    if size is None:
        hint = "; were leading zeros lost?" if len(cells) < 81 and "".join(cells).isdecimal() else ""
        raise SudokuError(f"a puzzle on one line has 81 cells, not {len(cells)}{hint}")
    if wanted not in (None, size):
        raise SudokuError(f"this grid is {size}x{size}, not {wanted}x{wanted}")
    digits = dict.fromkeys((*_BLANKS, "X", "00"), 0)
    digits |= {spelling: n for n in range(1, size + 1) for spelling in (str(n), f"{n:02}")}
    if size > 9:
        if "0" in cells and "." in cells:
            raise SudokuError("both 0 and . appear; number the symbols from 1, and keep 0 for empty")
        first = 10 if set(cells) & set("123456789") else 1
        digits |= {chr(ord("A") + n - first): n for n in range(first, size + 1)}
    for line, cell in ((row.line, cell) for row in rows for cell in row.cells if cell.upper() not in digits):
        raise SudokuError(f"{cell[:20]!r} is not a digit of a {size}x{size} grid, or a blank", line)
    return bytes(map(digits.__getitem__, cells))


def _whole_puzzle(text: str) -> list[str] | None:
    """The cells of a line that holds a whole puzzle, or tries to. Of two fields, the puzzle has blanks."""
    fields = [field for field in _DECORATION.split(text) if field]
    long = [field for field in fields if len(field) >= _LONG_FIELD and not _RULE.fullmatch(field)]
    long = [
        f for f in long if len(f) in (256, 625) or 2 * sum(c.isdigit() or c in _BLANKS for c in f) > len(f)
    ]
    if long:
        with_blanks = [field for field in long if not _BLANKS.isdisjoint(field)] or long
        return list(min(with_blanks, key=lambda field: len(field) != 81))
    cells = _cells(text)
    return cells if len(cells) > _LONG_FIELD and not _RULE.fullmatch(text) and any(cells) else None


def _cells(text: str) -> list[str]:
    """The cells on a line, up to any remark in words."""
    floats = len(_WHOLE_FLOAT.findall(text)) == text.count(".")
    if floats and any(text.count(separator) + 1 in (*BOXES, 81) for separator in ",;\t "):
        text = _WHOLE_FLOAT.sub(r"\1", text)  # `7.0` is one number here, and not three cells
    for separator in "\t;,":
        cells = [cell.strip(' "') for cell in text.split(separator)]
        while len(cells) not in (*BOXES, 81, 1) and not cells[-1]:
            cells.pop()
        spreadsheet = len(cells) in (*BOXES, 81) and "" in cells and all(len(cell) < 3 for cell in cells)
        if spreadsheet and (separator != "\t" or sum(map(bool, cells)) != 9 or len(cells) == 9):
            return cells
        if len(cells) > 8 and len(cells) in BOXES and sum(0 < len(c) < 3 for c in cells) == len(cells) - 1:
            return cells  # one cell is spoiled, and the error will name it
    fields = [field for field in _DECORATION.split(text) if field]
    joined = "".join(fields)
    if len(joined) in (16, 25) and set(map(len, fields)) <= {len(joined), BOXES[len(joined)][1]}:
        lettered = joined.isupper() or joined.islower()
        if lettered and (not joined.isalpha() or len(set(joined)) == len(joined)):
            return list(joined)
    words = next((index for index, field in enumerate(fields) if _WORD.search(field)), len(fields))
    if words == 0 and fields and sum(c.isdigit() or c == "." for c in fields[0]) * 2 > len(fields[0]):
        words = 1
    fields = fields[:words]
    numbers = len(fields) > 6 or "-1" in fields
    if numbers and all(len(field) < 3 for field in fields):
        return fields
    return list("".join(fields))
