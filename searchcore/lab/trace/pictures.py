"""The states that a trace meets, numbered, and what the page needs to show each."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from searchcore.core.errors import InputError
from searchcore.lab.text import brief, printable, shorten

BYTES = 3_000_000
"""What the states on one page may take. The engines get equal shares."""
MOST_CELLS = 1 << 20
_WHOLE_BOARD_CELLS = 10_000
_MARGIN = 4


class Pictures:
    """A state is its text and either its place on one board, or the cells where it differs from the first."""

    def __init__(self, draw: Callable[[Any], Any] | None, locate: Callable[[Any], Any] | None) -> None:
        self._draw = draw
        self._locate = locate if draw else None
        self._numbers: dict[Hashable, int] = {}
        self._board: list[Any] | None = None
        self._labels: list[str] = []
        self._looks: list[Any] = []
        self._room = BYTES

    def allow(self, share: float) -> None:
        self._room = int(BYTES * share)

    @property
    def full(self) -> bool:
        return self._room <= 0

    def known(self, states: Iterable[Any]) -> list[int]:
        return [self._numbers[name] for name in map(_name, states) if name in self._numbers]

    def number(self, state: Any) -> int:
        name = _name(state)
        if name not in self._numbers:
            self._numbers[name] = len(self._labels)
            self._looks.append(self._look(state))
            self._labels.append("" if self._draw else brief(state, 100))
            self._room -= len(json.dumps([self._labels[-1], self._looks[-1]], separators=(",", ":")))
        return self._numbers[name]

    def _look(self, state: Any) -> Any:
        if self._draw is None:
            return None
        if self._board is None:
            self._board = _rows(self._draw(state))
            if not self._locate and sum(map(len, self._board)) > _WHOLE_BOARD_CELLS:
                self._draw = self._board = None
                return None
        if self._locate:
            row, column = self._locate(state)
            return int(row), int(column)
        rows, board = _rows(self._draw(state)), self._board
        changes: list[Any] = []
        for r in range(max(len(rows), len(board))):
            now, first = (grid[r] if r < len(grid) else () for grid in (rows, board))
            for c in range(max(len(now), len(first)) if now != first else 0):
                cell = now[c] if c < len(now) else ""
                changes += (r, c, cell) if cell != (first[c] if c < len(first) else "") else ()
        return changes

    def data(self) -> dict[str, Any]:
        if self._board is None:
            return {"labels": self._labels}
        if not self._locate:
            return {"labels": self._labels, "board": self._board, "changes": self._looks}
        # Of a large board, only the part that the search touched is kept.
        top, left, bottom, right = 0, 0, len(self._board), max(map(len, self._board), default=0)
        if bottom * right > _WHOLE_BOARD_CELLS:
            rows, columns = zip(*self._looks, strict=True)
            top, left = max(0, min(rows) - _MARGIN), max(0, min(columns) - _MARGIN)
            bottom, right = min(bottom, max(rows) + _MARGIN + 1), min(right, max(columns) + _MARGIN + 1)
        labels = [f"row {row}, column {column}" for row, column in self._looks]
        if (bottom - top) * (right - left) > MOST_CELLS:
            return {"labels": labels}
        board = [row[left:right] for row in self._board[top:bottom]]
        return {"labels": labels, "board": board, "places": [(r - top, c - left) for r, c in self._looks]}


def _name(state: Any) -> Hashable:
    """A problem with a `key` runs even if its states cannot be hashed."""
    try:
        hash(state)
    except TypeError:
        return repr(state)
    return state  # type: ignore[no-any-return]


def _rows(drawing: Any) -> list[Any]:
    """Each row is a string of one-character cells, or a list of short strings."""
    try:
        rows = drawing.splitlines() if isinstance(drawing, str) else drawing
        return [row if isinstance(row, str) else [_cell(cell) for cell in row] for row in rows]
    except TypeError:
        raise InputError(f"draw must give rows of cells, not {brief(drawing, 60)}") from None


def _cell(cell: Any) -> str:
    return "" if cell is None else shorten(printable(str(cell)), 8)
