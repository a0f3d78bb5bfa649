"""Every engine beside the first release, on both back ends: within 5% natively, and 25% in Python."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from benchmarks import release, workloads
from benchmarks.release import RELEASE
from tests.data import ROOT

ALLOWED = {"native": 1.05, "python": 1.25}
ALL_OVERHEAD = {"astar, a chain", "bfs, a chain", "dp, a chain"}
"""These are known to miss the target in Python, and are timed to show by how much."""


@contextmanager
def serving(tree, cache):
    """A function that runs a workload in a process which has the searchcore of this folder."""
    settings = {**os.environ, "PYTHONPATH": str(tree), "SEARCHCORE_CACHE_DIR": str(cache)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, workloads.__file__], env=settings, **pipes) as process:

        def run(name, backend):
            print(name, backend, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())[0]

        yield run


@pytest.fixture(scope="module")
def sides(request, tmp_path_factory):
    folder = release.unpacked(request.config)
    with serving(ROOT, tmp_path_factory.mktemp("cache")) as now, serving(folder, folder / "cache") as then:
        yield now, then


@pytest.mark.parametrize("backend", ALLOWED)
@pytest.mark.parametrize("name", workloads.WORKLOADS)
def test_beside_the_release(request, race, sides, name, backend):
    if backend == "python" and name in ALL_OVERHEAD:
        request.applymarker(pytest.mark.xfail(reason="a node is no more work than the calls of its part"))
    now, then = sides
    peers = {RELEASE: lambda: then(name, backend)}
    answers = race(f"{name}, {backend}", lambda: now(name, backend), peers, 1 / ALLOWED[backend], rounds=9)
    assert answers["searchcore"] == answers[RELEASE]
