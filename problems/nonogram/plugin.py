"""Nonograms for scripts and for the command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import searchcore
from problems.nonogram.formats import checked, read_clues
from problems.nonogram.rules import Clue, Nonogram, contradiction
from searchcore import Backend, InputError, Limits, Option, Puzzle, Result, Source, Status
from searchcore.puzzles import Tile, grid_picture

Clues = Iterable[Iterable[int]]

_EXAMPLE = """\
title "Sailing boat"
width 7
height 7

rows
1
2
3
4
1
7
5

columns
1
2
7
3,2
2,2
1,2
1
"""


def solve(
    rows: Clues, columns: Clues, *, backend: Backend = "auto", limits: Limits | None = None
) -> list[str] | None:
    """A picture with these clues, as rows of `#` and `.`, or `None` if there is none.

    >>> solve([[1, 1], [3]], [[2], [1], [2]])
    ['#.#', '###']
    """
    result = _search(checked(rows, "row"), checked(columns, "column"), None, backend, limits)
    picture: list[str] | None = result.raise_if_stopped().solution
    return picture


def is_unique(
    rows: Clues, columns: Clues, *, backend: Backend = "auto", limits: Limits | None = None
) -> bool:
    """Whether exactly one picture has these clues."""
    result = _search(checked(rows, "row"), checked(columns, "column"), 2, backend, limits)
    return bool(result.raise_if_stopped().value == 1)


def problem(rows: Clues, columns: Clues) -> Nonogram:
    """The clues as a `CSP` over `(row, col)` variables, which are 1 where a cell is filled."""
    return Nonogram(checked(rows, "row"), checked(columns, "column"))


def _search(
    rows: Sequence[Clue], columns: Sequence[Clue], count: int | None, backend: Backend, limits: Limits | None
) -> Result[Any, Any]:
    from problems.nonogram.fast import remainder

    if reason := contradiction(rows, columns):
        return Result(Status.UNSOLVABLE, reason=reason)
    if count:
        return searchcore.count_solutions(remainder(rows, columns), count, backend=backend, limits=limits)
    return searchcore.backtrack(remainder(rows, columns), backend=backend, limits=limits)


def _solve(problem: Nonogram, backend: Backend, limits: Limits | None, count: int | None) -> Result[Any, Any]:
    return _search(problem.rows, problem.columns, count, backend, limits)


def _read(source: Source) -> Iterator[Nonogram | InputError]:
    return (clues if isinstance(clues, InputError) else Nonogram(*clues) for clues in read_clues(source))


def _limit(text: str) -> int:
    return Source.from_text("").integer(text, least=1)


def _engine(problem: Nonogram, count: int | None = None) -> Any:
    return ("count_solutions", {"at_most": count}) if count else "backtrack"


def _show(problem: Nonogram, result: Result[Any, Any]) -> str:
    if result.solution is not None:
        return "\n".join(result.solution)
    if result.value > 1:
        return f"the picture is not unique: there are {'' if result.optimal else 'at least '}{result.value}"
    return "the picture is unique" if result.optimal else f"at least {result.value} picture"


def _png(problem: Nonogram, result: Result[Any, Any]) -> bytes:
    """A count comes with no picture, and is drawn as an empty grid."""
    picture = result.solution or problem.solution(problem.initial())
    tiles = [[Tile(fill="#222" if cell == "#" else "white") for cell in row] for row in picture]
    return grid_picture(tiles, side=max(5, min(24, 1200 // max(len(tiles), len(tiles[0])))))


def _draw(problem: Nonogram, state: Any) -> list[list[str]]:
    return [[cell.strip("?") for cell in row] for row in problem.solution(state)]


PUZZLE = Puzzle(
    "nonogram",
    _read,
    _EXAMPLE,
    summary="the picture that has the given runs in its rows and columns",
    options=[
        Option("count", "count the pictures, up to LIMIT: 1 is unique", type=_limit, metavar="LIMIT", bare=2)
    ],
    engine=_engine,
    unsolvable=lambda problem: contradiction(problem.rows, problem.columns),
    solve=_solve,
    show=_show,
    png=_png,
    draw=_draw,
)
