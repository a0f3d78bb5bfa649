"""Positions as text: the columns played, as in `4453`, with or without a score after them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import attrs

from problems.connect_four.fast import FastConnectFour
from problems.connect_four.rules import CELLS, HEIGHT, WIDTH, win_score
from searchcore import InputError, Source

EMPTY = "-"
"""The position in which nothing has been played."""

_COLUMNS = {"moves": ["position", "columns", "sequence", "game"], "score": ["value"]}
_BEST = win_score(7)


@attrs.frozen
class Position(FastConnectFour):
    """`claimed` is the score that a file gives beside the moves."""

    claimed: int | None = attrs.field(default=None, eq=False, repr=False)


def read_positions(source: Source) -> Iterator[Position | InputError]:
    """The position on each line, or the error of a line that is malformed."""
    source.longest_line = 100_000
    rows = source.table(_COLUMNS, ["score"]) if source.has_table(_COLUMNS, ["score"]) else source.rows()
    return source.parse_each(rows, lambda cells: _position(source, cells))


def _position(source: Source, cells: Sequence[str]) -> Position:
    moves, scores = cells[0], [cell for cell in cells[1:] if cell]
    if len(scores) > 1:
        found = " ".join(cells)
        raise InputError(f"expected the columns with no spaces, and perhaps a score; found {found!r:.60}")
    if not moves:
        raise InputError(f"the moves are missing; write {EMPTY} for the empty board")
    if re.fullmatch(r"\d[.,]\d+e\+?\d+", moves, re.IGNORECASE):
        raise InputError(f"{moves!r:.40} is a rounded number; have the spreadsheet keep the moves as text")
    played = checked_moves(moves)
    return Position(played, source.integer(scores[0], least=-_BEST, most=_BEST) if scores else None)


def checked_moves(moves: str | Iterable[Any]) -> tuple[int, ...]:
    """The columns played, if each is legal. The error for one that is not says which, counting from 1."""
    game = FastConnectFour()
    played: list[int] = []
    state = game.initial()
    for place, move in enumerate(() if isinstance(moves, str) and moves == EMPTY else moves, 1):
        text = str(move)
        if not (text.isdecimal() and len(text) == 1 and 1 <= int(text) <= WIDTH):
            raise InputError(f"move {place} is {text!r:.20}, but the columns are 1 to {WIDTH}")
        if game.outcome(state) is not None:
            ending = "the board was full" if place > CELLS else f"move {place - 1} won the game"
            raise InputError(f"move {place} comes after {ending}")
        if played.count(int(text)) == HEIGHT:
            raise InputError(f"move {place} is in column {text}, which is full")
        played.append(int(text))
        state = game.drop(state, played[-1])
    return tuple(played)
