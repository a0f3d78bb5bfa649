"""A grid and a word list as a constraint problem: a variable for each slot, over the words of its length."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import searchcore
from problems.crossword.formats import read_pattern
from problems.crossword.grid import (
    EMPTY,
    Pattern,
    Variable,
    crossings_of,
    filled,
    letters_of,
    numbers_of,
    slots_of,
)
from problems.crossword.words import WordList, Words
from searchcore import Backend, Limits, Source
from searchcore.csp import CSP, Agree, AllDifferent

Structure = Source | str | os.PathLike[str] | Sequence[str]


class Fill(CSP):
    """The problem of filling a grid. Its solution is the list of rows, with `#` for a block."""

    pattern: Pattern
    obstacle: str | None = None
    """Why there is no fill, where one slot or one repeated entry shows it."""

    def assignment(self, state: Any) -> dict[Variable, str]:
        return dict(super().solution(state))

    def solution(self, state: Any) -> Pattern:
        return filled(self.pattern, self.assignment(state))


def pattern_of(structure: Structure) -> Pattern:
    """The grid in a file, in a text of several lines, or in a list of rows."""
    if isinstance(structure, Source):
        return read_pattern(structure)
    if isinstance(structure, str) and "\n" in structure:
        return read_pattern(Source.from_text(structure))
    if isinstance(structure, str | os.PathLike):
        return read_pattern(Source(structure))
    return read_pattern(Source.from_text("\n".join(map("".join, structure))))


def matching(letters: str, words: Iterable[str]) -> list[str]:
    """The words that fit a slot's letters. A slot that is already full takes its entry, listed or not."""
    if EMPTY not in letters:
        return [letters]
    return list(filter(re.compile(letters.replace(EMPTY, ".")).fullmatch, words))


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


def word_list(words: Words, min_score: float | None) -> WordList:
    return words if isinstance(words, WordList) and min_score is None else WordList(words, min_score)


def problem(
    structure: Structure, words: Words = None, *, min_score: float | None = None, seed: int | None = None
) -> Fill:
    """The `Problem` of filling a grid: a `CSP` whose variables are the slots."""
    return model(pattern_of(structure), word_list(words, min_score), seed)


def solve(
    structure: Structure,
    words: Words = None,
    *,
    min_score: float | None = None,
    seed: int | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
) -> Pattern | None:
    """The rows of a fill in which no word appears twice, or `None`. Another `seed` gives another fill."""
    fill = problem(structure, words, min_score=min_score, seed=seed)
    if fill.obstacle:
        return None
    return searchcore.backtrack(fill, backend=backend, limits=limits).raise_if_stopped().solution  # type: ignore[no-any-return]
