"""Cold starts: whole processes, beside one that only imports Numba. And how soon a search stops."""

import os
import subprocess
import sys
import tempfile
import threading
import time

import pytest

import searchcore
from searchcore import Limits
from tests.cli.limit_probes import Tree
from tests.data import ROOT

NEW_CLASS = """
import searchcore
from tests.corpus.tuples.pancakes import Pancakes

assert searchcore.astar(Pancakes((5, 3, 6, 1, 4, 2)), backend="native").value == 7
"""

FIFTEEN = """
from problems import sliding

assert len(sliding.solve((14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3), "blank-first")) == 57
"""


def python(*argv, cache=None):
    """Run a process with this cache folder, or else with an empty one."""
    with tempfile.TemporaryDirectory() as empty:
        settings = {**os.environ, "SEARCHCORE_CACHE_DIR": str(cache or empty)}
        subprocess.run([sys.executable, *argv], env=settings, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


NUMBA = {"import numba": lambda: python("-c", "import numba")}


def test_a_new_class(race, tmp_path):
    """A tiny A* search on the native back end. Within 10 and 2 times the import are ratios of 0.1 and 0.5."""
    race("a new class, first process", lambda: python("-c", NEW_CLASS), NUMBA, target=1 / 10)
    race("a new class, later process", lambda: python("-c", NEW_CLASS, cache=tmp_path), NUMBA, target=1 / 2)


@pytest.mark.parametrize(
    "puzzle", ["word_ladder", "maze", "sliding", "sudoku", "queens", "crossword", "knapsack"]
)
def test_a_built_in_puzzle(race, tmp_path, puzzle):
    """Its own example, made to run natively: with an empty cache, and with the kernel in it."""
    argv = "-m", "searchcore", "solve", puzzle, "--backend", "native"
    later = {"a later process": lambda: python(*argv, cache=tmp_path)}
    race(f"solve {puzzle} natively, first process", lambda: python(*argv), later, rounds=2)


def test_pattern_databases(race, tmp_path):
    """The first of Korf's 15-puzzles: with its tables to build, and with them on disk."""
    later = {"a later process": lambda: python("-c", FIFTEEN, cache=tmp_path)}
    race("a hard 15-puzzle, first process", lambda: python("-c", FIFTEEN), later, once=["searchcore"])


@pytest.mark.parametrize("backend", ["python", "native"])
def test_how_soon_a_search_stops(record, backend):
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
        for seconds in (0.3, 1, 2):
            cancel, due = threading.Event(), time.perf_counter() + seconds
            threading.Timer(seconds, cancel.set).start()
            status = engine(Tree(-1), backend=backend, limits=Limits(cancel=cancel)).status
            waits.append((time.perf_counter() - due, engine.__name__))
            assert status is searchcore.Status.CANCELLED
    wait, name = max(waits)
    verdict = "met" if wait <= 0.2 else "MISSED"
    record(f"cancelling, {backend}: at most {wait * 1e3:.0f} ms, in {name} (target 200 ms: {verdict})")
