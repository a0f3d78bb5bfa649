"""N-queens for scripts and for the command line: the choice of problem and engine, by the board's size."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import attrs

import searchcore
from problems.queens.fast import LeftQueens, MinConflicts, Queens
from problems.queens.rules import RowByRow, staircases
from searchcore import Backend, InputError, Limits, Option, Problem, Puzzle, Result, Source
from searchcore.puzzles import count_symmetric, whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor

LARGEST, _LARGEST_BY_ROWS = 10_000_000, 5_000
_LARGEST_IN_BITS = 19  # 19! fits 64 bits, and from 20 on the first solution is slow to find
_LOCAL_ENGINES = ("anneal", "tabu", "hill_climb")

Board = Queens | RowByRow


def problem(n: int = 8, *, local: bool = False) -> Any:
    """The puzzle as a `Problem`, whose actions are columns; or, if `local`, as a `LocalProblem`.

    From 20 queens on, the `Problem` tries the closed-form solution first, so that one takes no search.
    """
    n = whole_number(n, "the number of queens", 0, LARGEST if local else _LARGEST_BY_ROWS)
    if local:
        return MinConflicts(n)
    return Queens(n) if n <= _LARGEST_IN_BITS else RowByRow(n, staircases(n))


def solve(n: int, *, backend: Backend = "auto", limits: Limits | None = None) -> list[int] | None:
    """The column of the queen in each row, counted from 0; `None` for 2 and 3, which have no solution."""
    board = problem(n, local=True)
    board = board if board.n > _LARGEST_IN_BITS else problem(n)
    columns: list[int] | None = _place(board, backend, limits).raise_if_stopped().solution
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


def _place(board: Board | MinConflicts, backend: Backend, limits: Limits | None) -> Result[Any, int]:
    """Either way, the value is the number of queens placed, and a board with a conflict is no answer."""
    if not isinstance(board, MinConflicts):
        return searchcore.backtrack(board, backend=backend, limits=limits)
    result = searchcore.hill_climb(board, steps=10**18, target=0, backend=backend, limits=limits)
    if result.value != 0:
        return attrs.evolve(result, value=None, solution=None, history=())
    return attrs.evolve(result, value=board.n, actions=tuple(result.solution), history=())


def _count(
    board: Board, backend: Backend, limits: Limits | None, executor: Executor | None
) -> Result[Any, int]:
    mirrored = isinstance(board, Queens) and board.n > 3
    part: Problem[Any, int] = LeftQueens(board.n) if mirrored else board
    return count_symmetric(part, 2 if mirrored else 1, executor=executor, backend=backend, limits=limits)


def _read(source: Source, n: int | None, count: bool = False, engine: str | None = None) -> Iterable[Any]:
    def posed(n: int) -> Any:
        local = n > _LARGEST_IN_BITS if engine is None else engine in _LOCAL_ENGINES
        return problem(n, local=local and not count)

    def board(cells: list[str]) -> Any:
        if len(cells) > 1:
            raise InputError(f"expected one board size, found {' '.join(cells)!r:.40}")
        return posed(source.integer(cells[0], least=0, most=LARGEST))

    if source.is_example:
        return [posed(8 if n is None else n)]
    if n is not None:
        raise InputError("give either --n or a file of board sizes, not both")
    source.longest_line = 100_000
    return source.parse_each(source.rows(), board)


def _engine(board: Board | MinConflicts, count: bool) -> Any:
    if isinstance(board, MinConflicts):
        return "hill_climb", {"target": 0, "steps": 100_000 + 100 * board.n}
    return "count_solutions" if count else "backtrack"


def _unsolvable(board: Board | MinConflicts) -> str | None:
    """Local search cannot prove this."""
    return "2 or 3 queens always attack" if isinstance(board, MinConflicts) and board.n in (2, 3) else None


def _solve(
    board: Board, backend: Backend, limits: Limits | None, executor: Executor | None, count: bool
) -> Result[Any, int]:
    return _count(board, backend, limits, executor) if count else _place(board, backend, limits)


def _show(board: Board, result: Result[Any, int]) -> str:
    if result.solution is None:
        more = "" if result.optimal else "at least "
        return f"{more}{result.value:,} solution{'s' * (result.value != 1)} for {board.n} queens"
    warning = "Some queens still attack each other.\n" * bool(result.actions is None and result.value)
    if board.n > 40:
        return warning + " ".join(map(str, result.solution))
    return warning + "\n".join(
        " ".join("Q" if c == queen else "." for c in range(board.n)) for queen in result.solution
    )


def _draw(board: Board | MinConflicts, state: Any) -> list[str]:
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
    engine=_engine,
    unsolvable=_unsolvable,
    solve=_solve,
    show=_show,
    draw=_draw,
)
