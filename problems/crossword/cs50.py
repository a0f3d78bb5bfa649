"""The interface of CS50's crossword project, as thin calls into `searchcore.csp`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property
from itertools import permutations

import searchcore
from problems.crossword.fast import narrowed
from problems.crossword.formats import Structure, Words, pattern_of, picture, to_ipuz, word_list
from problems.crossword.rules import BLOCK, EMPTY, Variable, crossings_of, filled, letters_of, slots_of
from searchcore import Backend, Limits, csp

Assignment = Mapping[Variable, str]


class Crossword:
    """A grid and the words to fill it with.

    Attributes:
        structure: For each row, whether each cell takes a letter.
        variables: The set of slots.
    """

    def __init__(
        self, structure_file: Structure, words_file: Words = None, *, min_score: float | None = None
    ) -> None:
        self._pattern = pattern_of(structure_file)
        self._list = word_list(words_file, min_score)
        self.height, self.width = len(self._pattern), len(self._pattern[0])
        self.structure = [[cell != BLOCK for cell in row] for row in self._pattern]
        self._slots = slots_of(self._pattern)
        self._crossings = crossings_of(self._slots)
        self.variables = set(self._slots)

    @cached_property
    def words(self) -> set[str]:
        """The words, in upper case."""
        return set(self._list)

    @cached_property
    def overlaps(self) -> dict[tuple[Variable, Variable], tuple[int, int] | None]:
        """For each pair of slots, the index of their shared cell in each, or `None`."""
        flipped = {(down, across): (j, i) for (across, down), (i, j) in self._crossings.items()}
        crossings = self._crossings | flipped
        return {(x, y): crossings.get((x, y)) for x, y in permutations(self._slots, 2)}

    def neighbors(self, var: Variable) -> set[Variable]:
        """The slots that cross this one."""
        return {slot for pair in self._crossings if var in pair for slot in pair} - {var}


class _Fits(csp.Constraint):
    """A word has its slot's length and placed letters."""

    def __init__(self, slot: Variable, letters: str) -> None:
        super().__init__([slot])
        self.length, self.shape = slot.length, re.compile(letters.replace(EMPTY, "."))

    def holds(self, *words: str) -> bool:
        return bool(self.shape.fullmatch(words[0]))

    def prune(self, domains: Sequence[AbstractSet[str]]) -> list[set[str]]:
        return [{word for word in domains[0] if len(word) == self.length and self.shape.fullmatch(word)}]


class CrosswordCreator:
    """Fills a `Crossword`, in one call of `solve` or a step at a time."""

    def __init__(self, crossword: Crossword, *, seed: int | None = None) -> None:
        self.crossword, self._seed, self._solved = crossword, seed, False

    @cached_property
    def domains(self) -> dict[Variable, set[str]]:
        """The words left to each slot: at first, all of them. Callers may change these sets."""
        crossword = self.crossword
        entries = {slot: letters_of(crossword._pattern, slot) for slot in crossword._slots}
        domains = {
            s: crossword.words | (set() if EMPTY in entry else {entry}) for s, entry in entries.items()
        }
        if self._solved:  # solve() was quicker without these sets; they catch up now
            csp.node_consistency(self._rules, domains)
            csp.ac3(self._rules, domains)
        return domains

    @cached_property
    def _rules(self) -> csp.CSP:
        """Lengths, placed letters and crossings, for the steps that work on `domains`."""
        rules = csp.CSP()
        for slot in self.crossword._slots:
            rules.add_variable(slot, ())
            rules.add(_Fits(slot, letters_of(self.crossword._pattern, slot)))
        for (across, down), (i, j) in self.crossword._crossings.items():
            rules.add(csp.Agree(across, i, down, j))
        return rules

    def enforce_node_consistency(self) -> None:
        """Drop the words that have the wrong length, or contradict a placed letter."""
        csp.node_consistency(self._rules, self.domains)

    def revise(self, x: Variable, y: Variable) -> bool:
        """Drop the words of `x` that no word of `y` can cross. True if any went."""
        return csp.revise(self._rules, self.domains, x, y)

    def ac3(self, arcs: Iterable[tuple[Variable, Variable]] | None = None) -> bool:
        """Make the domains arc consistent, starting from `arcs` or from all. False if one empties."""
        return csp.ac3(self._rules, self.domains, arcs)

    def assignment_complete(self, assignment: Assignment) -> bool:
        """Whether every slot has a word."""
        return all(assignment.get(slot) for slot in self.crossword.variables)

    def consistent(self, assignment: Assignment) -> bool:
        """Whether the words so far have the right lengths, agree where they cross, and all differ."""
        placed = {slot: word for slot, word in assignment.items() if word is not None}
        return len(set(placed.values())) == len(placed) and csp.consistent(self._rules, placed)

    def order_domain_values(self, var: Variable, assignment: Assignment | None = None) -> list[str]:
        """The words of a slot: first the one that rules out fewest for its unassigned neighbours."""
        return csp.order_values(self._rules, self.domains, var, assignment or ())

    def select_unassigned_variable(self, assignment: Assignment) -> Variable | None:
        """The unassigned slot with fewest words, then most neighbours."""
        return csp.select_variable(self._rules, self.domains, assignment)  # type: ignore[no-any-return]

    def backtrack(
        self, assignment: Assignment, *, backend: Backend = "auto", limits: Limits | None = None
    ) -> dict[Variable, str] | None:
        """A new, complete assignment that extends this one, or `None`. It maintains arc consistency."""
        crossword = self.crossword
        allowed = dict(self.domains) if self._has_own_words() else {}
        allowed |= {slot: {word} for slot, word in assignment.items() if word is not None}
        fill = narrowed(crossword._pattern, crossword._list, self._seed, allowed)
        if fill.obstacle:
            return None
        states = searchcore.backtrack(fill, backend=backend, limits=limits).raise_if_stopped().states
        return None if states is None else fill.assignment(states[-1])

    def solve(self, *, backend: Backend = "auto", limits: Limits | None = None) -> dict[Variable, str] | None:
        """Node consistency, then `ac3`, then `backtrack`."""
        if self._has_own_words():
            self.enforce_node_consistency()
            if not self.ac3():
                return None
        self._solved = True
        return self.backtrack({}, backend=backend, limits=limits)

    def _has_own_words(self) -> bool:
        """Whether the caller may have changed the domains, or has changed the words."""
        crossword = self.crossword
        edited = "words" in vars(crossword) and crossword.words != crossword._list.scores.keys()
        return edited or "domains" in vars(self)

    def letter_grid(self, assignment: Assignment) -> list[list[str | None]]:
        """Each cell's letter, or `None` for a block or an empty cell."""
        rows = filled(self.crossword._pattern, assignment)
        return [[None if cell in (BLOCK, EMPTY) else cell for cell in row] for row in rows]

    def print(self, assignment: Assignment) -> None:
        """Print the grid, with a full block for a block and a space for an empty cell."""
        rows = filled(self.crossword._pattern, assignment)
        print("\n".join(rows).replace(BLOCK, "\u2588").replace(EMPTY, " "))

    def save(self, assignment: Assignment, filename: str | os.PathLike[str]) -> None:
        """Write a numbered picture; or, to a name that ends in `.ipuz`, an ipuz file."""
        pattern, suffix = self.crossword._pattern, os.path.splitext(filename)[1].lower()
        rows = filled(pattern, assignment)
        data = to_ipuz(pattern, rows) if suffix == ".ipuz" else picture(pattern, rows, suffix)
        searchcore.write_whole(filename, data)
