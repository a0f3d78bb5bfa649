"""A crossword's grid.

A *pattern* is a list of equally long strings: `#` for a block, `_` for an empty cell, or a placed letter.
A *slot* is a run of two or more cells, across or down; CS50's interface calls it a `Variable`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import ClassVar

import attrs

from searchcore import InputError

BLOCK, EMPTY = "#", "_"
LARGEST_SIDE = 255

Pattern = list[str]
Cell = tuple[int, int]


class CrosswordError(InputError):
    """A grid or a word list that cannot be read."""


@attrs.frozen(order=True, repr=False)
class Variable:
    """The slot of `length` cells that starts in row `i` and column `j`."""

    ACROSS: ClassVar[str] = "across"
    DOWN: ClassVar[str] = "down"

    i: int
    j: int
    direction: str
    length: int

    @property
    def cells(self) -> list[Cell]:
        if self.direction == Variable.DOWN:
            return [(self.i + step, self.j) for step in range(self.length)]
        return [(self.i, self.j + step) for step in range(self.length)]

    def __str__(self) -> str:
        return f"({self.i}, {self.j}) {self.direction} : {self.length}"

    def __repr__(self) -> str:
        return f"Variable({self.i}, {self.j}, {self.direction!r}, {self.length})"


def slots_of(pattern: Pattern) -> list[Variable]:
    """The slots, in reading order."""
    run, columns = re.compile(f"[^{BLOCK}]{{2,}}"), map("".join, zip(*pattern, strict=True))
    across = [
        Variable(i, m.start(), Variable.ACROSS, len(m[0]))
        for i, row in enumerate(pattern)
        for m in run.finditer(row)
    ]
    down = [
        Variable(m.start(), j, Variable.DOWN, len(m[0]))
        for j, col in enumerate(columns)
        for m in run.finditer(col)
    ]
    return sorted(across + down)


def crossings_of(slots: list[Variable]) -> dict[tuple[Variable, Variable], tuple[int, int]]:
    """For each across slot and each down slot that it meets, the shared cell's index in both."""
    down = {
        cell: (slot, k)
        for slot in slots
        if slot.direction == Variable.DOWN
        for k, cell in enumerate(slot.cells)
    }
    return {
        (slot, down[cell][0]): (k, down[cell][1])
        for slot in slots
        if slot.direction == Variable.ACROSS
        for k, cell in enumerate(slot.cells)
        if cell in down
    }


def numbers_of(slots: list[Variable]) -> dict[Cell, int]:
    """The clue number of each cell in which a slot starts."""
    return {cell: number for number, cell in enumerate(sorted({(slot.i, slot.j) for slot in slots}), 1)}


def letters_of(pattern: Pattern, slot: Variable) -> str:
    return "".join(pattern[i][j] for i, j in slot.cells)


def filled(pattern: Pattern, assignment: Mapping[Variable, str]) -> Pattern:
    """The pattern with these words written in."""
    rows = list(map(list, pattern))
    for slot, word in assignment.items():
        for (i, j), letter in zip(slot.cells, word, strict=False):
            rows[i][j] = letter
    return list(map("".join, rows))
