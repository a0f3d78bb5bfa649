"""The states that a trace meets, numbered, and what the page needs to show each."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterator
from itertools import zip_longest
from typing import Any

from searchcore.core.errors import InputError
from searchcore.lab.text import brief, printable, shorten

BYTES = 6_000_000
"""What the states and notes on one page may take. The engines get equal shares."""
MOST_CELLS = 1 << 20
_WHOLE_BOARD_CELLS = 10_000
_MARGIN = 4
_SVG = 'xmlns="http://www.w3.org/2000/svg"'

Changes = dict[tuple[int, int], str]
"""The cells where a picture differs from the page's first."""


class Pictures:
    """A state is its text, and one of: its place on one board, its `Changes`, or an SVG image.

    `summary(state)` gives what stands for a state in its text.
    """

    def __init__(
        self,
        draw: Callable[[Any], Any] | None,
        locate: Callable[[Any], Any] | None,
        summary: Callable[[Any], Any] = lambda state: state,
    ) -> None:
        self._draw, self._locate, self._summary = draw, locate if draw else None, summary
        self._numbers: dict[Hashable, int] = {}
        self._notes: dict[str, int] = {}
        self.board: list[Any] | None = None
        self._labels: list[str] = []
        self._looks: list[Any] = []
        self.allow(1)

    def allow(self, share: float) -> None:
        self._room = self._share = int(BYTES * share)

    @property
    def full(self) -> bool:
        return self._room <= 0

    @property
    def half_full(self) -> bool:
        return 2 * self._room <= self._share

    @property
    def has_cells(self) -> bool:
        """Whether each state is drawn as its own rows of cells."""
        return self.board is not None and not self._locate

    def number(self, state: Any) -> int:
        name = _name(state)
        if name not in self._numbers:
            self._numbers[name] = len(self._labels)
            look, label = self._look(state)
            self._looks.append(look)
            self._labels.append(label if self._draw else brief(self._summary(state), 100))
            self._room -= len(json.dumps([self._labels[-1], look], separators=(",", ":")))
        return self._numbers[name]

    def note(self, note: dict[str, Any]) -> int:
        """Number what the page says of an event."""
        text = json.dumps(note, separators=(",", ":"))
        if text not in self._notes:
            self._notes[text] = len(self._notes)
            self._room -= len(text)
        return self._notes[text]

    def changes(self, number: int) -> Changes:
        look = self._looks[number] if self.has_cells else []
        return {(look[i], look[i + 1]): look[i + 2] for i in range(0, len(look), 3)}

    def sketch(self, state: Any) -> Changes:
        """The changes of a state that the page need not hold."""
        assert self._draw is not None and self.board is not None
        return dict(_differences(_rows(self._draw(state)), self.board))

    def _look(self, state: Any) -> tuple[Any, str]:
        """A state's picture, and its text: a drawing of one row, such as a word, can be written out."""
        if self._draw is None:
            return None, ""
        if not (self._locate and self.board is not None):
            drawing = self._draw(state)
            if isinstance(drawing, str) and drawing.lstrip().startswith("<svg"):
                return drawing if "xmlns=" in drawing else drawing.replace("<svg", f"<svg {_SVG}", 1), ""
            rows = _rows(drawing)
            if self.board is None:
                if not self._locate and sum(map(len, rows)) > _WHOLE_BOARD_CELLS:
                    self._draw = None
                    return None, ""
                self.board = rows
        if self._locate:
            row, column = self._locate(state)
            return (int(row), int(column)), ""
        changes = [item for place, cell in _differences(rows, self.board) for item in (*place, cell)]
        is_word = len(rows) == 1 and isinstance(rows[0], str)
        return changes, shorten(printable(rows[0]), 100) if is_word else ""

    def data(self) -> dict[str, Any]:
        return {"notes": list(map(json.loads, self._notes)), **self._states()}

    def _states(self) -> dict[str, Any]:
        if self.board is None:
            return {"labels": self._labels} | ({"images": self._looks} if any(self._looks) else {})
        if not self._locate:
            return {"labels": self._labels, "board": self.board, "changes": self._looks}
        # Of a large board, only the part that the search touched is kept.
        top, left, bottom, right = 0, 0, len(self.board), max(map(len, self.board), default=0)
        if bottom * right > _WHOLE_BOARD_CELLS:
            rows, columns = zip(*self._looks, strict=True)
            top, left = max(0, min(rows) - _MARGIN), max(0, min(columns) - _MARGIN)
            bottom, right = min(bottom, max(rows) + _MARGIN + 1), min(right, max(columns) + _MARGIN + 1)
        labels = [f"row {row}, column {column}" for row, column in self._looks]
        if (bottom - top) * (right - left) > MOST_CELLS:
            return {"labels": labels}
        board = [row[left:right] for row in self.board[top:bottom]]
        return {"labels": labels, "board": board, "places": [(r - top, c - left) for r, c in self._looks]}


def _differences(rows: list[Any], board: list[Any]) -> Iterator[tuple[tuple[int, int], str]]:
    for r, (now, first) in enumerate(zip_longest(rows, board, fillvalue="")):
        if now != first:
            for c, (cell, before) in enumerate(zip_longest(now, first, fillvalue="")):
                if cell != before:
                    yield (r, c), cell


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
        raise InputError(f"draw must give rows of cells or an SVG image, not {brief(drawing, 60)}") from None


def _cell(cell: Any) -> str:
    return "" if cell is None else shorten(printable(str(cell)), 8)
