"""Cards, and the order of five-card hands."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterable

from searchcore import InputError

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


def strength(hand: Hand) -> tuple[int, ...]:
    counts = Counter(RANKS.index(card[0]) + 2 for card in hand)
    ranks = sum(1 << (value - 2) for value in counts)
    matches = sum(count * (count - 1) // 2 for count in counts.values())
    order = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
    if ranks == ACE_LOW:
        order = [*order[1:], 1]
    return category(matches, ranks, len({card[1] for card in hand}) == 1), *order


def compare(a: Cards, b: Cards) -> int:
    """1 if hand `a` wins, -1 if `b` does, 0 for a tie. They may share cards, as with a common board."""
    first, second = rank(a), rank(b)
    return (first > second) - (first < second)


def best_hand(cards: Cards) -> Hand:
    """The strongest five of five, six or seven cards, in the order given."""
    return max(itertools.combinations(parse_cards(cards, 5, 7), 5), key=strength)
