import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings

from problems import triangle
from searchcore import InputError, dp
from tests.problems.files import garbled, read_all, saved, solve_file


def test_small_triangles(backend):
    assert triangle.solve([[3], [7, 4], [2, 4, 6], [8, 5, 9, 3]], backend=backend) == (23, [0, 0, 1, 2])
    assert triangle.solve([[-5]], backend=backend) == (-5, [0])
    assert triangle.solve([[0.5], [-1, -0.25]], backend=backend) == (0.25, [0, 1])


def test_other_numbers():
    assert triangle.solve([]) == (0, [])
    assert triangle.solve([[2**63], [2**63, 2**63 + 1]]) == (2**64 + 1, [0, 1])
    assert triangle.solve([np.array([200], np.uint8), np.array([1, 200], np.uint8)]) == (400, [0, 1])


def test_matches_brute_force(backend):
    for seed in range(30):
        rng = random.Random(seed)
        rows = [[rng.randint(-20, 9) for _ in range(width)] for width in range(1, 2 + seed % 9)]
        paths = [
            [0, *itertools.accumulate(turns)] for turns in itertools.product((0, 1), repeat=len(rows) - 1)
        ]
        sums = [sum(row[column] for row, column in zip(rows, path, strict=True)) for path in paths]
        total, columns = triangle.solve(rows, backend=backend)
        assert total == max(sums) == sums[paths.index(columns)]


def test_a_tall_triangle():
    rows = np.split(np.random.default_rng(0).integers(-99, 99, 1200 * 1201 // 2), np.cumsum(range(1, 1200)))
    best = rows[-1]
    for row in rows[-2::-1]:
        best = row + np.maximum(best[:-1], best[1:])
    total, columns = triangle.solve([row.tolist() for row in rows])
    assert total == best[0] == sum(row[column] for row, column in zip(rows, columns, strict=True))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[1], [2]], "row 2 of a triangle needs 2 numbers, not 1"),
        ([[1], [2, math.nan]], "row 2 must be a finite number"),
        ([1, 2], "as row 1"),
        ([[]] * 5000, "limit of 4,472"),
    ],
)
def test_bad_input(rows, message):
    with pytest.raises(InputError, match=message):
        triangle.solve(rows)


@pytest.mark.parametrize(("name", "best"), [("p018_triangle.txt", 1074), ("p067_triangle.txt", 7273)])
def test_euler_files(name, best, backend, data, capsys):
    assert solve_file(capsys, "triangle", data / "euler" / name, "--backend", backend)[1][0]["value"] == best


@pytest.mark.parametrize(
    "text", ["0.1\n-04 0.2", "A title\r\n\r\n  0.1\r\n-4 0.2 # last\r\n", "0.1,\n-4,0.2\n", "0,1\n-4;0,2\n"]
)
def test_files_as_people_save_them(text, tmp_path, capsys):
    code, (line,), _ = solve_file(capsys, "triangle", saved(tmp_path, text))
    assert (code, line["value"], line["solution"]) == (0, 0.3, [0, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\n2 3\n4 5\n", "line 3: row 3"),
        ("7,4\n2,4,6\n", "line 1: row 1"),
        ("1\n2 x", "line 2: expected a number"),
    ],
)
def test_bad_files(text, message, tmp_path, capsys):
    code, _, err = solve_file(capsys, "triangle", saved(tmp_path, text))
    assert code == 2 and message in err


@settings(max_examples=300)
@given(garbled("1\n", "2 3\n", "4"))
def test_only_input_errors_come_out(data):
    for problem in read_all(triangle.PUZZLE.read, data):
        assert triangle.PUZZLE.answer(problem, dp(problem, "max", backend="python"))[1][0] == 0
