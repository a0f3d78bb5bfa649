"""Cold starts, as whole processes. And how soon a search stops."""

import threading
import time

import pytest

import searchcore
from benchmarks.processes import best, python
from searchcore import Limits
from tests.cli.limit_probes import Tree
from tests.data import ROOT
from tests.runtime.test_stopping import Dearer

EASY = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"

SOLVE_PANCAKES = """
import sys, searchcore
assert searchcore.astar(Pancakes((5, 3, 6, 1, 4, 2)), backend=sys.argv[1]).value == 7
"""

CONSTRAINTS = f"""
import time, searchcore
from problems import sudoku

board = sudoku.problem(sudoku.parse_grid("{EASY}"))
started = time.perf_counter()
assert searchcore.backtrack(board, backend="native").solution[0] == [5, 3, 4, 6, 7, 8, 9, 1, 2]
print(time.perf_counter() - started)
"""

FIFTEEN = """
from problems import sliding

assert len(sliding.solve((14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3), "blank-first")) == 57
"""


def test_a_new_class(figure, tmp_path):
    """A script with a tiny A* search. The overhead is what the native back end adds to the whole process."""
    script, cache = tmp_path / "pancakes.py", tmp_path / "cache"
    script.write_text((ROOT / "tests/corpus/tuples/pancakes.py").read_text() + SOLVE_PANCAKES)
    figure("a new class natively, first process", python(script, "native", cache=cache).seconds)
    warm, plain = (best(7, script, backend, cache=cache).seconds for backend in ("native", "python"))
    figure("a new class natively, later process", warm)
    figure("a new class in Python, whole process", plain)
    figure("a warm process's overhead", warm - plain, at_most=0.25)


def test_the_constraint_kernels_first_compile(figure):
    """The first native call on an easy Sudoku, with an empty cache. Importing the compiler is included."""
    seconds = min(float(python("-c", CONSTRAINTS).output) for _ in range(2))
    figure("the constraint kernel's first compile", seconds, at_most=2.5)


def test_an_easy_sudoku(figure, tmp_path):
    (tmp_path / "easy.txt").write_text(EASY)
    run = best(7, "-m", "searchcore", "solve", "sudoku", tmp_path / "easy.txt")
    assert "5 3 4 | 6 7 8 | 9 1 2" in run.output
    figure("searchcore solve sudoku, an easy puzzle, whole process", run.seconds, at_most=0.25)


@pytest.mark.parametrize(
    "puzzle", ["word_ladder", "maze", "sliding", "sudoku", "queens", "crossword", "knapsack"]
)
def test_a_built_in_puzzle(figure, tmp_path, puzzle):
    """Its own example, made to run natively: with an empty cache, and with the kernel in it."""
    argv = "-m", "searchcore", "solve", puzzle, "--backend", "native"
    figure(f"solve {puzzle} natively, first process", python(*argv, cache=tmp_path).seconds)
    figure(f"solve {puzzle} natively, later process", best(2, *argv, cache=tmp_path).seconds)


def test_pattern_databases(figure, tmp_path):
    """The first of Korf's 15-puzzles: with its tables to build, and with them on disk."""
    figure("a hard 15-puzzle, first process", python("-c", FIFTEEN, cache=tmp_path).seconds)
    figure("a hard 15-puzzle, later process", best(2, "-c", FIFTEEN, cache=tmp_path).seconds)


@pytest.mark.parametrize("backend", ["python", "native"])
def test_how_soon_a_search_stops(figure, backend):
    """The longest wait for the result after a cancel, up to two seconds into an endless search."""
    waits = []
    for engine in (
        searchcore.bfs,
        searchcore.astar,
        searchcore.ida_star,
        searchcore.backtrack,
        searchcore.dp,
    ):
        engine(Tree(3), backend=backend)
        for seconds in (0.3, 2):
            cancel, due = threading.Event(), time.perf_counter() + seconds
            threading.Timer(seconds, cancel.set).start()
            status = engine(Tree(-1), backend=backend, limits=Limits(cancel=cancel)).status
            waits.append((time.perf_counter() - due, engine.__name__))
            assert status is searchcore.Status.CANCELLED
    wait, name = max(waits)
    figure(f"the longest wait after a cancel, {backend} (in {name})", wait, at_most=0.2)


def test_how_soon_one_endless_call_stops(figure):
    """Compiled loops and recursions of several kinds, none of which ends."""
    waits = []
    for way in range(5):
        searchcore.bfs(Dearer(way, 2**60), backend="native", limits=Limits(nodes=1))
        started = time.perf_counter()
        searchcore.bfs(Dearer(way, 2**60), backend="native", limits=Limits(seconds=0.2))
        waits.append(time.perf_counter() - started - 0.2)
    figure("the longest wait after a time limit, within one compiled call", max(waits), at_most=0.2)


@pytest.mark.parametrize("backend", ["auto", "native"])
def test_how_soon_a_compile_stops(figure, backend, tmp_path, monkeypatch):
    """A cancel at several points of a first compile."""
    searchcore.bfs(Dearer(0, 1), backend="native", limits=Limits(nodes=1))
    waits = []
    for seconds in (0.1, 0.3, 0.5, 0.8):
        monkeypatch.setenv("SEARCHCORE_CACHE_DIR", str(tmp_path / str(seconds)))
        monkeypatch.setattr("searchcore.compiler.link.machine.functions", {})
        cancel, due = threading.Event(), time.perf_counter() + seconds
        threading.Timer(seconds, cancel.set).start()
        searchcore.bfs(type("New", (Dearer,), {})(0, 1), backend=backend, limits=Limits(cancel=cancel))
        waits.append(time.perf_counter() - due)
    figure(f"the longest wait after a cancel during a compile, {backend}", max(waits), at_most=0.2)
