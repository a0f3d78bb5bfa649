"""Crosswords for scripts and for the command line."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import searchcore
from problems.crossword.fast import narrowed
from problems.crossword.formats import Structure, Words, pattern_of, picture, to_ipuz, word_list
from problems.crossword.rules import EMPTY, Fill, Pattern
from searchcore import Backend, Limits, Option, Puzzle, Result, Source

_EXAMPLE = """\
SEARCH#
_#_#_#_
_______
_#_#_#_
#______
"""


def solve(
    structure: Structure,
    words: Words = None,
    *,
    min_score: float | None = None,
    seed: int | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
) -> Pattern | None:
    """The rows of a fill in which no word appears twice, or `None`. Another `seed` gives another fill."""
    fill = problem(structure, words, min_score=min_score, seed=seed)
    if fill.obstacle:
        return None
    return searchcore.backtrack(fill, backend=backend, limits=limits).raise_if_stopped().solution  # type: ignore[no-any-return]


def problem(
    structure: Structure, words: Words = None, *, min_score: float | None = None, seed: int | None = None
) -> Fill:
    """The `Problem` of filling a grid: a `CSP` whose variables are the slots."""
    return narrowed(pattern_of(structure), word_list(words, min_score), seed, {})


def _read(
    source: Source, words: Source | None = None, min_score: float | None = None, seed: int | None = None
) -> Iterator[Fill]:
    yield problem(source, words, min_score=min_score, seed=seed)


def _score(text: str) -> float:
    if not math.isfinite(score := float(text)):
        raise ValueError(f"expected a number, found {text!r}")
    return score


def _ipuz(fill: Fill, result: Result[Any, Any]) -> bytes:
    return to_ipuz(fill.pattern, result.solution or fill.pattern)


PUZZLE = Puzzle(
    "crossword",
    _read,
    _EXAMPLE,
    summary="Fill a crossword grid from a word list",
    options=[
        Option("words", "the word list: a word a line, or WORD;score", type=Source, metavar="FILE"),
        Option("min_score", "leave out the words that score less", type=_score, metavar="SCORE"),
        Option("seed", "ask for another fill", type=int, metavar="N"),
        Option("ipuz", "write the fill as an ipuz file", metavar="OUT", write=_ipuz),
    ],
    engine="backtrack",
    unsolvable=lambda fill: fill.obstacle,
    show=lambda fill, result: "\n".join(result.solution or [f"{result.value} fills"]),
    png=lambda fill, result: picture(fill.pattern, result.solution or fill.pattern),
    draw=lambda fill, state: [row.replace(EMPTY, ".") for row in fill.solution(state)],
)
