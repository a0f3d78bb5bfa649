"""Connect Four on bitboards, with the hooks that let alpha-beta solve it: move order, bounds and a key.

A *bitboard* has a bit for each cell, column by column from the bottom up, and a spare bit above each column
so that no line wraps round. A *threat* is an empty cell that would complete four.
"""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from problems.connect_four.rules import CELLS, CENTRE_FIRST, HEIGHT, WIDTH, Board, ConnectFour, win_score

STRIDE = HEIGHT + 1
BOTTOM = sum(1 << STRIDE * column for column in range(WIDTH))
COLUMN = (1 << HEIGHT) - 1
BOARD = BOTTOM * COLUMN
MIDDLE = COLUMN << STRIDE * (WIDTH // 2)
EVEN_ROWS = BOTTOM * 0b101010

Position = tuple[int, int]
"""The stones of the player to move, and all the stones."""


@attrs.frozen
class FastConnectFour(ConnectFour):
    def empty_board(self) -> Position:
        return 0, 0

    def drop(self, state: Position, column: int) -> Position:
        mine, stones = state
        return mine ^ stones, stones | playable(stones) & COLUMN << STRIDE * (column - 1)

    def player(self, state: Position) -> int:
        return state[1].bit_count() & 1

    def successors(self, state: Position) -> Iterator[tuple[int, Position]]:
        """The moves that leave the most threats come first, and those that lose at once come last."""
        mine, stones = state
        cells, safe = playable(stones), safe_moves(state)
        useful = ~stones & ~((completions(mine ^ stones) & ~stones) << 1)  # not above the opponent's threat
        queue = 0  # a bit for each move: seven for each rank, and the middle columns highest among them
        for place in range(WIDTH):
            cell = cells & COLUMN << STRIDE * (CENTRE_FIRST[place] - 1)
            rank = int(cell & safe != 0)
            if rank and cell != safe:
                rank += min(6, (completions(mine | cell) & useful).bit_count())
            queue |= (cell != 0) << WIDTH * rank + WIDTH - 1 - place
        while queue:
            bit = queue.bit_length() - 1
            queue ^= 1 << bit
            column = COLUMN_OF_BIT[bit]
            yield column, (mine ^ stones, stones | cells & COLUMN << STRIDE * (column - 1))

    def outcome(self, state: Position) -> int | None:
        mine, stones = state
        if has_four(mine ^ stones):
            return win_score(stones.bit_count()) * (1 if self.player(state) else -1)
        return 0 if stones == BOARD else None

    def key(self, state: Position) -> int:
        """Adding the two marks each column's height, so no two positions have the same sum."""
        return state[0] + state[1]

    def bounds(self, state: Position) -> tuple[int, int]:
        mine, stones = state
        count = stones.bit_count()
        if completions(mine) & playable(stones):
            least = most = win_score(count + 1)
        elif not safe_moves(state):
            least = most = -win_score(count + 2)
        else:
            least, most = -max(0, win_score(count + 4)), win_score(count + 3)
            if not count & 1:
                most = min(most, max(least, after_claimeven(state)))
        return (-most, -least) if count & 1 else (least, most)

    def evaluate(self, state: Position) -> float:
        """Threats, and then stones in the middle column. It stays below 1, which is the least win."""
        mine, stones = state
        lead = (_promise(mine, stones) - _promise(mine ^ stones, stones)) / 256
        return -lead if self.player(state) else lead

    def board(self, state: Position) -> Board:
        mine, stones = state
        crosses = mine ^ stones if self.player(state) else mine
        bits = (1 << cell // HEIGHT * STRIDE + cell % HEIGHT for cell in range(CELLS))
        return tuple(1 if crosses & bit else 2 if stones & bit else 0 for bit in bits)


COLUMN_OF_BIT = CENTRE_FIRST[::-1] * 8


def playable(stones: int) -> int:
    """The lowest empty cell of each column."""
    return (stones & BOARD) + BOTTOM & BOARD


def safe_moves(state: Position) -> int:
    """The playable cells after which the opponent cannot win at once."""
    mine, stones = state
    cells, threats = playable(stones), completions(mine ^ stones) & ~stones
    if forced := cells & threats:
        cells = 0 if forced & forced - 1 else forced
    return cells & ~(threats >> 1)


def after_claimeven(state: Position) -> int:
    """The most that X, to move, can score if O answers each move on the cell above it (claimeven).

    O then gets every empty cell in an even row, except those that are playable now, which O pairs off.
    """
    mine, stones = state
    noughts = mine ^ stones | EVEN_ROWS & ~stones & ~playable(stones)
    return CELLS if has_four(BOARD & ~noughts) else -1 if has_four(noughts) else 0


def _promise(own: int, stones: int) -> int:
    return 4 * (completions(own) & ~stones).bit_count() + (own & MIDDLE).bit_count()


def has_four(own: int) -> bool:
    fours = 0
    for step in 1, STRIDE - 1, STRIDE, STRIDE + 1:
        pairs = own & own >> step
        fours |= pairs & pairs >> 2 * step
    return fours != 0


def completions(own: int) -> int:
    """The cells, empty or not, that would make four with these stones."""
    own &= BOARD  # it changes nothing, but shows the compiler that no shift can overflow
    cells = (own & own >> 1 & own >> 2) << 3
    for step in STRIDE - 1, STRIDE, STRIDE + 1:
        pairs, skips = own & own >> step, own >> 3 * step
        cells |= (pairs & own >> 2 * step) << 3 * step | (pairs & skips) << 2 * step
        cells |= (own << step | skips) & pairs >> step
    return cells & BOARD
