"""Crosswords on the command line."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from problems.crossword import drawing
from problems.crossword.filling import Fill, problem
from problems.crossword.formats import to_ipuz
from problems.crossword.grid import EMPTY
from searchcore import Option, Puzzle, Result, Source

_EXAMPLE = """\
SEARCH#
_#_#_#_
_______
_#_#_#_
#______
"""


def _read(
    source: Source, words: Source | None = None, min_score: float | None = None, seed: int | None = None
) -> Iterator[Fill]:
    yield problem(source, words, min_score=min_score, seed=seed)


def _score(text: str) -> float:
    if not math.isfinite(score := float(text)):
        raise ValueError(f"expected a number, found {text!r}")
    return score


def _png(fill: Fill, result: Result[Any, Any]) -> bytes:
    return drawing.picture(fill.pattern, result.solution or fill.pattern)


def _ipuz(fill: Fill, result: Result[Any, Any]) -> bytes:
    return to_ipuz(fill.pattern, result.solution or fill.pattern)


def _obstacle(fill: Fill) -> str | None:
    return fill.obstacle


def _show(fill: Fill, result: Result[Any, Any]) -> str:
    return "\n".join(result.solution) if result.solution else f"{result.value} fills"


def _draw(fill: Fill, state: Any) -> list[str]:
    return [row.replace(EMPTY, ".") for row in fill.solution(state)]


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
    engines=["backtrack"],
    unsolvable=_obstacle,
    show=_show,
    png=_png,
    draw=_draw,
)
