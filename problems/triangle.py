"""The path down a triangle of numbers with the largest sum."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from searchcore import Backend, InputError, Limits, Problem, Puzzle, Result, Source, dp
from searchcore.puzzles import Exact, as_rows, listing

__all__ = ["PUZZLE", "problem", "solve"]

_TALLEST = 4472  # ten million numbers

Cell = tuple[int, int]


@attrs.frozen
class Triangle(Problem[Cell, int]):
    """Step down to one of the two cells below, from just above the top. An action is the column entered."""

    rows: tuple[tuple[Any, ...], ...]

    def initial(self) -> Cell:
        return -1, 0

    def is_goal(self, state: Cell) -> bool:
        return state[0] == len(self.rows) - 1

    def successors(self, state: Cell) -> Iterator[tuple[int, Cell, Any]]:
        row, column = state
        below = self.rows[row + 1]
        yield column, (row + 1, column), below[column]
        if row >= 0:
            yield column + 1, (row + 1, column + 1), below[column + 1]

    def stage(self, state: Cell) -> int:
        return state[0]

    def path_solution(self, actions: tuple[int, ...]) -> list[int]:
        return list(actions)


def solve(
    rows: Iterable[Iterable[Any]], *, backend: Backend = "auto", limits: Limits | None = None
) -> tuple[Any, list[int]]:
    """The largest sum from the top to the bottom, and the column that it takes in each row.

    >>> solve([[3], [7, 4], [2, 4, 6], [8, 5, 9, 3]])
    (23, [0, 0, 1, 2])
    """
    result = dp(problem(rows), "max", backend=backend, limits=limits).raise_if_stopped()
    return result.value, result.solution


def problem(rows: Iterable[Iterable[Any]]) -> Triangle:
    """The triangle as a problem to maximise. A result's `solution` is the columns."""
    listed = as_rows(rows, "rows")
    _check_row(len(listed), len(listed))
    cells: list[Any] = []
    for number, row in enumerate(listed, 1):
        row = as_rows(row, f"numbers as row {number}")
        _check_row(number, len(row))
        cells += Exact(row, f"each cell of row {number}").numbers
    return _triangle(Exact(cells).numbers, len(listed))


def _triangle(cells: list[Any], height: int) -> Triangle:
    remaining = iter(cells)
    return Triangle(tuple(tuple(itertools.islice(remaining, width)) for width in range(1, height + 1)))


def _check_row(number: int, width: int, line: int | None = None) -> None:
    if number > _TALLEST:
        raise InputError(f"there are more rows than the limit of {_TALLEST:,}", line)
    if width != number:
        raise InputError(
            f"row {number} of a triangle needs {number} number{'s' * (number > 1)}, not {width}", line
        )


def _read(source: Source) -> Iterator[Triangle]:
    source.longest_line = 1_000_000
    numbers, height = [], 0
    for height, (line, cells) in enumerate(source.number_rows(), 1):
        if height == 1 and len(cells) == 2 and _is_decimal_comma(source, line, cells):
            cells = [",".join(cells)]
        _check_row(height, len(cells), line)
        numbers += [source.number(cell, line) for cell in cells]
    if height:
        yield _triangle(Exact(numbers).floats(), height)


def _is_decimal_comma(source: Source, line: int, cells: list[str]) -> bool:
    """Whether a top row that came apart is one number, such as `1,5`: its line alone cannot show that."""
    lines = itertools.dropwhile(lambda numbered: numbered[0] < line, source.lines())
    texts = [text for _, text in itertools.islice(lines, 2)]
    return len(texts) == 2 and texts[0] == ",".join(cells) and any(mark in texts[1] for mark in " \t;")


def _answer(problem: Triangle, result: Result[Any, Any]) -> tuple[Any, list[int], Any]:
    total = Exact(row[column] for row, column in zip(problem.rows, result.solution, strict=True)).total()
    return total, result.solution, total if result.optimal else result.bound


def _show(problem: Triangle, result: Result[Any, Any]) -> str:
    total, columns, _ = _answer(problem, result)
    return f"sum {total}, through the columns\n{listing(columns)}"


def _draw(problem: Triangle, state: Cell) -> list[list[str]]:
    return [
        [f"[{cell}]" if (row, column) == state else str(cell) for column, cell in enumerate(cells)]
        for row, cells in enumerate(problem.rows)
    ]


PUZZLE = Puzzle(
    "triangle",
    _read,
    "3\n7 4\n2 4 6\n8 5 9 3\n",
    summary="the path down a triangle of numbers with the largest sum",
    engine=("dp", {"objective": "max"}),
    answer=_answer,
    show=_show,
    draw=_draw,
)
