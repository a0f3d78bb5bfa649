"""The constraint engine on Sudoku and crosswords."""

from time import perf_counter

import numpy as np
import pytest

from problems import crossword, sudoku
from searchcore import Limits, SearchStopped, backtrack
from tests.data import DATA
from tests.problems.crossword_verifier import herald, is_fill
from tests.problems.sudoku_verifier import rows, solves

MADE_UP_PATTERN = ["____#____", "____#____", "_________", "###___###", "_________", "____#____", "____#____"]


def puzzles(name, count):
    path = DATA / "sudoku" / name
    if not path.exists():
        return f"{count} generated Sudokus", [sudoku.generate(seed) for seed in range(count)]
    return path.stem, [
        rows(line) for line in path.read_text().splitlines() if len(line) == 81 and line[0] != "#"
    ]


def exact_cover(grid):
    """The candidates that the givens leave, as the arrays that xcover's compiled solver takes."""
    cells = np.array(grid).ravel()
    cell, digit = np.divmod(np.arange(729), 9)
    row, col = np.divmod(cell, 9)
    items = np.stack(
        [cell, 81 + 9 * row + digit, 162 + 9 * col + digit, 243 + 9 * (row // 3 * 3 + col // 3) + digit], 1
    )
    covered = np.zeros(324, bool)
    covered[items[cells[cell] == digit + 1]] = True
    kept = np.flatnonzero(~covered[items].any(axis=1))
    options = (np.cumsum(~covered) - 1)[items[kept]].ravel().astype(np.uint32)
    starts = np.arange(0, len(options) + 1, 4, dtype=np.uint32)
    return kept, (
        options,
        starts,
        np.zeros(len(options), np.uint32),
        np.uint32((~covered).sum()),
        np.uint32(0),
    )


@pytest.mark.parametrize(("name", "target"), [("top95.txt", 50), ("top1465.txt", None)])
def test_sudokus(race, figure, name, target):
    """Lists to lists: as a batch with `solve_many` and one at a time with `solve`, which both use a special
    solver for Sudoku-shaped models; and one at a time on the general constraint engine.

    "xcover" is its public `covers`, on options built beforehand.
    "xcover, arrays" is its compiled inner solver alone, on arrays built beforehand, and has no target.
    """
    xcover = pytest.importorskip("xcover")
    from xcover.dancing_cells import algorithm_c

    workload, grids = puzzles(name, 95)
    covers = [exact_cover(grid) for grid in grids]
    options = [arrays[0].reshape(-1, 4).tolist() for _, arrays in covers]
    peers = {
        "xcover": lambda: [next(xcover.covers(each)) for each in options],
        "xcover, arrays": lambda: [list(next(algorithm_c(*arrays))) for _, arrays in covers],
    }
    answers = race(
        f"Sudoku {workload}, as a batch, special solver",
        ours=lambda: sudoku.solve_many(grids, backend="native"),
        peers=peers,
        target={"xcover": target},
        nodes=int(
            sudoku.problem(np.zeros((9, 9), int)).solve_rows(np.reshape(grids, (-1, 81))).expanded.sum()
        ),
    )
    batch = race.seconds.get("searchcore")
    singly = race(
        f"Sudoku {workload}, one at a time, special solver",
        ours=lambda: [sudoku.solve(grid, backend="native") for grid in grids],
        peers=peers,
    )
    if batch:
        share, goal = batch / race.seconds["searchcore"], 0.2 if target else None
        figure(
            f"Sudoku {workload}, one at a time, as a share of the batch's speed", share, "x", at_least=goal
        )
    general = race(
        f"Sudoku {workload}, one at a time, general engine",
        ours=lambda: [backtrack(sudoku.problem(grid), backend="native").solution for grid in grids],
        peers=peers,
    )
    assert singly["searchcore"] == general["searchcore"] == answers["searchcore"]
    assert all(map(solves, grids, answers["searchcore"]))
    for peer in ("xcover", "xcover, arrays"):
        for grid, (kept, _), chosen, ours in zip(
            grids, covers, answers[peer], answers["searchcore"], strict=True
        ):
            theirs = np.array(grid)
            theirs.flat[kept[chosen] // 9] = kept[chosen] % 9 + 1
            assert theirs.tolist() == ours


def cp_sat_fill(pattern, words, seconds):
    """A variable for each cell, a table for each slot, one worker. Repeated words are not forbidden.

    Building the model does not count towards its limit.
    """
    from ortools.sat.python import cp_model

    model, tables = cp_model.CpModel(), {}
    cells = {
        (i, j): model.new_int_var(65, 90, "")
        for i, row in enumerate(pattern)
        for j, c in enumerate(row)
        if c != "#"
    }
    for slot in sorted(crossword.Crossword(pattern, words).variables):
        if slot.length not in tables:
            tables[slot.length] = [tuple(word.encode()) for word in words.of_length(slot.length)]
        model.add_allowed_assignments([cells[cell] for cell in slot.cells], tables[slot.length])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    status = solver.solve(model)
    return None if status == cp_model.UNKNOWN else status != cp_model.INFEASIBLE


def test_herald_crosswords(figure, give_up):
    """How many grids each side fills under the same limit. A timeout is no time, so there is no ratio."""
    pytest.importorskip("ortools")
    if DATA.is_dir():
        workload, words = "ten Herald crosswords", crossword.WordList(DATA / "words/enable1.txt")
        patterns = [herald(path) for path in sorted((DATA / "crossword/patterns").glob("herald_*.txt"))]
    else:
        workload, words, patterns = (
            "a 7x9 crossword",
            crossword.WordList(list(crossword.WordList())),
            [MADE_UP_PATTERN],
        )
    crossword.solve(patterns[0], words, backend="native")
    times, theirs = [], 0
    for pattern in patterns:
        started = perf_counter()
        try:
            fill = crossword.solve(pattern, words, backend="native", limits=Limits(seconds=give_up))
        except SearchStopped:
            pass
        else:
            times.append(perf_counter() - started)
            assert is_fill(pattern, fill, words)
        filled = cp_sat_fill(pattern, words, give_up)
        assert filled is not False
        theirs += bool(filled)
    counts = f"{len(times)} of {len(patterns)}, against {theirs} of {len(patterns)} for CP-SAT"
    figure(f"{workload}, filled at {give_up:g} s a grid", counts)
    figure(f"{workload}: our time for those, with building the models", sum(times))
