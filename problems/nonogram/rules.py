"""The rules of nonograms.

A *line* is a row or a column. Its *clue* lists the lengths of its *runs* of filled cells, in order, and there
is at least one empty cell between two runs. A *picture* is a list of rows, with `#` for a filled cell.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any

from searchcore.csp import CSP, Regular

Clue = tuple[int, ...]

EMPTY, FILLED = 0, 1


class Nonogram(CSP):
    """A variable for each cell `(row, col)`, and an automaton for each line. A solution is a picture."""

    def __init__(self, rows: Sequence[Clue], columns: Sequence[Clue]) -> None:
        super().__init__()
        self.rows, self.columns = rows, columns
        down, across, values = range(len(rows)), range(len(columns)), range(2)
        for cell in product(down, across):
            self.add_variable(cell, values)
        for row, clue in enumerate(rows):
            self.add(matching(clue, [(row, col) for col in across]))
        for col, clue in enumerate(columns):
            self.add(matching(clue, [(row, col) for row in down]))

    def solution(self, state: Any) -> list[str]:
        """The picture, with `?` for a cell that is still open."""
        known = super().solution(state)
        across = range(len(self.columns))
        return ["".join(".#?"[known.get((row, col), 2)] for col in across) for row in range(len(self.rows))]


def matching(clue: Clue, cells: Sequence[tuple[int, int]]) -> Regular:
    """The cells have these runs. A state is a place in the shortest such line, with a gap at each end."""
    line = [EMPTY]
    for run in clue:
        line += [FILLED] * run + [EMPTY]
    onward = {(state, cell): state + 1 for state, cell in enumerate(line[1:])}
    longer_gaps = {(state, EMPTY): state for state, cell in enumerate(line) if cell == EMPTY}
    return Regular(cells, onward | longer_gaps, 0, range(len(line))[-2:])


def contradiction(rows: Sequence[Clue], columns: Sequence[Clue]) -> str | None:
    """Why the clues have no picture, where arithmetic alone shows it."""
    for kind, clues, room in ("row", rows, len(columns)), ("column", columns, len(rows)):
        for number, clue in enumerate(clues, 1):
            if (needed := sum(clue) + len(clue) - 1) > room:
                return f"the clue of {kind} {number} needs {needed} cells, and there are {room}"
    by_rows, by_columns = sum(map(sum, rows)), sum(map(sum, columns))
    return None if by_rows == by_columns else f"the rows fill {by_rows} cells, but the columns {by_columns}"
