"""N-queens: n queens on an n x n board, no two in a row, column or diagonal.

Queens go down row by row. A *placement* lists the column of the queen in each row so far.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import attrs

import searchcore
from searchcore import Backend, InputError, Limits, Option, Problem, Puzzle, Result, Source
from searchcore.puzzles import count_symmetric

if TYPE_CHECKING:
    from concurrent.futures import Executor

__all__ = ["PUZZLE", "count_solutions", "problem", "solve"]

LARGEST = 5_000
_LARGEST_IN_BITS = 19  # 19! fits 64 bits, and from 20 on the first solution is slow to find

Attacks = tuple[int, int, int, int]
"""The next row's squares attacked from above, upper left and upper right, a bit for each column; then the
placement as one number, whose digit for each row says which of the columns still unused it took."""


@attrs.frozen
class Queens(Problem[Attacks, int]):
    """A board small enough for its solutions to be counted."""

    n: int

    def initial(self) -> Attacks:
        return 0, 0, 0, 0

    def is_goal(self, state: Attacks) -> bool:
        return state[0] == self.whole_row

    def successors(self, state: Attacks) -> Iterator[tuple[int, Attacks, int]]:
        above, left, right, placement = state
        placement *= self.n - above.bit_count()
        safe = self.safe_squares(state)
        while safe:
            queen = safe & -safe
            safe ^= queen
            digit = (~above & queen - 1).bit_count()
            after = above | queen, (left | queen) << 1, (right | queen) >> 1, placement + digit
            yield queen.bit_length() - 1, after, 1

    def propagate(self, state: Attacks) -> Attacks | None:
        return state if self.safe_squares(state) or self.is_goal(state) else None

    def solution(self, state: Attacks) -> list[int]:
        placement, digits = state[3], []
        for row in reversed(range(state[0].bit_count())):
            placement, digit = divmod(placement, self.n - row)
            digits.append(digit)
        unused = list(range(self.n))
        return [unused.pop(digit) for digit in reversed(digits)]

    @property
    def whole_row(self) -> int:
        return (1 << self.n) - 1

    def safe_squares(self, state: Attacks) -> int:
        return self.whole_row & ~(state[0] | state[1] | state[2])


@attrs.frozen
class _LeftQueens(Queens):
    """Of each mirror pair of solutions, the one whose first queen off the middle column is on the left."""

    def initial_states(self) -> list[Attacks]:
        starts = []
        for column, state, _ in self.successors(self.initial()):
            if column < self.n // 2:
                starts.append(state)
            elif 2 * column + 1 == self.n:
                starts += [after for second, after, _ in self.successors(state) if second < column]
        return starts


@attrs.frozen
class LargeQueens(Problem[tuple[int, ...], int]):
    """A board too large for trial and error from the left: each row starts at its column in `first_try`."""

    n: int
    first_try: tuple[int, ...] = attrs.field(repr=False)

    def initial(self) -> tuple[int, ...]:
        return ()

    def is_goal(self, state: tuple[int, ...]) -> bool:
        return len(state) == self.n

    def successors(self, state: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...], int]]:
        row = len(state)
        for shift in range(self.n):
            column = (self.first_try[row] + shift) % self.n
            if column not in state and all(abs(column - c) != row - r for r, c in enumerate(state)):
                yield column, (*state, column), 1

    def solution(self, state: tuple[int, ...]) -> list[int]:
        return list(state)


Board = Queens | LargeQueens


def _staircases(n: int) -> tuple[int, ...]:
    """Two flights of knight's moves, with the usual repairs where they would share a diagonal."""
    odd, even = list(range(1, n, 2)), list(range(0, n, 2))
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd, even = [*odd[1:], 1], [*even[2:], 0, 2]
    return (*odd, *even)


def problem(n: int = 8) -> Board:
    """The puzzle as a `Problem`. Each action is a column, and so is each item of its solution."""
    if isinstance(n, bool) or not hasattr(n, "__index__") or not 0 <= n <= LARGEST:
        raise InputError(f"the number of queens must be a whole number from 0 to {LARGEST:,}, not {n!r}")
    n = operator.index(n)
    return Queens(n) if n <= _LARGEST_IN_BITS else LargeQueens(n, _staircases(n))


def solve(n: int, *, backend: Backend = "auto", limits: Limits | None = None) -> list[int] | None:
    """The column of the queen in each row, counted from 0; `None` for 2 and 3, which have no solution."""
    columns: list[int] | None = _place(problem(n), backend, limits).raise_if_stopped().solution
    return columns


def count_solutions(
    n: int, *, executor: Executor | None = None, backend: Backend = "auto", limits: Limits | None = None
) -> int:
    """How many solutions there are; rotations and mirror images count as different.

    >>> count_solutions(8)
    92
    """
    count: int = _count(problem(n), backend, limits, executor).raise_if_stopped().value
    return count


def _place(board: Board, backend: Backend, limits: Limits | None) -> Result[Any, int]:
    if backend == "auto" and isinstance(board, LargeQueens):
        backend = "python"  # It takes one step a row, which never repays compiling.
    return searchcore.backtrack(board, backend=backend, limits=limits)


def _count(
    board: Board, backend: Backend, limits: Limits | None, executor: Executor | None
) -> Result[Any, int]:
    mirrored = isinstance(board, Queens) and board.n > 3
    part: Problem[Any, int] = _LeftQueens(board.n) if mirrored else board
    return count_symmetric(part, 2 if mirrored else 1, executor=executor, backend=backend, limits=limits)


def _read(source: Source, n: int | None) -> Iterable[Board | InputError]:
    def board(cells: list[str]) -> Board:
        if len(cells) > 1:
            raise InputError(f"expected one board size, found {' '.join(cells)!r:.40}")
        return problem(source.integer(cells[0], least=0, most=LARGEST))

    if source.is_example:
        return [problem(8 if n is None else n)]
    if n is not None:
        raise InputError("give either --n or a file of board sizes, not both")
    source.longest_line = 100_000
    return source.parse_each(source.rows(), board)


def _solve(
    board: Board, backend: Backend, limits: Limits | None, executor: Executor | None, count: bool
) -> Result[Any, int]:
    return _count(board, backend, limits, executor) if count else _place(board, backend, limits)


def _show(board: Board, result: Result[Any, int]) -> str:
    if result.solution is None:
        more = "" if result.optimal else "at least "
        return f"{more}{result.value:,} solution{'s' * (result.value != 1)} for {board.n} queens"
    if board.n > 40:
        return " ".join(map(str, result.solution))
    return "\n".join(
        " ".join("Q" if c == queen else "." for c in range(board.n)) for queen in result.solution
    )


def _draw(board: Board, state: Any) -> list[str]:
    """The queens so far, with a cross on each square below that they attack."""
    placed = board.solution(state)
    rows = ["." * column + "♛" + "." * (board.n - 1 - column) for column in placed]
    for row in range(len(placed), board.n):
        attacked = {column + slope * (row - r) for r, column in enumerate(placed) for slope in (-1, 0, 1)}
        rows.append("".join("x" if column in attacked else "." for column in range(board.n)))
    return rows


PUZZLE = Puzzle(
    "queens",
    _read,
    summary="Place n queens so that none attacks another, or count the ways",
    options=[
        Option("n", "the size of the board (default 8)", type=int, metavar="N"),
        Option("count", "count all the solutions", type=bool),
    ],
    engine=lambda board, count: "count_solutions" if count else "backtrack",
    solve=_solve,
    show=_show,
    draw=_draw,
)
