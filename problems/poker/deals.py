"""Files of deals between two players, and their tally."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence

import attrs

from problems._numbers import MOST_ROWS
from problems.poker.hands import parse_cards, spelling, strength
from searchcore import InputError, Problem, Source


@attrs.frozen
class Deals(Problem[bool, int]):
    """Pick one deal. It weighs 1 if player one wins it, so `dp(..., "sum")` is that player's wins."""

    outcomes: Sequence[int]

    def initial(self) -> bool:
        return False

    def is_goal(self, state: bool) -> bool:
        return state

    def successors(self, state: bool) -> Iterator[tuple[int, bool, int]]:
        for deal in range(len(self.outcomes)):
            yield deal, True, int(self.outcomes[deal] > 0)


def read_deals(source: Source) -> Iterator[Deals | InputError]:
    """An error for each line that is not ten different cards, and then the deals of all other lines."""
    outcomes, in_title = array("q"), True
    for line, cells in source.rows():
        words = [word for cell in cells for word in cell.split() if word != "|"]
        if in_title and not any(map(spelling, words)):
            continue
        in_title = False
        if len(outcomes) == MOST_ROWS:
            raise source.error(f"there are more deals than the limit of {MOST_ROWS:,}", line)
        try:
            cards = parse_cards(words, 10, 10)
        except InputError as error:
            yield source.error(error.cause, line)
            continue
        first, second = strength(cards[:5]), strength(cards[5:])
        outcomes.append((first > second) - (first < second))
    if outcomes:
        yield Deals(outcomes)
