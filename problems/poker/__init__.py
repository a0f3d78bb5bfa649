"""Five-card poker: ranking hands, settling deals, and counting the hands of each kind."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from problems.poker.counting import Hands, count_hands, problem
from problems.poker.deals import Deals, read_deals
from problems.poker.hands import CATEGORIES, best_hand, compare, parse_hand, rank
from searchcore import InputError, Option, Puzzle, Result, Source

__all__ = ["CATEGORIES", "PUZZLE", "best_hand", "compare", "count_hands", "parse_hand", "problem", "rank"]

_EXAMPLE = """\
# five cards for player one, then five for player two
AS 2D 3C 4H 5S  KH KD KC 9S 7D
9H 9C JD JS 4C  9D 9S JH JC 8D
2H 6H 8H TH QH  5C 6D 7S 8C 9D
AH KD 8S 6C 3D  AD KS 8C 6H 3S
"""


def _read(source: Source, count: bool) -> Iterator[Hands | Deals | InputError]:
    if not count:
        yield from read_deals(source)
    elif source.is_example:
        yield from map(problem, CATEGORIES)
    else:
        raise source.error("--count counts all possible hands, and reads no file")


def _answer(problem: Hands | Deals, result: Result[Any, Any]) -> tuple[int, Any]:
    if isinstance(problem, Hands):
        return result.value, CATEGORIES[problem.wanted]
    tally = problem.outcomes.count
    return result.value, {"player_one": tally(1), "player_two": tally(-1), "ties": tally(0)}


def _show(problem: Hands | Deals, result: Result[Any, Any]) -> str:
    value, solution = _answer(problem, result)
    if isinstance(problem, Hands):
        return f"{solution}: {value:,} hands"
    return "player one wins {player_one:,}, player two wins {player_two:,}, ties {ties:,}".format(**solution)


PUZZLE = Puzzle(
    "poker",
    _read,
    _EXAMPLE,
    summary="who wins each deal of five-card poker, and how many hands there are of each kind",
    options=[Option("count", "count all five-card hands by category", type=bool)],
    engine=("dp", {"objective": "sum"}),
    engines=["dp"],
    answer=_answer,
    show=_show,
)
