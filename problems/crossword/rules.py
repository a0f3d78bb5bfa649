"""A crossword as a constraint problem: a variable for each slot, over the words of its length.

A *pattern* is a list of equally long strings: `#` for a block, `_` for an empty cell, or a placed letter.
A *slot* is a run of two or more cells, across or down; CS50's interface calls it a `Variable`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any, ClassVar

import attrs

from searchcore import InputError
from searchcore.csp import CSP, Agree, AllDifferent

BLOCK, EMPTY = "#", "_"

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
        """The `(row, column)` of each of its cells, in order."""
        if self.direction == Variable.DOWN:
            return [(self.i + step, self.j) for step in range(self.length)]
        return [(self.i, self.j + step) for step in range(self.length)]

    def __str__(self) -> str:
        return f"({self.i}, {self.j}) {self.direction} : {self.length}"

    def __repr__(self) -> str:
        return f"Variable({self.i}, {self.j}, {self.direction!r}, {self.length})"


class Fill(CSP):
    """The problem of filling a grid. Its solution is the list of rows, with `#` for a block."""

    pattern: Pattern
    obstacle: str | None = None
    """Why there is no fill, where one slot or one repeated entry shows it."""

    def assignment(self, state: Any) -> dict[Variable, str]:
        return dict(super().solution(state))

    def solution(self, state: Any) -> Pattern:
        return filled(self.pattern, self.assignment(state))


def model(
    pattern: Pattern, words: Mapping[int, Sequence[str]], scores: Mapping[str, float] | None, seed: int | None
) -> Fill:
    """Each slot takes one of the `words` of its length. Slots agree where they cross, and all differ."""
    fill = Fill(value_order="score" if scores else "promise", restarts=True, seed=seed)
    fill.pattern, slots = pattern, slots_of(pattern)
    for slot in slots:
        fill.add_variable(slot, words[slot.length], scores=scores)
    for (across, down), (i, j) in crossings_of(slots).items():
        fill.add(Agree(across, i, down, j))
    for length in sorted(words):
        fill.add(AllDifferent([slot for slot in slots if slot.length == length]))
    return fill


def slots_of(pattern: Pattern) -> list[Variable]:
    """The slots, in reading order."""
    run, slots = re.compile(f"[^{BLOCK}]{{2,}}"), []
    for i, row in enumerate(pattern):
        slots += [Variable(i, found.start(), Variable.ACROSS, len(found[0])) for found in run.finditer(row)]
    for j, column in enumerate(map("".join, zip(*pattern, strict=True))):
        slots += [Variable(found.start(), j, Variable.DOWN, len(found[0])) for found in run.finditer(column)]
    return sorted(slots, key=attrgetter("i", "j", "direction"))


def crossings_of(slots: list[Variable]) -> dict[tuple[Variable, Variable], tuple[int, int]]:
    """For each across slot and each down slot that it meets, the shared cell's index in both."""
    down = {cell: slot for slot in slots if slot.direction == Variable.DOWN for cell in slot.cells}
    pairs = [
        (s, down[cell]) for s in slots if s.direction == Variable.ACROSS for cell in s.cells if cell in down
    ]
    return {(across, down): (down.j - across.j, across.i - down.i) for across, down in pairs}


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
