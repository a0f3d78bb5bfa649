"""The constraint engine on Sudoku and crosswords."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from problems import crossword, sudoku
from searchcore import backtrack
from tests.data import DATA
from tests.problems.crossword_verifier import herald, is_fill
from tests.problems.sudoku_verifier import rows, solves

CAP_SECONDS = 60
EASY = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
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
def test_sudokus(race, name, target):
    """Ours is `solve_many`, lists to lists. "xcover" is its public `covers`, on options built beforehand.

    "xcover, arrays" is its compiled inner solver alone, on arrays built beforehand, and has no target.
    """
    xcover = pytest.importorskip("xcover")
    from xcover.dancing_cells import algorithm_c

    workload, grids = puzzles(name, 95)
    covers = [exact_cover(grid) for grid in grids]
    options = [arrays[0].reshape(-1, 4).tolist() for _, arrays in covers]
    answers = race(
        workload,
        ours=lambda: sudoku.solve_many(grids, backend="native"),
        peers={
            "xcover": lambda: [next(xcover.covers(each)) for each in options],
            "xcover, arrays": lambda: [list(next(algorithm_c(*arrays))) for _, arrays in covers],
        },
        target={"xcover": target},
        nodes=int(
            sudoku.problem(np.zeros((9, 9), int)).solve_rows(np.reshape(grids, (-1, 81))).expanded.sum()
        ),
    )
    assert all(map(solves, grids, answers["searchcore"]))
    for peer in ("xcover", "xcover, arrays"):
        for grid, (kept, _), chosen, ours in zip(
            grids, covers, answers[peer], answers["searchcore"], strict=True
        ):
            theirs = np.array(grid)
            theirs.flat[kept[chosen] // 9] = kept[chosen] % 9 + 1
            assert theirs.tolist() == ours


def cp_sat_fill(pattern, words):
    """A variable for each cell, a table for each slot, one worker. Repeated words are not forbidden."""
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
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, CAP_SECONDS
    status = solver.solve(model)
    return None if status == cp_model.UNKNOWN else status != cp_model.INFEASIBLE


def test_herald_crosswords(race, record):
    """Each side builds its model from the loaded word list, and solves it. CP-SAT stops after 60 s a grid."""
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
    answers = race(
        workload,
        ours=lambda: [crossword.solve(pattern, words, backend="native") for pattern in patterns],
        peers={"CP-SAT": lambda: [cp_sat_fill(pattern, words) for pattern in patterns]},
        target=50,
        rounds=3,
        nodes=sum(backtrack(crossword.problem(p, words), backend="native").stats.expanded for p in patterns),
        once=["CP-SAT"],
    )
    for pattern, ours, theirs in zip(patterns, answers["searchcore"], answers["CP-SAT"], strict=True):
        assert is_fill(pattern, ours, words)
        assert theirs is not False
    decided = sum(answer is not None for answer in answers["CP-SAT"])
    record(f"{workload}: searchcore filled all {len(patterns)}; CP-SAT decided {decided} within its cap")


def test_the_command_starts_sooner_than_numba(race, tmp_path):
    """Two whole processes: `searchcore solve sudoku` on one easy puzzle, and `python -c "import numba"`."""
    (tmp_path / "easy.txt").write_text(EASY)
    script = Path(sys.executable).with_name("searchcore")
    command = [script] if script.exists() else [sys.executable, "-m", "searchcore"]
    answers = race(
        "one easy Sudoku, whole process",
        ours=lambda: subprocess.check_output([*command, "solve", "sudoku", tmp_path / "easy.txt"], text=True),
        peers={"import numba": lambda: subprocess.check_call([sys.executable, "-c", "import numba"])},
        target=1,
    )
    assert "5 3 4 | 6 7 8 | 9 1 2" in answers["searchcore"]
