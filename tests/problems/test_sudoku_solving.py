import copy
import random

import numpy as np
import pytest

from problems import sudoku
from searchcore import Limits, SearchStopped, backtrack
from searchcore.csp import AllDifferent
from tests.problems.sudoku_verifier import ANSWER, HARD, brute_count, rows, solves


def empty(size=9):
    return [[0] * size for _ in range(size)]


def test_the_hard_puzzle_and_its_input_is_left_alone(backend):
    grid = rows(HARD)
    assert sudoku.solve(grid, backend=backend) == rows(ANSWER)
    assert grid == rows(HARD)
    assert solves(grid, sudoku.solve(np.array(grid, np.uint8), backend=backend))
    full = rows(ANSWER)
    assert sudoku.solve(full, backend=backend) == full
    assert sudoku.solve(full, backend=backend) is not full


def test_peers_candidates_and_validity():
    assert all(len(set(sudoku.peers(r, c))) == 20 for r in range(9) for c in range(9))
    assert {(4, 0), (0, 4), (3, 5)} < set(sudoku.peers(4, 4))
    assert (4, 4) not in set(sudoku.peers(4, 4))
    assert sudoku.candidates(rows(HARD), 0, 1) == {1, 2, 4, 6}
    assert sudoku.candidates(rows(HARD), 0, 0) == {8}
    assert sudoku.is_valid(rows(HARD))
    assert not sudoku.is_solved(rows(HARD))
    assert sudoku.is_solved(rows(ANSWER))
    assert not sudoku.is_solved([[1] * 9] * 9)
    with pytest.raises(sudoku.SudokuError):
        sudoku.peers(9, 0)


@pytest.mark.parametrize("other", [(0, 8), (8, 0), (1, 1)])
def test_clashing_givens_need_no_search(backend, other):
    grid = empty()
    grid[0][0] = grid[other[0]][other[1]] = 5
    assert not sudoku.is_valid(grid)
    assert sudoku.solve(grid, backend=backend, limits=Limits(nodes=0)) is None
    assert sudoku.count_solutions(grid, 5, backend=backend) == 0
    assert sudoku.solve_many([grid] * 9, backend=backend) == [None] * 9


def test_a_valid_board_with_no_solution(backend):
    grid = rows(HARD)
    grid[0][1] = 2
    assert sudoku.is_valid(grid)
    assert sudoku.solve(grid, backend=backend) is None


def test_counting(backend):
    two = rows(ANSWER)
    r1, r2, c1, c2 = next(
        (a, b, c, d)
        for a in range(9)
        for b in range(a // 3 * 3, a)
        for c in range(9)
        for d in range(c)
        if two[a][c] == two[b][d] and two[a][d] == two[b][c]
    )
    two[r1][c1] = two[r1][c2] = two[r2][c1] = two[r2][c2] = 0
    assert [sudoku.count_solutions(two, limit, backend=backend) for limit in (0, 1, 2, 9)] == [0, 1, 2, 2]
    assert sudoku.count_solutions(empty(), 25, backend=backend) == 25
    assert sudoku.count_solutions(empty(4), None, backend=backend) == 288


@pytest.mark.parametrize("size", [4, 6])
def test_small_boards_match_brute_force(backend, size):
    chance, grids = random.Random(size), []
    full = sudoku.solve(empty(size))
    for _ in range(36):
        grid = [[digit * (chance.random() < 0.45) for digit in row] for row in full]
        grid[0][chance.randrange(size)] = chance.randint(0, size)
        grids.append(grid)
    for grid, answer in zip(grids, sudoku.solve_many(grids, backend=backend), strict=True):
        count = brute_count(grid)
        assert sudoku.count_solutions(grid, None, backend=backend) == count
        assert solves(grid, answer) if count else answer is None


@pytest.mark.parametrize("size", [4, 6, 9, 16, 25])
def test_generated_puzzles_have_one_solution(size):
    puzzle = sudoku.generate(7, size, backend="native")
    assert sudoku.count_solutions(puzzle, 2, backend="python") == 1
    assert solves(puzzle, sudoku.solve(puzzle, backend="native"))
    assert sum(map(bool, np.ravel(puzzle))) < 0.7 * size * size
    assert sudoku.parse_grid(sudoku.format_grid(puzzle)) == puzzle


def test_a_seed_gives_one_puzzle_on_both_back_ends():
    puzzle = sudoku.generate(3, 6, backend="python")
    assert puzzle == sudoku.generate(3, 6, backend="native") != sudoku.generate(4, 6)
    assert brute_count(puzzle) == 1


def test_solve_many_takes_any_mix(backend):
    grids = [rows(ANSWER), empty(4), np.array(rows(ANSWER)), empty(16), tuple(map(tuple, empty(6)))]
    before = copy.deepcopy(grids[0])
    assert all(map(solves, grids, sudoku.solve_many(iter(grids), backend=backend)))
    assert grids[0] == before
    assert sudoku.solve_many([], backend=backend) == []
    assert sudoku.solve_many(np.array([rows(ANSWER)] * 2), backend=backend) == [rows(ANSWER)] * 2
    assert sudoku.solve_many([np.array(rows(ANSWER))], backend=backend) == [rows(ANSWER)]


def test_limits_raise(backend):
    with pytest.raises(SearchStopped):
        sudoku.solve(rows(HARD), backend=backend, limits=Limits(nodes=2))
    with pytest.raises(SearchStopped):
        sudoku.solve_many([rows(HARD)] * 9, backend=backend, limits=Limits(nodes=2))


def test_a_variant_adds_constraints_to_its_own_copy(backend):
    problem = sudoku.problem(empty())
    problem.add(AllDifferent([(i, i) for i in range(9)]))
    answer = backtrack(problem, backend=backend).solution
    assert solves(empty(), answer)
    assert len({answer[i][i] for i in range(9)}) == 9
    assert len(sudoku.problem(empty()).constraints) == 27


@pytest.mark.parametrize(
    "grid",
    [
        None,
        [],
        HARD,
        [[0] * 9] * 8,
        [[0] * 8] * 9,
        [[10] * 9] * 9,
        [[-1] * 9] * 9,
        [["1"] * 9] * 9,
        [[0.5] * 9] * 9,
        [9] * 9,
    ],
)
def test_what_is_no_grid_is_refused(grid):
    with pytest.raises(sudoku.SudokuError):
        sudoku.solve(grid)
    with pytest.raises(sudoku.SudokuError, match="grid 2"):
        sudoku.solve_many([empty(), grid])


def test_the_published_counts(data):
    entries = [line.split(":") for line in (data / "sudoku/tdoku_solution_counts.txt").read_text().split()]
    grids, counts = [rows(entry[0]) for entry in entries], [int(entry[1]) for entry in entries]
    assert len(counts) == 43
    assert [sudoku.count_solutions(grid, 1000, backend="native") for grid in grids] == counts
    batch = sudoku.problem(empty()).solve_rows(np.reshape(grids, (43, 81)), at_most=1000, backend="native")
    assert batch.counts.tolist() == counts
    assert [sudoku.count_solutions(grid, 1000, backend="python") for grid in grids[33:36]] == counts[33:36]
