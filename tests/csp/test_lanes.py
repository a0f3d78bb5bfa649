"""The lanes solver, against the general one and against brute force."""

import random
from itertools import combinations, product

import numpy as np
import pytest

from problems import sudoku
from searchcore import Limits, SearchStopped
from searchcore.csp import CSP, AllDifferent
from searchcore.csp.lanes.groups import groups_of
from tests.problems.sudoku_verifier import ANSWER, HARD, rows, solves

IMPOSSIBLE = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4........."
"""From Peter Norvig's essay "Solving Every Sudoku Puzzle"."""

EMPTY = np.zeros((9, 9), int)


def board(*extra):
    model = sudoku.problem(EMPTY)
    for group in extra:
        model.add(AllDifferent(group))
    return model


DIAGONALS = [(i, i) for i in range(9)], [(i, 8 - i) for i in range(9)]
WINDOWS = [list(product(range(top, top + 3), range(left, left + 3))) for top in (1, 5) for left in (1, 5)]


def test_a_sudoku_is_six_bands_and_nothing_else():
    groups = groups_of(board()._model)
    assert (len(groups.triads), len(groups.loose.members), len(groups.overlaps.members)) == (6 * 27, 0, 0)


@pytest.mark.parametrize("extra", [(), DIAGONALS, WINDOWS])
def test_counts_agree_with_the_general_solver(extra):
    model, rng = board(*extra), random.Random(len(extra))
    full = model.solve_rows([[0] * 81], backend="native").solutions[0].tolist()
    grids = [[digit * (rng.random() < 0.36 - 0.02 * len(extra)) for digit in full] for _ in range(24)]
    for grid in grids[::3]:
        grid[rng.randrange(81)] = rng.randint(1, 9)
    python, native = (model.solve_rows(grids, at_most=12, backend=name) for name in ("python", "native"))
    assert native.counts.tolist() == python.counts.tolist()
    assert 0 in native.counts and any(1 < count < 12 for count in native.counts)
    for grid, count, found in zip(grids, native.counts, native.solutions.reshape(-1, 9, 9), strict=True):
        assert not count or solves(np.reshape(grid, (9, 9)).tolist(), found.tolist())
        assert not count or all(len({found[cell] for cell in group}) == 9 for group in extra)


def test_a_row_s_search_does_not_depend_on_the_others():
    rng, full = random.Random(0), np.ravel(rows(ANSWER)).tolist()
    grids = [np.ravel(rows(HARD)), *([digit * (rng.random() < 0.3) for digit in full] for _ in range(60))]
    together = board().solve_rows(grids, at_most=5, backend="native")
    for grid, solution, expanded in zip(grids, together.solutions, together.expanded, strict=True):
        alone = board().solve_rows([grid], at_most=5, backend="native")
        assert (alone.solutions[0].tolist(), alone.expanded[0]) == (solution.tolist(), expanded)


def test_a_sparse_grid_with_a_small_contradiction_is_refuted_at_once(backend):
    rng, limits, grids = random.Random(0), Limits(nodes=5000), [rows(IMPOSSIBLE)]
    for _ in range(30 * (backend == "native")):
        lines = [[3 * a + b for a in rng.sample(range(3), 3) for b in rng.sample(range(3), 3)] for _ in "rc"]
        grids.append(
            np.array([0, *rng.sample(range(1, 10), 9)])[np.array(grids[0])[np.ix_(*lines)]].T.tolist()
        )
    assert [sudoku.solve(grid, backend=backend, limits=limits) for grid in grids] == [None] * len(grids)
    if backend == "native":
        assert sudoku.solve_many(grids, backend=backend, limits=limits) == [None] * len(grids)


@pytest.mark.parametrize(("clique", "count"), [(5, 0), (4, 1)])
def test_conflict_ordering_finds_what_propagation_cannot_see(clique, count):
    """Forty free choices look more urgent than the variables that differ in pairs, among four values."""
    model = CSP(variable_order="mrv")
    for variable in range(40 + clique):
        model.add_variable(variable, range(4))
    for pair in combinations(range(40, 40 + clique), 2):
        model.add(AllDifferent(pair))
    model = model.restricted(dict.fromkeys(range(40), {0, 1}))  # noqa: RUF024
    found = model.solve_rows([[0] * (40 + clique)] * 4, backend="native", limits=Limits(nodes=5000))
    assert found.counts.tolist() == [count] * 4
    assert count or found.expanded.min() > 1000


def test_a_long_count_heeds_the_clock():
    with pytest.raises(SearchStopped, match="time limit") as stop:
        board().solve_rows([[0] * 81], at_most=10**12, backend="native", limits=Limits(seconds=0.05))
    assert stop.value.result.value > 0


def test_small_batches_add_up_to_going_native():
    class Fresh(type(board())):
        """No kernel is loaded for it yet."""

    model = board(sudoku.problem(EMPTY).constraints[0].variables)
    model.__class__ = Fresh
    used = [model.solve_rows([np.ravel(rows(ANSWER))]).backend for _ in range(150)]
    assert (used[0], used[-1]) == ("python", "native")
