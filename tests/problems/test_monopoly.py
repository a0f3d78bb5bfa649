import pytest

from problems import monopoly
from searchcore import InputError, dp
from tests.problems.files import saved, solve_file


def top_three(chances):
    return sorted(range(40), key=lambda square: -chances[square])[:3]


def test_six_sides(backend):
    chances = monopoly.landing_probabilities(backend=backend)
    assert top_three(chances) == [10, 24, 0]
    assert [round(100 * chances[square], 3) for square in (10, 24, 0)] == [6.242, 3.184, 3.095]
    assert chances[30] == 0 and sum(chances) == pytest.approx(1) and {type(p) for p in chances} == {float}


def test_four_sides():
    assert top_three(monopoly.landing_probabilities(4)) == [10, 15, 24]


def test_cards_send_the_token_to_the_next_railway_and_utility():
    assert [monopoly.card_moves(square)[6:] for square in (7, 22, 36)] == [
        (15, 15, 12, 4),
        (25, 25, 28, 19),
        (5, 5, 12, 33),
    ]


@pytest.mark.parametrize("sides", [1, 2, 6, 30])
def test_a_game_agrees_with_the_chain(sides):
    played = monopoly.simulate(200_000, 1, sides)
    assert played == pytest.approx(monopoly.landing_probabilities(sides), abs=0.002)


def test_a_seed_repeats_a_game():
    assert monopoly.simulate(500, 7) == monopoly.simulate(500, 7) != monopoly.simulate(500, 8)


def test_the_engine_sums_the_chance_after_some_rolls(backend):
    def chance(square, rolls):
        return dp(monopoly.problem(6, square, rolls), "sum", backend=backend).value

    # Jail in one roll: Community Chest by a two, or Chance by a seven, and then one card in sixteen.
    assert chance(10, 1) == pytest.approx((3 + 1 / 16 + 6 / 16) / 36)
    assert chance(10, 80) == pytest.approx(0.06242, abs=1e-5)


@pytest.mark.parametrize("sides", [0, -1, 2.5, "6", 10**9])
def test_bad_dice(sides):
    with pytest.raises(InputError, match="sides must be a whole number"):
        monopoly.landing_probabilities(sides)
    with pytest.raises(InputError, match="sides must be a whole number"):
        monopoly.simulate(10, 0, sides)


def test_command_line(tmp_path, capsys):
    code, (line,), _ = solve_file(capsys, "monopoly", None, "--sides", "4")
    assert (code, top_three(line["solution"]), line["value"]) == (0, [10, 15, 24], line["solution"][10])
    assert solve_file(capsys, "monopoly", saved(tmp_path, "4"))[0] == 2
