"""A crossword as a constraint problem: a variable for each slot, over the words of its length.

A *pattern* is a list of equally long strings: `#` for a block, `_` for an empty cell, or a placed letter.
A *slot* is a run of two or more cells, across or down; CS50's interface calls it a `Variable`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

from searchcore import InputError
from searchcore.csp import CSP, Agree, AllDifferent

if TYPE_CHECKING:
    from problems.crossword.formats import WordList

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
    pattern: Pattern,
    words: WordList,
    seed: int | None,
    allowed: Mapping[Variable, Iterable[str]] | None = None,
) -> Fill:
    """`allowed` gives some slots their own words, in place of the list's."""
    fill = Fill(value_order="score" if words.is_scored else "promise", restarts=True, seed=seed)
    fill.pattern, slots, own = pattern, slots_of(pattern), {}
    for slot in slots:
        letters = letters_of(pattern, slot)
        if allowed is not None and slot in allowed:
            own[slot] = [word for word in matching(letters, allowed[slot]) if word in allowed[slot]]
        elif letters.strip(EMPTY):
            own[slot] = matching(letters, words.of_length(slot.length))

    alike = {length: [s for s in slots if s.length == length] for length in sorted({s.length for s in slots})}
    pools, unlisted = {}, {}
    for length, group in alike.items():
        unlisted[length] = sorted({word for slot in group for word in own.get(slot, ()) if word not in words})
        pools[length] = words.of_length(length) + tuple(unlisted[length])
    for slot in slots:
        fill.add_variable(slot, pools[slot.length], scores=words.scores if words.is_scored else None)
        if unlisted[slot.length] and slot not in own:
            own[slot] = list(words.of_length(slot.length))
    for (across, down), (i, j) in crossings_of(slots).items():
        fill.add(Agree(across, i, down, j))
    for group in alike.values():
        fill.add(AllDifferent(group))
    fill.obstacle = _obstacle(pattern, {slot: own.get(slot, pools[slot.length]) for slot in slots})
    return fill.restricted(own)


def matching(letters: str, words: Iterable[str]) -> list[str]:
    """The words that fit a slot's letters. A slot that is already full takes its entry, listed or not."""
    if EMPTY not in letters:
        return [letters]
    return list(filter(re.compile(letters.replace(EMPTY, ".")).fullmatch, words))


def _obstacle(pattern: Pattern, choices: Mapping[Variable, Sequence[str]]) -> str | None:
    numbers = numbers_of(list(choices))

    def name(slot: Variable) -> str:
        return f"{numbers[slot.i, slot.j]} {slot.direction} (row {slot.i + 1}, column {slot.j + 1})"

    for slot, words in choices.items():
        if not words:
            return f"no word fits the slot {name(slot)}: {letters_of(pattern, slot)}, {slot.length} letters"
    forced: dict[str, Variable] = {}
    for slot, words in choices.items():
        if len(words) == 1 and forced.setdefault(words[0], slot) != slot:
            return f"{words[0]} is the only word for both {name(forced[words[0]])} and {name(slot)}"
    return None


def slots_of(pattern: Pattern) -> list[Variable]:
    """The slots, in reading order."""
    run, slots = re.compile(f"[^{BLOCK}]{{2,}}"), []
    for i, row in enumerate(pattern):
        slots += [Variable(i, found.start(), Variable.ACROSS, len(found[0])) for found in run.finditer(row)]
    for j, column in enumerate(map("".join, zip(*pattern, strict=True))):
        slots += [Variable(found.start(), j, Variable.DOWN, len(found[0])) for found in run.finditer(column)]
    return sorted(slots)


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
