"""Grids in files: text under the usual block conventions, ipuz and Across Lite."""

from __future__ import annotations

import json
import re
from typing import Any

from problems.crossword.grid import (
    BLOCK,
    EMPTY,
    LARGEST_SIDE,
    CrosswordError,
    Pattern,
    Variable,
    letters_of,
    numbers_of,
    slots_of,
)
from searchcore import InputError, Source

_BLOCKS = "#*@\u2588\u25a0"
_EMPTIES = "_-?\u25a1"
_PUZ_MARK = b"ACROSS&DOWN\0"
_PUZ_SIZE, _PUZ_SCRAMBLED, _PUZ_GRID = 0x2C, 0x32, 0x34
_COMMENT = re.compile(r"\s*(//.*|#+\s+(?=.*[^\W\d_]{2}).*\s*)")
_REMARK = re.compile(r"\s+(//|#\s+(?=.*[^\W\d_]{2})).*")
_MOST_LINES = 20 * LARGEST_SIDE

Lines = list[tuple[int, str]]


def read_pattern(source: Source) -> Pattern:
    """The grid in a file, whose format is told by its contents."""
    try:
        if _PUZ_MARK in source.head(1024):
            pattern = _from_puz(source.data())
        elif next(source.lines(()), (1, ""))[1].startswith(("{", "ipuz(")):
            pattern = _from_ipuz(source.text())
        else:
            pattern = _from_text(source)
        if not slots_of(pattern):
            raise CrosswordError("the grid has no run of two or more open cells", 1)
    except InputError as error:
        raise CrosswordError(error.cause, error.line, source.name) from None
    return pattern


def _check_size(height: int, width: int, line: int | None = None) -> None:
    if max(height, width) > LARGEST_SIDE:
        raise CrosswordError(f"a grid may be at most {LARGEST_SIDE} cells high and wide", line)


def _letter(text: str, line: int | None = None) -> str:
    if len(text.upper()) != 1 or not text.isalnum():
        raise CrosswordError(f"{text[:20]!r} is not a block, an empty cell or one letter", line)
    return text.upper()


