"""Word ladders on the command line."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from problems.word_ladder.ladder import Ladder, problem, rungs
from problems.word_ladder.lexicon import COMMENTS, Lexicon, read_words
from searchcore import Backend, InputError, Limits, Option, Puzzle, Result, Source, Status, bidirectional_bfs

_ARROWS = {"->", "=>", "\N{RIGHTWARDS ARROW}"}
_COLUMNS = {"start": (), "end": ("goal", "target")}
"""These names differ in length, so a header is never a ladder that someone wants."""


def _pairs(source: Source) -> Iterator[tuple[int, tuple[str, ...]] | InputError]:
    if source.has_table(_COLUMNS):
        yield from source.table(_COLUMNS)
        return
    for count, (line, cells) in enumerate(source.rows(COMMENTS)):
        words = tuple(cell for cell in cells if cell not in _ARROWS)
        is_title = count == 0 and len(words) > 2 and len(set(map(len, words))) > 1
        if not is_title:
            yield line, words


def _read(
    source: Source, start: str | None, end: str | None, words: Source | None
) -> Iterator[Ladder | InputError]:
    if (start is None) != (end is None):
        raise InputError("give both --start and --end")
    if start is not None and not source.is_example:
        if words is not None:
            raise InputError("with --start and --end, name only one file: the word list")
        words = source
    lexicon = None if words is None else Lexicon(read_words(words))
    if start is not None and end is not None:
        yield problem(start, end, lexicon)
        return
    for row in _pairs(source):
        if isinstance(row, InputError):
            yield row
        elif len(row[1]) != 2 or not all(cell.strip() for cell in row[1]):
            yield source.error("expected two words: a start and an end", row[0])
        else:
            yield problem(row[1][0], row[1][1], lexicon)


def _solve(ladder: Ladder, backend: Backend, limits: Limits | None) -> Result[int, str]:
    result = bidirectional_bfs(ladder, backend=backend, limits=limits)
    if result.status is not Status.UNSOLVABLE:
        return result
    ends = f"{ladder.solution(ladder.start)!r} to {ladder.solution(ladder.end)!r}"
    return attrs.evolve(result, reason=f"no ladder connects {ends}")


def _answer(ladder: Ladder, result: Result[int, str]) -> tuple[int, list[str] | None]:
    return result.value, rungs(ladder, result)


def _show(ladder: Ladder, result: Result[int, str]) -> str:
    return " -> ".join(rungs(ladder, result) or ())


PUZZLE = Puzzle(
    "word_ladder",
    _read,
    "cold warm\n",
    summary="from one word to another, one letter at a time",
    options=[
        Option("start", "the first word; it need not be in the dictionary", metavar="WORD"),
        Option("end", "the last word", metavar="WORD"),
        Option("words", "a word list, in place of the English one", type=Source, metavar="FILE"),
    ],
    engine="bidirectional_bfs",
    unsolvable=lambda ladder: ladder.obstacle,
    solve=_solve,
    answer=_answer,
    show=_show,
    draw=lambda ladder, state: [ladder.solution(state)],
)
