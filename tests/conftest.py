import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from searchcore.compiler.link import machine
from searchcore.runtime import builds
from tests.data import DATA, ROOT

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--thorough", action="store_true", help="run the slow tests too, and optimise every kernel"
    )


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("--thorough"):
            item.add_marker(pytest.mark.skip(reason="slow; --thorough runs it"))


def pytest_configure(config):
    """Keep compiled kernels and tables out of the user's cache. Workers and subprocesses share the folder."""
    # A shell's background job starts with Ctrl-C ignored, and the tests that send it would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if "SEARCHCORE_CACHE_DIR" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="searchcore-tests-")
        os.environ["SEARCHCORE_CACHE_DIR"] = folder.name
        config.add_cleanup(folder.cleanup)


@pytest.fixture(autouse=True)
def build_in_this_process(request, monkeypatch):
    """Starting a child process for each of a thousand kernels takes minutes. The runtime's tests keep it.

    The engines and the corpus make hundreds of kernels that search a few nodes, so those are not optimised.
    """
    if "runtime" in request.path.parts[-2:] or request.path.name in ("test_cache.py", "test_compile_lock.py"):
        return
    advance = builds.advance

    def advance_here(code, ir, asked):
        if asked and code.name not in builds.under_way and not machine.load(code):
            machine.link(code, machine.compiled(code.name, ir))
        return advance(code, ir, asked)

    monkeypatch.setattr(builds, "advance", advance_here)
    folder = request.path.relative_to(ROOT).parts[1]
    if folder in ("engines", "core", "corpus") and not request.config.getoption("--thorough"):
        monkeypatch.setattr(machine, "OPTIMISED", False)


@pytest.fixture(autouse=True)
def translate_in_this_process(monkeypatch):
    """Whether a fork is safe depends on what other tests have left running. `test_forks.py` has its own."""
    monkeypatch.setattr("searchcore.runtime.forks.ALLOWED", False)


@pytest.fixture(params=["python", "native"])
def backend(request):
    return request.param


@pytest.fixture
def patient(monkeypatch):
    """Makes "auto" wait for a compile, so that the clock does not decide which back end answers."""
    monkeypatch.setattr("searchcore.runtime.race.ADVANCE_SECONDS", float("inf"))


@pytest.fixture(scope="session")
def data() -> Path:
    """The folder of public puzzle files."""
    if not DATA.is_dir():
        pytest.skip("the public puzzle files are absent; set SEARCHCORE_DATA to their folder")
    return DATA


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write