def _from_text(source: Source) -> Pattern:
    lines: Lines = []
    for number, text in source.lines((), strip=False):
        _check_size(0, len(text) // 20, number)
        if not _COMMENT.fullmatch(text):
            lines.append((number, _REMARK.sub("", text)))
        _check_size(len(lines) // 2, 0, number)
    while len(lines) > 1 and _is_title(lines[0][1]):
        del lines[0]
    rows = _split_cells(lines)
    symbols = {cell for _, cells in rows for cell in cells}
    meaning = _convention(symbols, rows[0][0] if rows else 1)
    width = max((len(cells) for _, cells in rows), default=0)
    _check_size(len(rows), width)
    return [
        "".join(meaning.get(c) or _letter(c, line) for c in cells).ljust(width, BLOCK) for line, cells in rows
    ]


def _is_title(text: str) -> bool:
    """Words in mixed case, or lower-case words with no empty cell or block among them."""
    if not re.search(r"[a-z]{2}", text):
        return False
    has_cells = any(mark in text for mark in _BLOCKS + "_.?")
    return bool(re.search(r"[A-Z][a-z]{2}", text)) or (" " in text.strip() and not has_cells)


def _split_cells(lines: Lines) -> list[tuple[int, list[str]]]:
    """Each row's cells: between separators, between spaces, or else a character each."""
    full = [(number, text) for number, text in lines if text.strip(" \t,;")]
    for separator in ";,\t":
        if any(separator in text.strip() for _, text in full):
            rows = [(number, [cell.strip(' "') for cell in text.split(separator)]) for number, text in lines]
            if not {cell for _, cells in rows for cell in cells} & set(_EMPTIES + "."):
                return [(number, cells) for number, cells in rows if len(cells) > 1]
            trimmed = [(number, text.rstrip(" \t,;").split(separator)) for number, text in full]
            return [(number, [cell.strip(' "') for cell in cells]) for number, cells in trimmed]
    bare = [(number, text.strip().strip('()[]"')) for number, text in full]
    marks = set("".join(text for _, text in bare))
    spaced = all(len(cell) == 1 for _, text in bare for cell in text.split())
    even = spaced and len({len(text.split()) for _, text in bare}) == 1
    spaces_are_empty = marks & set(_BLOCKS) and " " in marks and not marks & set(_EMPTIES + ".")
    if spaces_are_empty and (not even or any("  " in text for _, text in bare)):
        return [(number, list(text.rstrip("\t"))) for number, text in lines]
    if even:
        return [(number, text.split()) for number, text in bare]
    if marks & set(_BLOCKS):
        return [(number, text.split() if spaced else list(text)) for number, text in bare]
    width = max((len(text.rstrip()) for _, text in full), default=0)
    kept = [(number, text) for number, text in lines if text.strip() or text == " " * width]
    return [(number, list(text.rstrip())) for number, text in kept]


def _convention(symbols: set[str], line: int) -> dict[str, str]:
    """What each mark means. A dot or a space takes whichever part no other mark has."""
    meaning = dict.fromkeys(_BLOCKS, BLOCK) | dict.fromkeys(_EMPTIES, EMPTY)
    for mark in (".", " ", ""):
        if mark in symbols:
            taken = {meaning[symbol] for symbol in symbols if symbol in meaning}
            if len(taken) == 2:
                name = "'.'" if mark == "." else "a space"
                raise CrosswordError(f"{name} may be a block or an empty cell here; write # or _", line)
            meaning[mark] = BLOCK if EMPTY in taken else EMPTY
    return meaning


def _with_work_so_far(pattern: Pattern, answers: Pattern) -> Pattern:
    """A half-filled answer grid is work to go on with. A full one is a finished puzzle, to fill anew."""
    merged = [
        "".join(
            answer if cell == EMPTY and answer != BLOCK else cell for cell, answer in zip(*rows, strict=True)
        )
        for rows in zip(pattern, answers, strict=True)
    ]
    return merged if any(EMPTY in letters_of(merged, slot) for slot in slots_of(merged)) else pattern


def _from_puz(data: bytes) -> Pattern:
    data = data[max(data.index(_PUZ_MARK) - 2, 0) :]
    width, height = data[_PUZ_SIZE : _PUZ_SIZE + 2].ljust(2, b"\0")
    text = data[_PUZ_GRID : _PUZ_GRID + width * height].decode("cp1252", "replace")
    if not text or len(text) < width * height:
        raise CrosswordError("this Across Lite file is cut short")
    rows = [text[start : start + width] for start in range(0, len(text), width)]
    pattern = ["".join(BLOCK if cell in ".:" else EMPTY for cell in row) for row in rows]
    if any(data[_PUZ_SCRAMBLED:_PUZ_GRID]):
        return pattern
    return _with_work_so_far(
        pattern, ["".join(_letter(c) if c.isalnum() else EMPTY for c in r) for r in rows]
    )


def _from_ipuz(text: str) -> Pattern:
    text = re.sub(r"^(\s*)ipuz\((.*)\)\s*;?\s*$", r"\1\2", text, flags=re.DOTALL)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is nested too deeply or holds a huge number")
        raise CrosswordError(f"this is not valid ipuz: {cause}", getattr(error, "lineno", None)) from None
    if not isinstance(document, dict) or "crossword" not in str(document.get("kind", "crossword")):
        raise CrosswordError("this ipuz file is not of the crossword kind")
    block, empty = str(document.get("block", "#")), str(document.get("empty", 0))
    cells = _ipuz_rows(document, "puzzle")
    shape = len(cells), len(cells[0])
    stated = document.get("dimensions")
    if isinstance(stated, dict) and (str(stated.get("height")), str(stated.get("width"))) != tuple(
        map(str, shape)
    ):
        raise CrosswordError(f'"puzzle" has {shape[0]} rows of {shape[1]}, which "dimensions" contradicts')
    styles = document.get("styles")

    def letter(value: Any) -> str:
        value = value.get("value") if isinstance(value, dict) else value
        blank = value is None or str(value).strip() in ("", block, empty, *_EMPTIES, ".")
        return EMPTY if blank else _letter(str(value))

    def square(cell: Any) -> str:
        if not isinstance(cell, dict):
            return BLOCK if cell is None or str(cell) == block else EMPTY
        style = cell.get("style")
        style = styles.get(style) if isinstance(style, str) and isinstance(styles, dict) else style
        if isinstance(style, dict) and style.get("barred"):
            raise CrosswordError("barred grids are not supported; only blocks may end a word")
        label = cell.get("cell", empty)
        return BLOCK if label is None or str(label) == block else letter(cell)

    pattern = ["".join(map(square, row)) for row in cells]
    if not document.get("solution"):
        return pattern
    answers = _ipuz_rows(document, "solution")
    if (len(answers), len(answers[0])) != shape:
        raise CrosswordError('"solution" and "puzzle" differ in size')
    return _with_work_so_far(pattern, ["".join(map(letter, row)) for row in answers])


def _ipuz_rows(document: dict[str, Any], field: str) -> list[list[Any]]:
    rows = document.get(field)
    if not isinstance(rows, list) or not rows or not all(isinstance(row, list) for row in rows):
        raise CrosswordError(f'"{field}" must be a list of rows')
    if len(set(map(len, rows))) > 1:
        raise CrosswordError(f'the rows of "{field}" differ in length')
    _check_size(len(rows), len(rows[0]))
    return rows


def to_ipuz(pattern: Pattern, fill: Pattern) -> bytes:
    """An ipuz file with the fill as its solution, and an empty clue for each slot."""
    slots = slots_of(pattern)
    numbers = numbers_of(slots)
    document = {
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        "dimensions": {"width": len(pattern[0]), "height": len(pattern)},
        "puzzle": [
            [BLOCK if cell == BLOCK else numbers.get((i, j), 0) for j, cell in enumerate(row)]
            for i, row in enumerate(pattern)
        ],
        "solution": [[0 if cell == EMPTY else cell for cell in row] for row in fill],
        "clues": {
            direction.title(): [
                [numbers[slot.i, slot.j], ""] for slot in slots if slot.direction == direction
            ]
            for direction in (Variable.ACROSS, Variable.DOWN)
        },
    }
    return json.dumps(document, ensure_ascii=False).encode() + b"\n"
