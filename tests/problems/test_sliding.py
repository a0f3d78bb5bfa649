import pickle
import random
from functools import cache
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import searchcore
from problems import sliding
from problems.sliding import (
    PUZZLE,
    apply_move,
    apply_moves,
    inversions,
    is_solvable,
    make_board,
    manhattan,
    solve,
)
from searchcore import InputError, Limits, SearchStopped, Status
from tests.problems.oracle import ENGINES, agrees_with_networkx, command, mangled, only_input_errors, saved

HARDEST = (8, 6, 7, 2, 5, 4, 3, 0, 1)


def slides(board, width):
    blank = board.index(0)
    for cell, tile in enumerate(board):
        if abs(cell // width - blank // width) + abs(cell % width - blank % width) == 1:
            yield tuple(0 if each == tile else each or tile for each in board)


@cache
def graph_of(size, width):
    return nx.Graph({board: list(slides(board, width)) for board in permutations(range(size))})


def scramble(goal, width, moves, seed):
    rng, board, before = random.Random(seed), tuple(goal), None
    for _ in range(moves):
        board, before = rng.choice([each for each in slides(board, width) if each != before]), board
    return board


def ordered(size):
    return (*range(1, size), 0)


@pytest.mark.parametrize("engine", ENGINES)
@given(st.permutations(range(6)), st.sampled_from([2, 3]), st.integers(0, 40), st.integers(0, 99))
def test_every_engine_agrees_with_networkx(engine, goal, width, moves, seed):
    board = scramble(goal, width, moves, seed)
    problem = sliding.problem(board, goal, width=width)
    result = agrees_with_networkx(engine, problem, graph_of(6, width), board, tuple(goal))
    assert apply_moves(board, result.actions, width=width) == tuple(goal) == result.solution


@pytest.mark.parametrize(("size", "width"), [(4, 2), (6, 2), (6, 3), (4, 1), (4, 4), (1, 1)])
def test_parity_says_exactly_what_is_reachable(size, width):
    graph = graph_of(size, width)
    for goal in (ordered(size), tuple(range(size))[::-1]):
        lengths = nx.single_source_shortest_path_length(graph, goal)
        for board in graph:
            assert is_solvable(board, goal, width=width) == (board in lengths)
            moves = solve(board, goal, width=width)
            assert (None if moves is None else len(moves)) == lengths.get(board)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_unsolvable_board_is_unsolvable_on_every_engine(engine):
    assert ENGINES[engine](sliding.problem((2, 1, 3, 0)), backend="python").status is Status.UNSOLVABLE


def test_the_known_boards(backend):
    moves = solve(HARDEST, backend=backend)
    assert (len(moves), apply_moves(HARDEST, moves)) == (31, ordered(9))
    assert solve(ordered(16), backend=backend) == ""
    assert solve((*range(1, 14), 15, 14, 0), limits=Limits(nodes=0)) is None
    assert solve([[1, 2, 3], [4, 0, 5]]) == "R"


@given(st.permutations(range(12)))
def test_inversions_and_manhattan(board):
    assert inversions(board) == sum(a > b > 0 for a, b in combinations(board, 2))
    grid, goal = np.reshape(board, (3, 4)), np.reshape(ordered(12), (3, 4))
    away = sum(np.abs(np.argwhere(grid == tile) - np.argwhere(goal == tile)).sum() for tile in range(1, 12))
    assert manhattan(board, width=4) == manhattan(grid, goal) == away


def test_moves_slide_the_blank():
    assert make_board(np.array([[1, 2], [0, 3]])) == (1, 2, 0, 3)
    assert apply_move((1, 2, 0, 3), "U") == (0, 2, 1, 3)
    assert apply_moves((1, 2, 0, 3), "URD") == (2, 3, 1, 0)
    for move in ("L", "D", "X", "", "UR", None):
        with pytest.raises(InputError, match="move 1"):
            apply_move((1, 2, 0, 3), move)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ([()], {}, "no tiles"),
        ([(1, 1, 2, 0)], {}, "lacks 3"),
        ([(1, 2, 3, 4)], {}, "lacks 0"),
        ([(1.5, 2, 3, 0)], {}, "whole numbers"),
        ([None], {}, "whole numbers"),
        ([range(6)], {}, "width"),
        ([range(6)], {"width": 4}, "width 4"),
        ([range(6)], {"width": 0}, "width 0"),
        ([[[1, 2], [0]]], {}, "differ in length"),
        ([range(10**12)], {}, "more than 10,000"),
        ([range(4), range(9)], {}, "goal"),
        ([range(4), "last"], {}, "blank-last"),
        ([range(4)], {"weight": 0.5}, "weight"),
    ],
)
def test_bad_arguments(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        solve(*arguments, **options)


@pytest.mark.parametrize(("size", "width"), [(6, 3), (8, 2), (9, 3), (12, 4), (12, 3), (20, 5)])
def test_pattern_databases_keep_answers_optimal_for_any_goal(size, width):
    rng = random.Random(size + width)
    for seed, blank in enumerate([0, size - 1] if size > 9 else range(size)):
        goal = rng.sample(range(1, size), size - 1)
        goal.insert(blank, 0)
        board = scramble(goal, width, 30, seed)
        plain, informed = (sliding.problem(board, goal, width=width, patterns=each) for each in (False, True))
        assert informed.solution(informed.initial()) == plain.solution(plain.initial()) == board
        assert informed.heuristic(informed.initial()) >= manhattan(board, goal, width=width)
        result, native = (searchcore.astar(informed, backend=each) for each in ("python", "native"))
        assert native.states == result.states
        assert result.value == searchcore.astar(plain).value
        assert apply_moves(board, result.actions, width=width) == tuple(goal)


@pytest.mark.slow
def test_korfs_hundred(capsys, data):
    file = data / "sliding" / "korf100.txt"
    code, records, _ = command(capsys, "sliding", file, "--goal", "blank-first", "--backend", "native")
    published = np.loadtxt(data / "sliding" / "korf100_optimal.txt", dtype=int)[:, 1].tolist()
    assert (code, [record["value"] for record in records]) == (0, published)
    assert np.mean([record["stats"]["generated"] for record in records]) <= 1_500_000
    boards = np.loadtxt(file, dtype=int)[:, 1:]
    for board, record in zip(boards, records, strict=True):
        assert apply_moves(board, record["solution"]) == tuple(range(16))

    # Half a turn, with the tiles renumbered, is the same puzzle for the default goal, on the same tables.
    turned = -boards[0][::-1] % 16
    assert len(solve(turned)) == published[0]
    problems = sliding.problem(boards[0], "blank-first"), sliding.problem(turned)
    assert sum({id(table): table.nbytes for each in problems for table in each.tables}.values()) <= 100e6
    assert len(pickle.dumps(problems[0])) < 1000


def test_an_easy_board_needs_no_tables():
    assert not hasattr(sliding.problem(scramble(ordered(16), 4, 20, 1)), "tables")


def test_a_weight_gives_a_bounded_answer_on_five_by_five(capsys, tmp_path):
    board = scramble(ordered(25), 5, 2000, 1)
    code, [record], _ = command(capsys, "sliding", saved(tmp_path, "b.txt", str(board)), "--weight", 3)
    assert (code, record["optimal"]) == (0, False)
    assert apply_moves(board, record["solution"]) == ordered(25)
    near = scramble(ordered(25), 5, 24, 2)
    assert len(solve(near)) <= len(solve(near, weight=2)) <= 2 * len(solve(near))


@pytest.mark.parametrize("limits", [Limits(nodes=50), Limits(seconds=0)])
def test_a_limit_is_not_a_no(limits):
    with pytest.raises(SearchStopped):
        solve(scramble(ordered(14), 7, 999, 1), width=7, limits=limits)


@pytest.mark.parametrize(
    "contents",
    [
        "1 2 3 4 0 6 7 5 8",
        "123406758\n",
        "My board\n1.0,2.0,3.0\n4.0,0.0,6.0\n7.0,5.0,8.0  (easy)\n",
        "9  1 2 3 4 0 6 7 5 8  # numbered\r\n",
        "1: 1,2,3,4,0,6,7,5,8",
        "[[1, 2, 3], [4, 0, 6], [7, 5, 8]]",
        "Puzzle 1\n1 2 3\n4 _ 6\n7 5 8\n".encode("utf-16"),
        "3\n 1  2  3\n\n 4  0  6\n\n 7  5  8\n",
        "1;2;3\r4;;6\r7;5;8",
        "123\n406\n758\n",
        "+---+---+---+\n| 1 | 2 | 3 |\n| 4 | . | 6 |\n| 7 | 5 | 8 |\n+---+---+---+\n",
        'name,Board,moves\nfirst,"1 2 3 4 0 6 7 5 8",2\n',
    ],
)
def test_boards_as_people_save_them(capsys, tmp_path, contents):
    code, [record], _ = command(capsys, "sliding", saved(tmp_path, "board.txt", contents))
    assert (code, record["value"], record["solution"]) == (0, 2, "DR")


@pytest.mark.parametrize(
    ("contents", "flags", "solutions"),
    [
        ("1 0 2 3\n4 5 6 7\n8 9 10 11\n12 13 14 15\n", ["--goal", "blank-first"], ["L"]),
        ("1 2 0 3\n1 0 3 2\n", [], ["R", "D"]),
        ("1 2\n0 3\n1 0\n3 2\n1 2 3\n4 0 5\n", [], ["R", "D", "R"]),
        ("1 2 3 4 0 5\n7 1 2 0 4 5 3\n", ["--width", 3], ["R", "D"]),
        ("1 2 3 0\n", ["--goal", "1,2,0,3"], ["L"]),
        ("1 2 0 3\n1 2 2 3\n1 2 three 0\n1 0 3 2\n", [], ["R", None, None, "D"]),
        ("1 2\n0 3\n\n1 1\n0 3\n\n1 0\n3 2\n", [], ["R", None, "D"]),
        ("1 2 3 4 0 5\n", [], [None]),
    ],
)
def test_layouts_and_bad_boards_among_good(capsys, tmp_path, contents, flags, solutions):
    code, records, err = command(capsys, "sliding", saved(tmp_path, "boards.txt", contents), *flags)
    assert [record.get("solution") for record in records] == solutions
    assert (code, err.count("line ")) == (2 * (None in solutions), solutions.count(None))


def test_the_wrong_goal_gets_a_hint_and_a_solution_gets_a_picture(capsys, tmp_path):
    code, [record], _ = command(capsys, "sliding", saved(tmp_path, "b.txt", str(list(range(16)))))
    assert code == 1
    assert "--goal blank-first" in record["reason"]
    assert command(capsys, "sliding", "--png", tmp_path / "moves.png")[0] == 0
    assert len(Image.open(tmp_path / "moves.png").getcolors(10**6)) > 3


@settings(max_examples=300)
@given(mangled("1 2 3\n4 0 6\n7 5 8\n", "1 1 2 3 4 0 6 7 5 8\n", "id,board\n1,1 2 0 3\n"), st.integers(0, 4))
def test_any_file_gives_boards_or_input_errors(contents, width):
    only_input_errors(lambda source: PUZZLE.read(source, None, width or None, 1, "manhattan"), contents)


def test_a_tables_goals_and_widths_are_used(capsys, tmp_path):
    table = "board,goal,width\n1 2 3 0,1 2 0 3,\n1 0 2 3,blank-first,\n1 2 3 4 0 5,,3\n1 2 3 0,soon,\n"
    _, records, err = command(capsys, "sliding", saved(tmp_path, "boards.csv", table))
    assert [record["solution"] for record in records] == ["L", "L", "R", None] and "line 5" in err


def test_a_named_board_is_not_taken_for_a_title(capsys, tmp_path):
    code, records, _ = command(capsys, "sliding", saved(tmp_path, "b.txt", "hard 867254301\n123406758\n"))
    assert (code, [record["status"] for record in records]) == (2, ["error", "solved"])
