import itertools
from collections import Counter

import pytest
from hypothesis import given, settings

from problems import poker
from searchcore import InputError
from tests.problems.files import garbled, read_all, saved, solve_file

ASCENDING = [
    "2C 3D 4H 5S 7C",
    "QC KD AH 2S 3C",
    "AC KD QH JS 9C",
    "2C 2D AH KS QC",
    "5H 5C 6S 7S KD",
    "5H 5C 6S 8S KD",
    "2C 2D KH KS AC",
    "3C 3D KH KS 2C",
    "3C 3D KH KS 4C",
    "2C 2D 2H 3S 4C",
    "AC 2D 3H 4S 5C",
    "2C 3D 4H 5S 6C",
    "TC JD QH KS AC",
    "2C 3C 4C 5C 7C",
    "2C 2D 2H AS AC",
    "3C 3D 3H 2S 2C",
    "2C 2D 2H 2S 3C",
    "2C 2D 2H 2S 4C",
    "AC 2C 3C 4C 5C",
    "2C 3C 4C 5C 6C",
    "TC JC QC KC AC",
]


def test_hands_are_ordered_by_strength():
    for weaker, stronger in itertools.combinations(map(poker.parse_hand, ASCENDING), 2):
        assert poker.rank(weaker) < poker.rank(stronger)
        assert (poker.compare(weaker, stronger), poker.compare(stronger, weaker)) == (-1, 1)
    assert poker.compare("AH KD 8S 6C 3D", "3s 6h 8c ks ad") == 0


def test_there_are_7462_strengths():
    """The published numbers of distinct hands in each category."""
    strengths = set()
    for ranks in itertools.combinations_with_replacement("23456789TJQKA", 5):
        if len(set(ranks)) > 1:
            strengths.add(poker.rank(map("".join, zip(ranks, "CDHSC", strict=True))))
        if len(set(ranks)) == 5:
            strengths.add(poker.rank(rank + "S" for rank in ranks))
    counts = Counter(strength[0] for strength in strengths)
    assert [counts[category] for category in range(9)] == [1277, 2860, 858, 858, 10, 1277, 156, 156, 10]


def test_the_engine_counts_all_hands(backend):
    counts = poker.count_hands(backend=backend)
    assert list(counts.values()) == [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5108, 3744, 624, 40]
    assert counts["full house"] == 3744 and sum(counts.values()) == 2_598_960


@pytest.mark.parametrize(
    ("cards", "best"),
    [
        ("6C 7C 8C 9C TC 5C JS", "6C 7C 8C 9C TC"),
        ("AS 2D 3C 4H 5S KD KH", "AS 2D 3C 4H 5S"),
        ("AS 2D 3C 4H 5S 6D KH", "2D 3C 4H 5S 6D"),
        ("2S 2D 9C 9H KS KD 7H", "9C 9H KS KD 7H"),
    ],
)
def test_best_hand(cards, best):
    assert poker.best_hand(cards) == poker.best_hand(poker.parse_hand(cards)) == poker.parse_hand(best)


@pytest.mark.parametrize(
    ("hand", "message"),
    [
        ("5H 5h 6S 7S KD", "5H is repeated"),
        ("5H 1C 6S 7S KD", "unknown card '1C'"),
        ("5H 5X 6S 7S KD", "unknown card '5X'"),
        ("5H 5C 6S 7S", "found 4"),
        ([1, 2, 3, 4, 5], "unknown card 1"),
        (None, "expected cards"),
    ],
)
def test_bad_hands(hand, message):
    for function in poker.parse_hand, poker.rank, poker.best_hand:
        with pytest.raises(InputError, match=message):
            function(hand)


def test_euler_54(backend, data, capsys):
    code, (line,), _ = solve_file(capsys, "poker", data / "euler/p054_poker.txt", "--backend", backend)
    assert (code, line["value"], line["solution"]) == (
        0,
        376,
        {"player_one": 376, "player_two": 624, "ties": 0},
    )


def test_a_bad_deal_is_reported_and_the_rest_are_counted(tmp_path, capsys):
    text = "Friday game\nas,2♦,3c,4h,5s;KH KD 10C 9S 7D\nAS 2D 3C 4H 5S AS KD KC 9S 7D\n"
    code, lines, err = solve_file(capsys, "poker", saved(tmp_path, text, "utf-16"))
    assert (code, lines[-1]["value"]) == (2, 1) and "line 3: the card AS is repeated" in err


def test_counting_from_the_command_line(capsys):
    code, lines, _ = solve_file(capsys, "poker", None, "--count")
    assert (code, lines[-1]["solution"], lines[-1]["value"], len(lines)) == (0, "straight flush", 40, 9)


@settings(max_examples=200)
@given(garbled("AS 2D 3C 4H 5S", "KH KD KC 9S 7D", "10♠"))
def test_only_input_errors_come_out(data):
    for problem in read_all(poker.PUZZLE.read, data, count=False):
        assert problem.answer["ties"] == 0 < sum(problem.answer.values())
