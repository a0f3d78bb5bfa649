"""The hardest known Sudokus as a batch, beside the first release. Both use their special solver."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

from benchmarks import release
from benchmarks.release import RELEASE
from benchmarks.test_constraints import puzzles
from tests.data import ROOT
from tests.problems.sudoku_verifier import solves

SERVER = """
import json, sys
from problems import sudoku

grids = json.loads(input())
for line in sys.stdin:
    if line == "solve\\n":
        answers = sudoku.solve_many(grids, backend="native")
    print(json.dumps(answers if line == "answers\\n" else None), flush=True)
"""


@contextmanager
def serving(tree, cache, grids):
    """A function that asks a process with this folder's packages to "solve", or for its "answers"."""
    settings = {**os.environ, "PYTHONPATH": str(tree), "SEARCHCORE_CACHE_DIR": str(cache)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVER], cwd=tree, env=settings, **pipes) as process:

        def ask(request):
            print(request, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        print(json.dumps(grids), file=process.stdin)
        yield ask


def test_forum_hardest(request, race, tmp_path):
    """Lists to lists."""
    (workload, grids), folder = puzzles("forum_hardest_1106.txt", 95), release.unpacked(request.config)
    with serving(ROOT, tmp_path, grids) as now, serving(folder, folder / "cache", grids) as then:
        peers = {RELEASE: lambda: then("solve")}
        race(
            f"Sudoku {workload}, as a batch, special solver", lambda: now("solve"), peers, target=2, rounds=15
        )
        answers = now("answers")
        assert answers == then("answers")
    assert all(map(solves, grids, answers))
