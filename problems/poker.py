"""Five-card poker: ranking hands, settling deals, and counting the hands of each kind.

Ranking hands and settling deals take no search, and use no engine. Counting is a recurrence for `dp`.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import attrs

from searchcore import Backend, InputError, Limits, Option, Problem, Puzzle, Result, Source, dp
from searchcore.puzzles import Settled

__all__ = ["CATEGORIES", "PUZZLE", "best_hand", "compare", "count_hands", "parse_hand", "problem", "rank"]

RANKS = "23456789TJQKA"
SUITS = "CDHS"
CATEGORIES = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)
ACE_LOW = 0b1_0000_0000_1111
"""A-2-3-4-5 as a set of ranks, a bit for each from the two up."""

Hand = tuple[str, ...]
Cards = str | Iterable[str]

_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_DECK = frozenset(rank + suit for rank in RANKS for suit in SUITS)
_WAYS = (1, 4, 6, 4, 1)
"""The ways to hold none, one, two, three or all four of a rank."""

_RANKS = len(RANKS)
_DONE = _RANKS + 1


def parse_hand(text: Cards) -> Hand:
    """The five cards of a hand, or seven for `best_hand`, each as its rank and suit.

    >>> parse_hand("5h 5c 6s 10♠ KD")
    ('5H', '5C', '6S', 'TS', 'KD')
    """
    hand = parse_cards(text, 0, len(_DECK))
    if len(hand) not in (5, 7):
        raise InputError(f"expected 5 cards, or 7 to choose from, found {len(hand)}")
    return hand


def rank(hand: Cards) -> tuple[int, ...]:
    """The strength of five cards: their category, from 0 to 8, and then the ranks that break ties.

    >>> rank("5H 5C 6S 7S KD")
    (1, 5, 13, 7, 6)
    """
    return strength(parse_cards(hand, 5, 5))


def compare(a: Cards, b: Cards) -> int:
    """1 if hand `a` wins, -1 if `b` does, 0 for a tie. They may share cards, as with a common board."""
    first, second = rank(a), rank(b)
    return (first > second) - (first < second)


def best_hand(cards: Cards) -> Hand:
    """The strongest five of five, six or seven cards, in the order given."""
    return max(itertools.combinations(parse_cards(cards, 5, 7), 5), key=strength)


def strength(hand: Hand) -> tuple[int, ...]:
    counts = Counter(RANKS.index(card[0]) + 2 for card in hand)
    ranks = sum(1 << (value - 2) for value in counts)
    matches = sum(count * (count - 1) // 2 for count in counts.values())
    order = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    if ranks == ACE_LOW:
        order = [*order[1:], 1]
    return category(matches, ranks, len({card[1] for card in hand}) == 1), *order


def category(matches: int, ranks: int, flush: bool) -> int:
    """A hand's place in `CATEGORIES`, from how many of its ten pairs of cards match, and its set of ranks."""
    if matches:
        return matches if matches <= 3 else 6 if matches == 4 else 7
    straight = ranks == ACE_LOW or ranks == 0b11111 * (ranks & -ranks)
    if flush:
        return 8 if straight else 5
    return 4 if straight else 0


def spelling(text: str) -> str | None:
    """A card as rank and suit in capitals, such as "TS" for "10♠"; `None` if it is no card."""
    card = text.strip().upper().translate(_SYMBOLS).replace("10", "T")
    return card if card in _DECK else None


def parse_cards(cards: Cards, least: int, most: int) -> Hand:
    if not isinstance(cards, Iterable):
        raise InputError(f'expected cards such as "5H 5C 6S 7S KD", not {cards!r:.40}')
    hand: list[str] = []
    for text in re.findall(r"[^\s,;]+", cards) if isinstance(cards, str) else cards:
        card = spelling(text) if isinstance(text, str) else None
        if card is None:
            raise InputError(f"unknown card {text!r:.40}: write a rank from {RANKS} and a suit from {SUITS}")
        if card in hand:
            raise InputError(f"the card {card} is repeated")
        hand.append(card)
    if not least <= len(hand) <= most:
        raise InputError(
            f"expected {least if least == most else f'{least} to {most}'} cards, found {len(hand)}"
        )
    return tuple(hand)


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


def _read(source: Source, count: bool) -> Iterator[Hands | Settled | InputError]:
    """With `count`, each category. Otherwise an error for each bad line, and then the tally of the others."""
    if count and not source.is_example:
        raise source.error("--count counts all possible hands, and reads no file")
    if count:
        yield from map(problem, CATEGORIES)
        return
    source.longest_line = 100_000
    rows = ((line, " ".join(cells).replace("|", " ").split()) for line, cells in source.rows())
    deals = itertools.dropwhile(lambda row: _is_title(row[1]), rows)
    wins: Counter[str] = Counter()
    for winner in source.parse_each(deals, _winner):
        if isinstance(winner, InputError):
            yield winner
        else:
            wins[winner] += 1
    if wins:
        yield Settled({name: wins[name] for name in ("player_one", "player_two", "ties")}, wins["player_one"])


def _is_title(words: list[str]) -> bool:
    """A line with no card, unless it is ten short words: a deal in some other notation."""
    return not any(map(spelling, words)) and (
        len(words) != 10 or max(map(len, words)) > 3 or "1" in words[0][1:]
    )


def _winner(words: list[str]) -> str:
    cards = parse_cards(words, 10, 10)
    first, second = strength(cards[:5]), strength(cards[5:])
    return "player_one" if first > second else "player_two" if first < second else "ties"


def _answer(problem: Hands | Settled, result: Result[Any, Any]) -> tuple[int, Any]:
    return result.value, CATEGORIES[problem.wanted] if isinstance(problem, Hands) else problem.answer


def _show(problem: Hands | Settled, result: Result[Any, Any]) -> str:
    if isinstance(problem, Hands):
        return f"{CATEGORIES[problem.wanted]}: {result.value:,} hands"
    return "player one wins {player_one:,}, player two wins {player_two:,}, ties {ties:,}".format(
        **problem.answer
    )


_EXAMPLE = """\
# five cards for player one, then five for player two
AS 2D 3C 4H 5S  KH KD KC 9S 7D
9H 9C JD JS 4C  9D 9S JH JC 8D
2H 6H 8H TH QH  5C 6D 7S 8C 9D
AH KD 8S 6C 3D  AD KS 8C 6H 3S
"""

PUZZLE = Puzzle(
    "poker",
    _read,
    _EXAMPLE,
    summary="who wins each deal of five-card poker (no search), and how many hands there are of each kind",
    options=[Option("count", "count all five-card hands by category", type=bool)],
    engine=("dp", {"objective": "sum"}),
    answer=_answer,
    show=_show,
)
