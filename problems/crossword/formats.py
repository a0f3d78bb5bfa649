"""Word lists, and grids in files: text under the usual block conventions, ipuz, Across Lite and pictures."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import Any

from problems.crossword.rules import BLOCK, EMPTY, CrosswordError, Pattern, letters_of, numbers_of, slots_of
from searchcore import InputError, Source
from searchcore.puzzles import Tile, english_words, grid_picture

LARGEST_SIDE = 255
UNSCORED = 50
"""The score of a word that is listed without one."""

_BLOCKS = "#*@\u2588\u25a0"
_EMPTIES = "_-?\u25a1"
_PUZ_MARK = b"ACROSS&DOWN\0"
_PUZ_SIZE, _PUZ_SCRAMBLED, _PUZ_GRID = 0x2C, 0x32, 0x34
_COMMENT = re.compile(r"\s*(//.*|#+\s+(?=.*[^\W\d_]{2}).*\s*)")
_REMARK = re.compile(r"\s+(//|#\s+(?=.*[^\W\d_]{2})).*")

Lines = list[tuple[int, str]]
Structure = Source | str | os.PathLike[str] | Sequence[str]


class WordList:
    """Upper-case words, with a score each, ready for many grids.

    `words` is a file, a mapping of word to score, or any words. By default they are common English words,
    scored from 10 to 60 by how common. Spaces and punctuation in an entry are dropped.
    """

    def __init__(self, words: Words = None, min_score: float | None = None) -> None:
        if isinstance(words, WordList):
            scores = words.scores
        elif words is None:
            scores = _common_words()
        elif isinstance(words, str | os.PathLike | Source):
            source = words if isinstance(words, Source) else Source(words)
            try:
                scores = _best_scores(source.words(phrases=True))
            except InputError as error:
                raise CrosswordError(error.cause, error.line, source.name) from None
            if not scores:
                raise CrosswordError("the word list is empty", None, source.name)
        elif isinstance(words, Mapping):
            scores = _best_scores(words.items())
        else:
            scores = _best_scores((word, UNSCORED) for word in words)
        if min_score is not None:
            scores = {word: score for word, score in scores.items() if score >= min_score}
        self.scores: dict[str, float] = scores
        by_length: dict[int, list[str]] = {}
        for word in scores:
            by_length.setdefault(len(word), []).append(word)
        self._by_length = {length: tuple(sorted(group)) for length, group in by_length.items()}
        self.is_scored = len(set(scores.values())) > 1

    def of_length(self, length: int) -> tuple[str, ...]:
        """The words that have this many letters, sorted."""
        return self._by_length.get(length, ())

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __contains__(self, word: object) -> bool:
        return word in self.scores


Words = WordList | Source | str | os.PathLike[str] | Mapping[str, float] | Iterable[str] | None


def word_list(words: Words, min_score: float | None) -> WordList:
    return words if isinstance(words, WordList) and min_score is None else WordList(words, min_score)


def _best_scores(entries: Iterable[tuple[str, float | None]]) -> dict[str, float]:
    scores: dict[str, float] = {}
    for entry, given in entries:
        if not isinstance(entry, str):
            raise CrosswordError(f"a word must be text, not {entry!r:.40}")
        word, score = entry.upper(), UNSCORED if given is None else given
        if not word.isalnum():
            word = re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", word))
        if word and (word not in scores or score > scores[word]):
            scores[word] = score
    return scores


@cache
def _common_words() -> dict[str, float]:
    return {word.upper(): 10 * min(max(len(str(count)) - 3, 1), 6) for word, count in english_words().items()}


def pattern_of(structure: Structure) -> Pattern:
    """The grid in a file, in a text of several lines, or in a list of rows. Its contents tell its format."""
    if not isinstance(structure, Source | str | os.PathLike):
        structure = "\n".join(map("".join, structure)) + "\n"
    if isinstance(structure, str) and "\n" in structure:
        structure = Source.from_text(structure)
    source = structure if isinstance(structure, Source) else Source(structure)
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
    source.longest_line = 20 * LARGEST_SIDE
    lines = list(islice(source.lines((), strip=False), 20 * LARGEST_SIDE))
    _check_size(len(lines) // 10, 0)
    # Where spaces are the empty cells, the row "#  AT #" looks like a comment, but is no wider than the rest.
    plain = [text for _, text in lines if not _COMMENT.fullmatch(text) and not _REMARK.search(text)]
    spaces = " " in "".join(plain) and not set("".join(plain)) & set(_EMPTIES + ".,;\t")
    widest = max(map(len, plain)) if spaces else 0
    lines = [
        (number, text if is_row else _REMARK.sub("", text))
        for number, text in lines
        if (is_row := len(text) <= widest and text.isupper()) or not _COMMENT.fullmatch(text)
    ]
    while len(lines) > 1 and _is_title(lines[0][1]):
        del lines[0]
    rows = _split_cells(lines)
    symbols = {cell for _, cells in rows for cell in cells}
    meaning = _convention(symbols, rows[0][0] if rows else 1)
    width = max((len(cells) for _, cells in rows), default=0)
    blank = {number for number, text in source.lines((), strip=False, blank=True) if not text}
    gaps = [at for at, (line, _) in enumerate(rows) if at and line - 1 in blank]
    if gaps and all(below - above > 2 for above, below in pairwise([0, *gaps, len(rows)])):
        raise CrosswordError("a second grid seems to start here; a file holds one", rows[gaps[0]][0])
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
    rebus = data[_PUZ_GRID + 2 * len(text) :].partition(b"GRBS" + len(text).to_bytes(2, "little"))[2]
    if any(rebus[2 : 2 + len(text)]):  # after a checksum, a byte for each cell
        raise CrosswordError("this grid has a rebus; a cell may hold only one letter")
    rows = [text[start : start + width] for start in range(0, len(text), width)]
    pattern = ["".join(BLOCK if cell in ".:" else EMPTY for cell in row) for row in rows]
    if any(data[_PUZ_SCRAMBLED:_PUZ_GRID]):
        return pattern
    answers = ["".join(EMPTY if c in ".: \0" + _EMPTIES else _letter(c) for c in row) for row in rows]
    return _with_work_so_far(pattern, answers)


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
    height, width, stated = len(cells), len(cells[0]), document.get("dimensions")
    if isinstance(stated, dict) and f"{stated.get('height')} {stated.get('width')}" != f"{height} {width}":
        raise CrosswordError(f'"puzzle" has {height} rows of {width}, which "dimensions" contradicts')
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
    if (len(answers), len(answers[0])) != (height, width):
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
    clues: dict[str, list[Any]] = {"Across": [], "Down": []}
    for slot in slots:
        clues[slot.direction.title()].append([numbers[slot.i, slot.j], ""])
    document = {
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        "dimensions": {"width": len(pattern[0]), "height": len(pattern)},
        "puzzle": [
            [BLOCK if cell == BLOCK else numbers.get((i, j), 0) for j, cell in enumerate(row)]
            for i, row in enumerate(pattern)
        ],
        "solution": [[0 if cell == EMPTY else cell for cell in row] for row in fill],
        "clues": clues,
    }
    return json.dumps(document, ensure_ascii=False).encode() + b"\n"


def picture(pattern: Pattern, fill: Pattern, suffix: str = ".png") -> bytes:
    """The numbered grid, in the format that `suffix` names. Letters placed beforehand are shaded."""
    numbers = numbers_of(slots_of(pattern))

    def tile(i: int, j: int) -> Tile:
        shade = {BLOCK: "black", EMPTY: "white"}.get(pattern[i][j], "#e4ecf7")
        return Tile(fill[i][j].strip(BLOCK + EMPTY), shade, corner=str(numbers.get((i, j), "")))

    tiles = [[tile(i, j) for j in range(len(row))] for i, row in enumerate(fill)]
    return grid_picture(tiles, side=56, suffix=suffix)
