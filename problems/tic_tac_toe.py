"""Tic-tac-toe on a board of any size: the first with k marks in a row, column or diagonal wins.

A *cell* is a place in the board's tuple, row by row. It holds 1 for X (player 0), 2 for O, or 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import attrs

from searchcore import Game, InputError, Option, Puzzle, Source
from searchcore.puzzles import whole_number

__all__ = ["PUZZLE", "TicTacToe", "problem"]

LARGEST = 30
Board = tuple[int, ...]
Move = tuple[int, int]


@attrs.frozen
class TicTacToe(Game[Board, Move]):
    """The game on `m` rows and `n` columns.

    A move is `(row, column)`, counted from 1. A win for X scores 1, and a win for O scores -1.
    """

    m: int = 3
    n: int = 3
    k: int = 3
    can_repeat = False

    def initial(self) -> Board:
        return (0,) * (self.m * self.n)

    def player(self, state: Board) -> int:
        return (len(state) - state.count(0)) % 2

    def successors(self, state: Board) -> Iterator[tuple[Move, Board]]:
        mark = 1 + self.player(state)
        for cell in self.busiest_first:
            if not state[cell]:
                yield (cell // self.n + 1, cell % self.n + 1), (*state[:cell], mark, *state[cell + 1 :])

    def outcome(self, state: Board) -> int | None:
        for line in self.lines:
            if state[line[0]] and all(state[cell] == state[line[0]] for cell in line):
                return 1 if state[line[0]] == 1 else -1
        return None if 0 in state else 0

    def bounds(self, state: Board) -> tuple[int, int]:
        return -1, 1

    def show(self, state: Board) -> str:
        return "\n".join(" ".join(row) for row in _draw(self, state))

    @cached_property
    def lines(self) -> tuple[tuple[int, ...], ...]:
        """Every run of k cells."""
        return tuple(
            tuple((row + i * down) * self.n + column + i * across for i in range(self.k))
            for row in range(self.m)
            for column in range(self.n)
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
            if row + (self.k - 1) * down < self.m and 0 <= column + (self.k - 1) * across < self.n
        )

    @cached_property
    def busiest_first(self) -> tuple[int, ...]:
        """The cells, by how many lines pass through them."""
        return tuple(
            sorted(range(self.m * self.n), key=lambda cell: -sum(cell in line for line in self.lines))
        )


def problem(m: int = 3, n: int = 3, k: int = 3) -> TicTacToe:
    """The game of k in a row, on m rows and n columns."""
    return TicTacToe(*(whole_number(size, name, 1, LARGEST) for name, size in (("m", m), ("n", n), ("k", k))))


def _read(source: Source, m: int | None, n: int | None, k: int | None) -> Iterable[TicTacToe | InputError]:
    def game(cells: Sequence[str]) -> TicTacToe:
        if len(cells) != 3:
            raise InputError(f"expected the three numbers m, n and k, found {' '.join(cells)!r:.40}")
        return problem(*(source.integer(cell, least=1, most=LARGEST) for cell in cells))

    if source.is_example:
        return [problem(*(3 if size is None else size for size in (m, n, k)))]
    if (m, n, k) != (None, None, None):
        raise InputError("give either --m, --n and --k, or a file of sizes, not both")
    source.longest_line = 100_000
    columns: dict[str, list[str]] = {"m": ["rows"], "n": ["columns"], "k": []}
    return source.parse_each(source.table(columns) if source.has_table(columns) else source.rows(), game)


def _draw(game: TicTacToe, state: Board) -> list[str]:
    return ["".join(".XO"[mark] for mark in state[at : at + game.n]) for at in range(0, len(state), game.n)]


PUZZLE = Puzzle(
    "tic_tac_toe",
    _read,
    summary="Play or solve k in a row on a board of m rows and n columns",
    options=[
        Option("m", "the rows (default 3)", type=int),
        Option("n", "the columns (default 3)", type=int),
        Option("k", "how many marks in a row win (default 3)", type=int),
    ],
    engine="alpha_beta",
    draw=_draw,
)
