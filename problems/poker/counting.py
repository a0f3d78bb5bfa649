"""Counting hands as a recurrence whose weights are multiplicities."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import attrs

from problems.poker.hands import CATEGORIES, RANKS, category
from searchcore import Backend, InputError, Limits, Problem, dp

_WAYS = (1, 4, 6, 4, 1)
"""The ways to hold none, one, two, three or all four of a rank."""

_RANKS = len(RANKS)
_DONE = _RANKS + 1


class Holding(NamedTuple):
    next_rank: int
    cards: int
    matches: int
    ranks: int
    """The set of ranks held; emptied once two cards match, since no straight or flush is then possible."""


@attrs.frozen
class Hands(Problem[Holding, int]):
    """Hold some of each rank in turn, then choose suits. An action is how many are held, or 1 for a flush."""

    wanted: int

    def initial(self) -> Holding:
        return Holding(0, 0, 0, 0)

    def is_goal(self, state: Holding) -> bool:
        return state.next_rank == _DONE

    def successors(self, state: Holding) -> Iterator[tuple[int, Holding, int]]:
        rank, cards, matches, ranks = state
        if cards == 5:
            # A lone card's suit is chosen here, with the others; matching cards have chosen theirs.
            done = Holding(_DONE, 5, 0, 0)
            if category(matches, ranks, False) == self.wanted:
                yield 0, done, 1 if matches else 4**5 - 4
            if not matches and category(0, ranks, True) == self.wanted:
                yield 1, done, 4
        elif rank < _RANKS:
            yield 0, Holding(rank + 1, cards, matches, ranks), 1
            if not matches:
                yield 1, Holding(rank + 1, cards + 1, 0, ranks | 1 << rank), 1
            for held in range(1 if matches else 2, min(4, 5 - cards) + 1):
                # The first match rules out a flush, so the lone cards so far may take any suits.
                ways = _WAYS[held] * (1 if matches else 4**cards)
                yield held, Holding(rank + 1, cards + held, matches + held * (held - 1) // 2, 0), ways

    def stage(self, state: Holding) -> int:
        return state.next_rank


def problem(category: str = "full house") -> Hands:
    """A problem whose `dp(..., "sum")` is the number of five-card hands in a category."""
    if category not in CATEGORIES:
        raise InputError(f"unknown category {category!r:.40}; choose from {', '.join(CATEGORIES)}")
    return Hands(CATEGORIES.index(category))


def count_hands(*, backend: Backend = "auto", limits: Limits | None = None) -> dict[str, int]:
    """How many of the 2,598,960 five-card hands fall in each category, weakest first."""
    return {
        name: dp(problem(name), "sum", backend=backend, limits=limits).raise_if_stopped().value
        for name in CATEGORIES
    }
