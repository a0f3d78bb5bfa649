"""Every engine beside the first release, on both back ends: within 5% natively, and 25% in Python."""

import pytest

from benchmarks import release, workloads
from benchmarks.processes import serving
from benchmarks.release import RELEASE

ALLOWED = {"native": 1.05, "python": 1.25}
ALL_OVERHEAD = {"astar, a chain", "bfs, a chain", "dp, a chain"}
"""These are known to miss the target in Python, and are timed to show by how much."""


@pytest.fixture(scope="module")
def sides(request, tmp_path_factory):
    folder = release.unpacked(request.config)
    argv = "-m", "benchmarks.workloads"
    with (
        serving(*argv, cache=tmp_path_factory.mktemp("cache")) as now,
        serving(*argv, cache=folder / "cache", tree=folder) as then,
    ):
        yield now, then


@pytest.mark.parametrize("backend", ALLOWED)
@pytest.mark.parametrize("name", workloads.WORKLOADS)
def test_beside_the_release(request, race, sides, name, backend):
    if backend == "python" and name in ALL_OVERHEAD:
        request.applymarker(pytest.mark.xfail(reason="a node is no more work than the calls of its part"))
    now, then = sides
    peers = {RELEASE: lambda: then(name, backend)[0]}
    answers = race(f"{name}, {backend}", lambda: now(name, backend)[0], peers, 1 / ALLOWED[backend], rounds=9)
    assert answers["searchcore"] == answers[RELEASE]
