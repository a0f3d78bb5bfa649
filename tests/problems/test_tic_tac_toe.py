"""Tic-tac-toe's known answers."""

import pytest

from problems import tic_tac_toe
from searchcore import InputError, alpha_beta, check, minimax
from tests.problems.files import saved, solve_file


def test_it_is_a_draw_of_255168_games():
    result = minimax(tic_tac_toe.problem(), backend="native")
    assert (result.value, result.optimal, len(result.actions)) == (0, True, 9)
    assert 1 + result.stats.generated - result.stats.expanded == 255_168


def test_only_the_centre_answers_a_corner():
    game = tic_tac_toe.problem()
    result = alpha_beta(game, dict(game.successors(game.initial()))[1, 1], score_moves=True, backend="python")
    assert {move.move for move in result.moves if move.value == 0} == {(2, 2)} == {result.solution}
    assert {move.value for move in result.moves} == {0, 1}


@pytest.mark.parametrize(
    ("sizes", "value"),
    [((1, 1, 1), 1), ((2, 2, 2), 1), ((2, 2, 3), 0), ((1, 6, 3), 0), ((3, 4, 3), 1), ((4, 3, 3), 1)],
)
def test_other_sizes(sizes, value):
    assert alpha_beta(tic_tac_toe.problem(*sizes), backend="python").value == value


def test_its_hooks_are_sound():
    assert check(tic_tac_toe.problem(), native=False, max_states=300).ok


@pytest.mark.parametrize("size", [0, 31, 2.0, "3", True])
def test_a_bad_size_is_refused(size):
    with pytest.raises(InputError, match="k must be"):
        tic_tac_toe.problem(k=size)


def test_the_command_line_takes_options_or_a_file(capsys, tmp_path):
    assert solve_file(capsys, "tic_tac_toe", None, "--k", "2")[1][0]["value"] == 1
    code, lines, errors = solve_file(capsys, "tic_tac_toe", saved(tmp_path, "k,m,n\n3,2,2\n2,2,x\n2,2,2\n"))
    assert (code, [line["value"] for line in lines]) == (2, [0, None, 1])
    assert "line 3" in errors
