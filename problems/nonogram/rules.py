"""The rules of nonograms.

A *line* is a row or a column. Its *clue* lists the lengths of its *runs* of filled cells, in order, and there
is at least one empty cell between two runs. A *picture* is a list of rows, with `#` for a filled cell.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, product
from typing import Any

from searchcore.csp import CSP, Regular

Clue = tuple[int, ...]

EMPTY, FILLED = 0, 1
VALUES = {"?": (EMPTY, FILLED), ".": (EMPTY,), "#": (FILLED,)}


class Nonogram(CSP):
    """A variable for each cell `(row, col)`, and an automaton for each line. A solution is a picture.

    `known` is a picture with `?` for the open cells. Its finished lines are taken to match their clues.
    """

    def __init__(self, rows: Sequence[Clue], columns: Sequence[Clue], known: Sequence[str] = ()) -> None:
        super().__init__()
        self.rows, self.columns, self.known = rows, columns, known or ["?" * len(columns)] * len(rows)
        down, across, turned = range(len(rows)), range(len(columns)), list(zip(*self.known, strict=True))
        lines = [(rows[r], list(product([r], across))) for r in down if "?" in self.known[r]]
        lines += [(columns[c], list(product(down, [c]))) for c in across if "?" in turned[c]]
        for row, col in dict.fromkeys(chain.from_iterable(cells for _, cells in lines)):
            self.add_variable((row, col), VALUES[self.known[row][col]])
        for clue, cells in lines:
            self.add(matching(clue, cells))

    def solution(self, state: Any) -> list[str]:
        """The picture, with `?` for a cell that is still open."""
        picture = list(map(list, self.known))
        for (row, col), value in super().solution(state).items():
            picture[row][col] = ".#"[value]
        return list(map("".join, picture))


def matching(clue: Clue, cells: Sequence[tuple[int, int]]) -> Regular:
    """The cells have these runs. A state is a place in the shortest such line, with a gap at each end."""
    line = [EMPTY]
    for run in clue:
        line += [FILLED] * run + [EMPTY]
    steps = {state: {EMPTY: state} if cell == EMPTY else {} for state, cell in enumerate(line)}
    for state, following in enumerate(line[1:]):
        steps[state][following] = state + 1
    return Regular(cells, steps, 0, range(len(line))[-2:])


def contradiction(rows: Sequence[Clue], columns: Sequence[Clue]) -> str | None:
    """Why the clues have no picture, where arithmetic alone shows it."""
    for kind, clues, room in ("row", rows, len(columns)), ("column", columns, len(rows)):
        for number, clue in enumerate(clues, 1):
            if (needed := sum(clue) + len(clue) - 1) > room:
                return f"the clue of {kind} {number} needs {needed} cells, and there are {room}"
    by_rows, by_columns = sum(map(sum, rows)), sum(map(sum, columns))
    return None if by_rows == by_columns else f"the rows fill {by_rows} cells, but the columns {by_columns}"
