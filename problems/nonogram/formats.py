"""Reading a nonogram's clues, from `.non` files and from a caller."""

from __future__ import annotations

import itertools
import operator
import re
from collections.abc import Iterable, Iterator
from typing import Any

from problems.nonogram.rules import Clue
from searchcore import InputError, Source
from searchcore.puzzles import as_rows

LONGEST_SIDE = 1000

Clues = tuple[list[Clue], list[Clue]]
Line = tuple[int, list[str]]

_WORD = re.compile(r'[^\s,;:"]+')
_COLOURED = re.compile(r"\d+[a-z]")
_SIZES = {"rows": "height", "columns": "width"}


def checked(clues: Iterable[Iterable[int]], kind: str) -> list[Clue]:
    """A caller's clues for the rows or the columns, without zeros."""
    listed = as_rows(clues, f"clues for the {kind}s")
    if not 1 <= len(listed) <= LONGEST_SIDE:
        raise InputError(f"a nonogram has from 1 to {LONGEST_SIDE:,} {kind}s, not {len(listed):,}")
    return [_clue(clue, f"{kind} {number}") for number, clue in enumerate(listed, 1)]


def _clue(clue: Any, where: str, line: int | None = None) -> Clue:
    try:
        runs = tuple(filter(None, map(operator.index, clue)))
    except TypeError:
        raise InputError(f"the clue of {where} must be a list of whole numbers, not {clue!r:.60}") from None
    if min(runs, default=0) < 0:
        raise InputError(f"the clue of {where} has a negative length", line)
    if sum(runs) > LONGEST_SIDE:
        raise InputError(f"the clue of {where} fills more cells than the limit of {LONGEST_SIDE:,}", line)
    return runs


def read_clues(source: Source) -> Iterator[Clues | InputError]:
    """The clues of each puzzle in a file, where a line of `====` separates two."""
    source.longest_line = 2 * LONGEST_SIDE**2  # the goal is one line
    lines = ((number, _WORD.findall(text.lower())) for number, text in source.lines(blank=True))
    parts = itertools.groupby(lines, lambda line: line[1] == ["===="])
    puzzles = (list(part) for is_divider, part in parts if not is_divider)
    records = ((puzzle[0][0], puzzle) for puzzle in puzzles if any(words for _, words in puzzle))
    return source.parse_each(records, lambda puzzle: _puzzle(source, puzzle))


def _puzzle(source: Source, lines: list[Line]) -> Clues:
    """A key starts with a letter, and has the lines up to the next key. Unknown keys are passed over."""
    keys: dict[str, list[Line]] = {}
    section: list[Line] = []
    for number, words in lines:
        if words and words[0][0].isalpha():
            section = []
            if words[0] in (*_SIZES, *_SIZES.values()) and keys.setdefault(words[0], section) is not section:
                raise InputError(f"`{words[0]}` is here again; put a line of ==== between puzzles", number)
        section.append((number, words))
    rows, columns = (_clues(source, keys, key) for key in _SIZES)
    if sum(map(sum, rows)) != sum(map(sum, columns)):
        for key, clues in zip(_SIZES, (rows, columns), strict=True):
            # The gap before the next key was taken for an empty clue, where a clue is missing.
            if not keys[key][len(clues)][1] and not clues[-1]:
                raise _miscounted(keys, key, len(clues))
    return rows, columns


def _clues(source: Source, keys: dict[str, list[Line]], key: str) -> list[Clue]:
    """A blank line is an empty clue, unless there are enough clues without the blank lines."""
    if key not in keys:
        raise InputError(f"found no line `{key}`, above the clues of the {key}")
    (top, _), *lines = keys[key]
    written = [line for line in lines if line[1]]
    clues = {number: _read_clue(source, number, words) for number, words in written}
    if _SIZES[key] in keys:
        number, words = keys[_SIZES[key]][0]
        size = source.integer(" ".join(words[1:]), number, least=1, most=LONGEST_SIDE)
    elif written and written == lines[: len(written)]:
        size = len(written)
    else:
        raise InputError(f"add a line `{_SIZES[key]} N`, to say how many {key} there are", top)
    if len(written) != size:
        if len(lines) < size or any(words for _, words in lines[size:]):
            raise _miscounted(keys, key, size)
        written = lines[:size]
    return checked([clues.get(number, ()) for number, _ in written], key[:-1])


def _miscounted(keys: dict[str, list[Line]], key: str, size: int) -> InputError:
    (top, _), *lines = keys[key]
    cause = f"the {_SIZES[key]} is {size}, but there are clues for {sum(bool(w) for _, w in lines)} {key}"
    return InputError(f"{cause}; write 0 for an empty line", top)


def _read_clue(source: Source, line: int, words: list[str]) -> Clue:
    if any(map(_COLOURED.fullmatch, words)):
        raise InputError("this clue has colours, and only black-and-white nonograms can be solved", line)
    return _clue([source.integer(word, line) for word in words], "this line", line)
