"""Sudoku on the command line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from problems.sudoku import drawing
from problems.sudoku.formats import Many, read_grids
from problems.sudoku.rules import BOXES, Sudoku, board_of, clash
from problems.sudoku.solving import solve_digits
from searchcore import Backend, InputError, Limits, Option, Puzzle, Result, SearchStopped, Source, Status

_EXAMPLE = ".9.73..1............4.1...89..2..5...725...61..1.....9......7....3.546...5.82....\n"
_FEWEST_IN_A_CHUNK = 12
_MOST_IN_A_CHUNK = 800
_CHARACTERS = b"0123456789".ljust(256)


class Chunk(Sequence[Sudoku]):
    """A run of 9x9 puzzles, kept as their digits."""

    def __init__(self, digits: bytes) -> None:
        self.digits = digits

    def __len__(self) -> int:
        return len(self.digits) // 81

    def __getitem__(self, index: Any) -> Any:
        starts = range(0, len(self.digits), 81)[index]
        if isinstance(starts, range):
            return Chunk(b"".join(self.digits[start : start + 81] for start in starts))
        return board_of(self.digits[starts : starts + 81])


def _read(source: Source, size: int | None = None) -> Iterator[Sudoku | Chunk | InputError]:
    for nines, run in groupby(read_grids(source, size), _is_nine):
        if not nines:
            yield from (board_of(item) if isinstance(item, bytes) else item for item in run)  # type: ignore[misc]
            continue
        waiting = b""
        for item in run:
            waiting += item.digits if isinstance(item, Many) else item  # type: ignore[operator]
            if isinstance(item, Many) or len(waiting) >= 81 * _MOST_IN_A_CHUNK or source.path == "-":
                yield from _chunked(waiting)
                waiting = b""
        yield from _chunked(waiting)


def _is_nine(item: object) -> bool:
    return isinstance(item, Many) or (isinstance(item, bytes) and len(item) == 81)


def _chunked(digits: bytes) -> Sequence[Sudoku | Chunk]:
    chunk = Chunk(digits)
    return [chunk] if len(chunk) >= _FEWEST_IN_A_CHUNK else chunk


def _limit(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"expected a whole number, 1 or more, found {text!r}")
    return int(text)


def _engine(problem: Sudoku, count: int | None = None) -> Any:
    return "backtrack" if count is None else ("count_solutions", {"at_most": count})


def _unsolvable(problem: Sudoku, count: int | None = None) -> str | None:
    givens = problem.solution(problem.initial())
    if count is not None or (cells := clash(givens)) is None:
        return None
    first, second = (f"row {row + 1}, column {col + 1}" for row, col in cells)
    return f"{givens[cells[0][0]][cells[0][1]]} is given at both {first} and {second}"


def _answer(problem: Sudoku, result: Result[Any, Any]) -> tuple[Any, str | None]:
    return result.value, result.solution and drawing.one_line(result.solution)


def _show(problem: Sudoku, result: Result[Any, Any]) -> str:
    if result.solution is not None:
        return drawing.format_grid(result.solution)
    return f"{'' if result.optimal else 'at least '}{result.value} solution{'s' * (result.value != 1)}"


def _png(problem: Sudoku, result: Result[Any, Any]) -> bytes:
    givens = problem.solution(problem.initial())
    return drawing.picture(givens, result.solution or givens)


def _draw(problem: Sudoku, state: Any) -> list[list[str]]:
    return [[str(digit or ".") for digit in row] for row in problem.solution(state)]


def _solve_chunk(
    chunk: Chunk, backend: Backend, limits: Limits | None, count: int | None = None
) -> dict[str, Any] | None:
    try:
        found = solve_digits(chunk.digits, 9, count or 1, backend, limits)
    except SearchStopped:
        return None
    counts, total = found.counts.tolist(), len(chunk)
    columns: dict[str, Any] = {"backend": found.backend, "expanded": found.expanded.tolist()}
    columns["status"] = [Status.SOLVED] * total
    if count is None:
        text = found.solutions.astype("uint8").tobytes().translate(_CHARACTERS).decode()
        columns.update(value=[0] * total, solution=[text[at : at + 81] for at in range(0, len(text), 81)])
    else:
        columns.update(value=counts, solution=[None] * total, optimal=[n < count for n in counts])
    if not all(counts):
        columns["reason"] = [None] * total
        for index in (index for index, n in enumerate(counts) if not n):
            columns["status"][index], columns["reason"][index] = (
                Status.UNSOLVABLE,
                _unsolvable(chunk[index], count),
            )
            columns["value"][index], columns["solution"][index] = count and 0, None
    return columns


PUZZLE = Puzzle(
    "sudoku",
    _read,
    _EXAMPLE,
    summary="Fill a grid so that no row, column or box repeats a digit",
    options=[
        Option("count", "count the solutions, up to LIMIT", type=_limit, metavar="LIMIT", bare=2),
        Option("size", "the grid's size, where the file leaves it in doubt", type=int, choices=list(BOXES)),
    ],
    engine=_engine,
    engines=["backtrack"],
    unsolvable=_unsolvable,
    answer=_answer,
    show=_show,
    png=_png,
    draw=_draw,
    solve_many=_solve_chunk,
)
