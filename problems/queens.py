"""N-queens: n queens on an n x n board, no two in a row, column or diagonal.

A *placement* lists the column of the queen in each row so far. On a small board queens go down row by row.
On a large one they all start on the board, and min-conflicts moves repair it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

import searchcore
from searchcore import Backend, InputError, Limits, LocalProblem, Option, Problem, Puzzle, Result, Source
from searchcore.puzzles import count_symmetric, whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from random import Random

__all__ = ["PUZZLE", "count_solutions", "problem", "solve"]

LARGEST, _LARGEST_BY_ROWS = 10_000_000, 5_000
_LARGEST_IN_BITS = 19  # 19! fits 64 bits, and from 20 on the first solution is slow to find
_LOCAL_ENGINES = ("anneal", "tabu", "hill_climb")
_RUN = 48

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
class FormulaQueens(Problem[tuple[int, ...], int]):
    """A large board as a `Problem`. Each row starts at its column in `first_try`, which is the closed-form
    solution, so the first one that an engine gives takes no search."""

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


class Position(NamedTuple):
    """A queen in each row and column, and how many are on each diagonal.

    Of any two queens on one diagonal, the row of at least one is among the `suspects`.
    """

    columns: list[int]
    rising: list[int]
    falling: list[int]
    suspects: list[int]


@attrs.frozen
class MinConflicts(LocalProblem[Position, tuple[int, int]]):
    """A move `(slot, partner)` swaps the columns of `suspects[slot]` and another row. With itself as the
    partner, a suspect is cleared. The cost is the number of queens beyond the first on each diagonal."""

    n: int

    def initial(self, rng: Random) -> Position:
        import numpy as np

        n, rows = self.n, np.arange(self.n)
        columns = np.random.RandomState(rng.getrandbits(32)).permutation(n)
        up, down = rows + columns, rows - columns + n
        rising, falling = np.bincount(up, minlength=2 * n), np.bincount(down, minlength=2 * n)
        attacked = rows[(rising[up] > 1) | (falling[down] > 1)]
        return Position(columns.tolist(), rising.tolist(), falling.tolist(), attacked.tolist())

    def cost(self, position: Position) -> int:
        return position.rising.count(0) + position.falling.count(0) - 2 * self.n

    def propose(self, position: Position, rng: Random) -> tuple[int, int] | None:
        """For an attacked queen, the partner that leaves the fewest conflicts in a random run of rows."""
        count = len(position.suspects)
        if not count:
            return None
        slot = count - 1 - rng.randrange(min(count, _RUN))
        row = position.suspects[slot]
        if self.queens_on(position, row, position.columns[row]) == 2:
            return slot, row
        first = (row + rng.randrange(1, self.n)) % self.n
        best, least = first, 5
        for partner in range(first, min(first + _RUN, self.n)):
            is_safe = self.queens_on(position, partner, position.columns[row]) == 0
            if is_safe and (change := self.delta(position, (slot, partner))) < least:
                best, least = partner, change
                if change < 0:
                    break
        return slot, best

    def delta(self, position: Position, move: tuple[int, int]) -> int:
        a, b = position.suspects[move[0]], move[1]
        x, y = position.columns[a], position.columns[b]
        if a == b:
            return 0
        rising = _shift(position.rising, a + x, b + y, a + y, b + x)
        x, y = self.n - x, self.n - y
        return rising + _shift(position.falling, a + x, b + y, a + y, b + x)

    def apply(self, position: Position, move: tuple[int, int]) -> None:
        columns, rising, falling, suspects = position
        a, b = suspects[move[0]], move[1]
        if a == b:
            suspects[move[0]] = suspects[-1]
            suspects.pop()
            return
        for row, old, new in (a, columns[a], columns[b]), (b, columns[b], columns[a]):
            rising[row + old] -= 1
            falling[row - old + self.n] -= 1
            rising[row + new] += 1
            falling[row - new + self.n] += 1
            columns[row] = new
        if self.queens_on(position, b, columns[b]) > 2 and b not in suspects[-_RUN:]:
            suspects.append(b)

    def solution(self, position: Position) -> list[int]:
        return position.columns

    def queens_on(self, position: Position, row: int, column: int) -> int:
        """How many are on a square's two diagonals. One on the square itself counts twice."""
        return position.rising[row + column] + position.falling[row - column + self.n]


def _shift(counts: list[int], a: int, b: int, c: int, d: int) -> int:
    """How many more diagonals are empty once two queens go from `a` and `b` to two others, `c` and `d`."""
    emptied = (counts[a] == 1) + (counts[b] == 1 + (a == b))
    return emptied - (counts[c] == 0) - (counts[d] == 0 and c != d)


Board = Queens | FormulaQueens


def _staircases(n: int) -> tuple[int, ...]:
    """Two flights of knight's moves, with the usual repairs where they would share a diagonal."""
    odd, even = list(range(1, n, 2)), list(range(0, n, 2))
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd, even = [*odd[1:], 1], [*even[2:], 0, 2]
    return (*odd, *even)


def problem(n: int = 8, *, local: bool = False) -> Any:
    """The puzzle as a `Problem`, whose actions are columns; or, if `local`, as a `LocalProblem`."""
    n = whole_number(n, "the number of queens", 0, LARGEST if local else _LARGEST_BY_ROWS)
    if local:
        return MinConflicts(n)
    return Queens(n) if n <= _LARGEST_IN_BITS else FormulaQueens(n, _staircases(n))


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
    part: Problem[Any, int] = _LeftQueens(board.n) if mirrored else board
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
