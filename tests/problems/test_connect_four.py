"""Connect Four: published scores, the bitboards against the plain rules, and its files."""

import random

import pytest
from hypothesis import given

from problems import connect_four
from problems.connect_four import PUZZLE, ConnectFour
from searchcore import InputError, Source, alpha_beta, check
from searchcore.cli import main
from tests.problems.files import garbled, saved, solve_file

DRAWN = "547125662261271266215743771576315353334444"


@pytest.mark.parametrize(
    ("name", "count"),
    [("Test_L3_R1", 100), ("Test_L2_R1", 50), ("Test_L1_R1", 30), ("Test_L2_R2_head200", 10)],
)
def test_a_sample_of_the_published_scores(data, name, count):
    for line in (data / "connect4" / name).read_text().splitlines()[:count]:
        moves, score = line.split()
        assert connect_four.solve(moves, backend="native") == int(score), moves


def random_lines(count):
    """Games that put off their end, as the moves and each position's plain and fast states."""
    plain, fast, rng = ConnectFour(), connect_four.problem(), random.Random(0)
    for _ in range(count):
        line = [((), plain.initial(), fast.initial())]
        while plain.outcome(line[-1][1]) is None:
            moves, board, bits = line[-1]
            steps = list(plain.successors(board))
            move, after = rng.choice([step for step in steps if plain.outcome(step[1]) is None] or steps)
            line.append(((*moves, move), after, dict(fast.successors(bits))[move]))
        yield line


def test_the_bitboards_keep_the_plain_rules():
    plain, fast = ConnectFour(), connect_four.problem()
    for line in random_lines(20):
        for moves, board, bits in line:
            assert (fast.board(bits), fast.outcome(bits)) == (board, plain.outcome(board)), moves
            assert fast.player(bits) == plain.player(board)
            assert sorted(dict(fast.successors(bits))) == sorted(dict(plain.successors(board)))
            assert abs(fast.evaluate(bits)) < 1


def test_the_hooks_change_no_score():
    for line in random_lines(25):
        for moves, _, bits in line[33:-1:3]:
            truth = alpha_beta(ConnectFour(moves), backend="python").value
            least, most = connect_four.problem().bounds(bits)
            assert least <= truth == alpha_beta(connect_four.problem(moves), backend="python").value <= most
    assert check(connect_four.problem(), native=False, max_states=300).ok


@pytest.mark.parametrize(("moves", "score"), [("4455", 18), ("44553", -18), ("1212121", -18), (DRAWN, 0)])
def test_the_score_is_for_the_player_to_move(moves, score):
    assert connect_four.solve(moves, backend="python") == connect_four.solve(map(int, moves)) == score


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("4483", "move 3 is '8', but the columns are 1 to 7"),
        ("4403 1", "move 3 is '0'"),
        ("4444444", "move 7 is in column 4, which is full"),
        ("12121212", "move 8 comes after move 7 won the game"),
        (DRAWN + "1", "move 43 comes after the board was full"),
        ("2.25258E+36 -1", "keep the moves as text"),
        ("4455 x", "'x'"),
        ("4455 19", "19"),
        ("4 4 5 5", "with no spaces"),
    ],
)
def test_a_bad_line_is_named_and_costs_only_itself(line, cause, capsys, tmp_path):
    code, lines, errors = solve_file(capsys, "connect_four", saved(tmp_path, f"4455\n{line}\n44553 -18\n"))
    assert (code, [each["value"] for each in lines]) == (2, [18, None, -18])
    assert "line 2: " in errors and cause in errors


@pytest.mark.parametrize(
    "text",
    [
        "4455 18\r\n44553\t-18",
        "# two\n\n4455,18\n44553,\n",
        "Score;Moves\n18;4455\n;44553\n",
        "moves\n4455\n44553\n",
    ],
)
def test_files_as_people_save_them(text):
    assert [game.moves for game in PUZZLE.read(Source.from_text(text))] == [(4, 4, 5, 5), (4, 4, 5, 5, 3)]


@given(garbled("4455", "1212121", "-", "moves", "score"))
def test_any_file_gives_games_or_input_errors(text):
    try:
        items = list(PUZZLE.read(Source.from_bytes(text)))
    except InputError as error:
        items = [error]
    assert all(isinstance(item, ConnectFour | InputError) for item in items)


def test_people_see_each_columns_score_and_a_wrong_one_in_the_file(capsys, tmp_path):
    assert main(["solve", "connect_four", str(saved(tmp_path, DRAWN[:36] + " 3\n")), "--score-moves"]) == 0
    out = capsys.readouterr().out
    expected = alpha_beta(ConnectFour(tuple(map(int, DRAWN[:36]))), score_moves=True)
    assert all(f"{move.move}: {move.value}" in out for move in expected.moves)
    assert "the file gives the score 3, which is wrong" in out
