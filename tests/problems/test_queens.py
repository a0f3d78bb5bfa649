import contextlib
import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchcore
from problems import queens
from searchcore import InputError, Limits, SearchStopped, Source
from searchcore.cli import main
from searchcore.testing import assert_sound

COUNTS = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724]
"""OEIS A000170."""


def is_solution(columns, n):
    lines = columns, [c + r for r, c in enumerate(columns)], [c - r for r, c in enumerate(columns)]
    return sorted(columns) == list(range(n)) and all(len(set(line)) == n for line in lines)


def test_published_counts(backend):
    assert [queens.count_solutions(n, backend=backend) for n in range(len(COUNTS))] == COUNTS


def test_large_published_counts():
    assert searchcore.count_solutions(queens.problem(12), backend="native").value == 14_200
    assert queens.count_solutions(14, backend="native") == 365_596


def test_every_solution_is_listed_once(backend):
    expected = [list(p) for p in itertools.permutations(range(7)) if is_solution(p, 7)]
    assert list(searchcore.iter_solutions(queens.problem(7), backend=backend)) == expected


@pytest.mark.parametrize("n", [0, 1, 4, 8, 11, 16, 19, 20, 100])
def test_solve(backend, n):
    assert is_solution(queens.solve(n, backend=backend), n)


def test_the_formula_needs_no_wrong_turn():
    for n in range(20, 130):
        result = searchcore.backtrack(queens.problem(n), limits=Limits(nodes=n), backend="python")
        assert is_solution(result.solution, n)


def test_min_conflicts_solves_every_large_board():
    for n in range(20, 130):
        assert is_solution(queens.solve(n, backend="python"), n)
    assert is_solution(queens.solve(30_000, backend="native"), 30_000)
    assert queens.solve(500, backend="native") == queens.solve(500, backend="python")


def test_min_conflicts_is_sound():
    for n in 5, 30:
        assert_sound(queens.problem(n, local=True), native=False, max_states=300)


@pytest.mark.parametrize("engine", [searchcore.anneal, searchcore.tabu, searchcore.hill_climb])
def test_each_local_engine_places_queens(engine):
    for n in 0, 1, 4, 6, 40:
        assert is_solution(engine(queens.problem(n, local=True), target=0, backend="python").solution, n)


def test_a_board_that_is_not_repaired_in_time_is_no_answer():
    with pytest.raises(SearchStopped) as stop:
        queens.solve(1000, limits=Limits(nodes=10), backend="python")
    assert stop.value.result.solution is None


def test_two_and_three_have_no_solution(backend):
    assert queens.solve(2, backend=backend) is queens.solve(3, backend=backend) is None


def test_a_limit_raises(backend):
    with pytest.raises(SearchStopped) as stop:
        queens.count_solutions(12, backend=backend, limits=Limits(nodes=2_000))
    assert 0 < stop.value.result.value < 14_200


@pytest.mark.parametrize("n", [-1, 2.5, "8", None, True, 10**9])
def test_a_bad_size_is_refused(n):
    with pytest.raises(InputError, match="number of queens"):
        queens.solve(n)


def test_other_engines_agree():
    assert searchcore.dp(queens.problem(8), objective="count", backend="python").value == 92
    assert is_solution(searchcore.bfs(queens.problem(6), backend="python").solution, 6)


def test_the_drawing_crosses_out_attacked_squares():
    events = []
    searchcore.backtrack(board := queens.problem(4), observer=events.append)
    dead_end = next(event.state for event in events if event.kind == "prune")
    assert queens.PUZZLE.draw(board, dead_end) == ["♛...", "..♛.", "xxxx", "x.xx"]


@pytest.mark.parametrize(
    ("arguments", "code", "value"),
    [
        ("--n 6", 0, 6),
        ("--count", 0, 92),
        ("--n 7 --count --engine count_solutions", 0, 40),
        ("--n 3", 1, None),
        ("--n 50", 0, 50),
        ("--n 50 --engine backtrack", 0, 50),
        ("--n 8 --engine anneal", 0, 0),
        ("--n 3 --engine tabu", 1, None),
    ],
)
def test_command_line(capsys, arguments, code, value):
    assert main(["solve", "queens", "--json", *arguments.split()]) == code
    assert json.loads(capsys.readouterr().out)["value"] == value


def test_a_file_of_sizes(tmp_path, capsys):
    (path := tmp_path / "sizes.txt").write_text("# sizes\r\n5\r\nsix\r\n6  # small\r\n", encoding="utf-16")
    assert main(["solve", "queens", str(path), "--count", "--json"]) == 2
    assert [json.loads(line).get("value") for line in capsys.readouterr().out.splitlines()] == [10, None, 4]


@given(st.binary(max_size=30) | st.text("0123456789-,. #e\n", max_size=12).map(str.encode))
def test_the_reader_raises_only_input_errors(content):
    with contextlib.suppress(InputError):
        for item in queens.PUZZLE.read(Source.from_bytes(content), n=None):
            assert isinstance(item, InputError | searchcore.Problem | searchcore.LocalProblem)
