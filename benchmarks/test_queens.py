"""Counting queens through the generic backtracking engine."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

import searchcore
from problems import queens


def exact_cover(n, first_row):
    """Rows and columns are covered exactly once, and diagonals at most once."""
    squares = [(r, c) for r in range(n) for c in (range(n) if r else first_row)]
    middle_out = sorted(range(n), key=lambda i: abs(2 * i - n + 1))  # Knuth's order, which branches best
    return {
        "options": [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r, c in squares],
        "primary": [f"{kind}{i}" for i in middle_out for kind in "rc"],
        "secondary": sorted({item for r, c in squares for item in (f"a{r + c}", f"b{r - c}")}),
    }


@pytest.mark.parametrize("mirrored", [False, True])
def test_count_12_queens(race, mirrored):
    """Warm; xcover's options are built beforehand. Both sides halve the tree by symmetry, or neither."""
    xcover = pytest.importorskip("xcover")
    model, board = exact_cover(12, range(6 if mirrored else 12)), queens.problem(12)

    def whole_tree():
        return searchcore.count_solutions(board, backend="native").value

    answers = race(
        "count 12-queens" + ", one of each mirror pair" * mirrored,
        ours=partial(queens.count_solutions, 12, backend="native") if mirrored else whole_tree,
        peers={"xcover": lambda: sum(1 + mirrored for _ in xcover.covers(**model))},
        target=10,
        rounds=15,
        nodes=None if mirrored else searchcore.count_solutions(board, backend="native").stats.expanded,
    )
    assert answers == {"searchcore": 14_200, "xcover": 14_200}


def test_solve_100_queens(benchmark):
    assert sorted(benchmark(queens.solve, 100)) == list(range(100))


def test_count_16_queens_on_every_core(race):
    """One run each, with the workers started and the kernel loaded. Cutting the tree is included."""
    cores = os.cpu_count()
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
        queens.count_solutions(14, executor=pool, backend="native")
        answers = race(
            f"count 16-queens on {cores} processes",
            ours=partial(queens.count_solutions, 16, executor=pool, backend="native"),
            peers={"one process": partial(queens.count_solutions, 16, backend="native")},
            once=("searchcore", "one process"),
        )
    assert set(answers.values()) == {14_772_512}
