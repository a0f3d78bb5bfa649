"""Every engine on both back ends: limits on memory, leaks, and threads."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cli.limit_probes import ALLOWED_MB, CONTAINER_MB, ENGINES, MB, ROOMY_MB, Tree
from tests.data import ROOT

each_engine = pytest.mark.parametrize("engine", ENGINES)


@pytest.fixture(scope="module", params=["python", "native"])
def measured(request):
    if sys.platform != "linux":
        pytest.skip("reads /proc")
    command = [sys.executable, "-m", "tests.cli.limit_probes", request.param]
    command += ["--roomy"] * request.config.getoption("--thorough")
    ran = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=600)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_peak_memory_stays_within_the_limit(measured):
    for engine in ENGINES:
        found = measured[engine]["limited"]
        assert found.get("status") == "limit" and "memory limit" in found["reason"], (engine, found)
        assert ALLOWED_MB / 5 < found["mb"] <= ALLOWED_MB, (engine, found)
        if found := measured[engine].get("roomy"):
            assert ROOMY_MB / 5 < found["mb"] <= ROOMY_MB, (engine, found)


def test_a_runaway_search_stops_before_its_container_is_full(measured):
    for engine in ENGINES:
        found = measured[engine]["contained"]
        assert found.get("status") == "limit" and "out of memory" in found["reason"], (engine, found)
        assert found["mb"] <= CONTAINER_MB, (engine, found)


def test_ten_thousand_searches_leak_nothing(measured):
    for engine in ENGINES:
        found = measured[engine]["repeated"]
        assert found.get("files") == 0 and found["objects"] < 200 and found["bytes"] < MB / 4, (engine, found)


def answer(engine, depth, backend):
    found = ENGINES[engine](Tree(depth), backend=backend)
    if engine == "explore":
        return len(found), found[depth, 0]
    return (found.count, found.value) if engine == "all_shortest" else (found.value, found.states)


@each_engine
def test_searches_in_several_threads_at_once(engine, backend):
    depths = [9, 3, 8, 1, 9, 7] * 4
    expected = {depth: answer(engine, depth, "python") for depth in set(depths)}
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            found = list(threads.map(lambda depth: answer(engine, depth, backend), depths))
    finally:
        sys.setswitchinterval(interval)
    assert found == [expected[depth] for depth in depths]
