"""The rules of Connect Four: stones drop into 7 columns of 6 cells, and the first with four in a line wins.

A *move* is a column, from 1 to 7. X, who is player 0, moves first. A win scores 22 minus the stones that the
winner has played, so a quicker one is worth more; O's wins are negative, and a full board scores 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs

from searchcore import Game

WIDTH, HEIGHT = 7, 6
CELLS = WIDTH * HEIGHT
CENTRE_FIRST = (4, 3, 5, 2, 6, 1, 7)

Board = tuple[int, ...]
"""The cells, column by column from the bottom up: 1 for X, 2 for O, and 0 for none."""

LINES = tuple(
    tuple((column + i * across) * HEIGHT + row + i * up for i in range(4))
    for column in range(WIDTH)
    for row in range(HEIGHT)
    for across, up in ((0, 1), (1, 0), (1, 1), (1, -1))
    if column + 3 * across < WIDTH and 0 <= row + 3 * up < HEIGHT
)


def win_score(stones: int) -> int:
    """What a win is worth to the winner, if the board then holds so many stones."""
    return (CELLS + 2 - stones) // 2


@attrs.frozen
class ConnectFour(Game[Any, int]):
    """The game from the position after these `moves`, which must be legal."""

    moves: tuple[int, ...] = ()
    can_repeat = False

    def initial(self) -> Any:
        state = self.empty_board()
        for move in self.moves:
            state = self.drop(state, move)
        return state

    def player(self, state: Any) -> int:
        return int(CELLS - state.count(0)) % 2

    def successors(self, state: Any) -> Iterator[tuple[int, Any]]:
        for column in CENTRE_FIRST:
            if not state[column * HEIGHT - 1]:
                yield column, self.drop(state, column)

    def outcome(self, state: Any) -> int | None:
        for a, b, c, d in LINES:
            if state[a] and state[a] == state[b] == state[c] == state[d]:
                return win_score(CELLS - state.count(0)) * (1 if state[a] == 1 else -1)
        return None if 0 in state else 0

    def show(self, state: Any) -> str:
        return "\n".join(" ".join(row) for row in [*self.rows(state), "1234567"])

    def empty_board(self) -> Any:
        return (0,) * CELLS

    def drop(self, state: Any, column: int) -> Any:
        """The position after a move in a column that has room."""
        cell = state.index(0, (column - 1) * HEIGHT)
        return (*state[:cell], 1 + self.player(state), *state[cell + 1 :])

    def board(self, state: Any) -> Board:
        """A state's cells, for a subclass that holds them in another way."""
        return tuple(state)

    def rows(self, state: Any) -> list[str]:
        """The board as text, from the top down."""
        board = self.board(state)
        return ["".join(".XO"[stone] for stone in board[row::HEIGHT]) for row in reversed(range(HEIGHT))]
