"""`play` and `match`, from Python and from the command line."""

import io
import json
import sys

import pytest

from problems import tic_tac_toe
from searchcore import InputError, Limits, Result, Status, match, play
from searchcore.cli import main
from searchcore.lab.games.match import Match, Played
from tests.engines.games.samples import Graph, Nim


def played(game, typed, **settings):
    """The score, and all that was said."""
    answers, said = iter(typed), []
    score = play(game, ask=lambda prompt: next(answers), say=said.append, backend="python", **settings)
    return score, "\n".join(said)


def test_a_person_who_errs_loses_and_one_who_does_not_wins():
    score, said = played(Nim((1, 2)), ["(1, 1)", "1 1", "0,1"])
    assert score == 1 and "You win" in said
    score, said = played(Nim((1, 2)), ["1,2"])
    assert score == -1 and "alpha_beta plays 0,1" in said and "alpha_beta wins" in said
    assert played(Nim((1, 1)), ["#1"], person=1, engine="mcts")[0] == -1


def test_a_slip_is_asked_again_and_a_move_can_be_undone():
    score, said = played(tic_tac_toe.problem(), ["", "undo", "9,9", "1,1", "1,1", "undo", "2 2", "QUIT"])
    assert score is None
    assert said.count("is not one of the moves") == 3 and "no move to undo" in said
    assert said.count(". . .\n. . .\n. . .") == 3 and "X . .\n. O .\n. . ." in said


def test_extra_turns_and_repetition():
    game = Graph([[1], [2, 3], [0], []], [0, 0, 1, 0], [False] * 3 + [True], [0, 0, 0, -1], [(-1, 1)] * 4)
    score, said = played(game, ["1", "2"])
    assert score == 0 and "the position has repeated" in said


def test_perfect_play_never_loses_and_the_sides_alternate():
    result = match(tic_tac_toe.problem(), ["alpha_beta", "random"], 10, backend="python")
    assert (result.losses, result.wins + result.draws) == (0, 10) and result.wins > 5
    assert [game.side for game in result.games] == [0, 1] * 5
    assert all(game.score in (0, 1 - 2 * game.side) for game in result.games)
    assert f"{result.wins} wins" in str(result) and "95% confidence interval" in str(result)


def test_one_seed_gives_one_match():
    def games(seed):
        return match(Nim((3, 4, 5)), ["mcts:simulations=20", "random"], 6, seed=seed, backend="python").games

    assert games(1) == games(1) != games(2)


def test_engines_without_a_seed_get_shared_random_openings():
    settings = {"engines": ["alpha_beta:depth=1", "alpha_beta:depth=2"], "games": 12, "backend": "python"}
    openings = [game.moves[:2] for game in match(tic_tac_toe.problem(), **settings).games]
    assert openings[::2] == openings[1::2] and len(set(openings)) > 3
    assert "Only 2 of the games differ" in str(match(tic_tac_toe.problem(), random_moves=0, **settings))
    assert match(tic_tac_toe.problem(), max_moves=3, **settings).draws == 12


def test_the_interval_is_wilsons():
    """81 of 263 is an example in Newcombe's comparison of intervals for a proportion."""
    result = Match(("a", "b"), (Played(0, (), 1),) * 81 + (Played(1, (), 1),) * 182)
    assert result.interval == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_game_that_does_not_compile_is_played_in_python(capsys):
    class Noisy(Nim):
        def player(self, state):
            print(end="")
            return state[1]

    assert match(Noisy((1, 2)), ["minimax", "minimax"], 2, random_moves=0).wins == 1


def cheat(game, state):
    return Result(Status.SOLVED, actions=("all of them",))


@pytest.mark.parametrize(
    ("engines", "settings", "words"),
    [
        (["mcts"], {}, "two engines"),
        (["astar", "mcts"], {}, "astar does not play games"),
        ([cheat, "random"], {}, "not a legal move"),
        (["minimax", "random"], {"limits": Limits(nodes=1)}, "found no move"),
        (["mcts", "random"], {"games": 0}, "games must be"),
    ],
)
def test_a_match_that_cannot_be_played(engines, settings, words):
    with pytest.raises(InputError, match=words):
        match(Nim((2, 3)), engines, backend="python", **settings)


def test_the_commands_play_a_built_in_game(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("4\n"))
    assert main(["play", "connect_four", "--engine", "alpha_beta:depth=2", "--backend", "python"]) == 0
    assert ". . . . . . .\n1 2 3 4 5 6 7" in capsys.readouterr().out
    command = ["match", "connect_four", "--engines", "alpha_beta:depth=3", "random", "--games", "4", "--json"]
    assert main([*command, "--backend", "python"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["schema"], record["wins"], record["losses"], len(record["games"])) == (1, 4, 0, 4)
    assert main(["play", "queens"]) == 2
    assert "not a game for two players" in capsys.readouterr().err


def test_a_new_game_is_solved_checked_and_played(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n" * 21))
    assert main(["new", "last_stick", "--kind", "game"]) == 0
    (tmp_path / "bare_stick.py").write_text("from last_stick import LastStick\ngame = LastStick(8)\n")
    for engine in "minimax", "alpha_beta", "mcts":
        assert main(["solve", "bare_stick.py:game", "--engine", engine, "--json", "--backend", "python"]) == 0
        assert json.loads(capsys.readouterr().out.splitlines()[-1])["value"] == -1
    assert main(["solve", "last_stick.py:PUZZLE", "--backend", "python"]) == 0
    assert "solved: value 1, optimal" in capsys.readouterr().out
    assert main(["play", "bare_stick.py:game", "--backend", "python"]) == 0
    assert "alpha_beta wins" in capsys.readouterr().out
    assert pytest.main(["-q", "-p", "no:cacheprovider", "test_last_stick.py"]) == 0


def test_a_limit_of_no_nodes_is_not_taken_for_no_limit():
    with pytest.raises(InputError, match="nodes limit of 0"):
        match(Nim((3, 4)), ["alpha_beta", "random"], 2, limits=Limits(nodes=0), backend="python")
