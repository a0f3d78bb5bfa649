"""Processes take turns to compile one kernel, and none waits for ever."""

import subprocess
import sys
import threading

import pytest

from searchcore.compiler.link import shelf
from tests.data import ROOT

HOLD = """
from searchcore.compiler.link import shelf
with shelf.turn("kernels", "k"):
    print(flush=True)
    input()
    shelf.write("kernels", "k", b"code")
"""


@pytest.fixture
def holder(tmp_path, monkeypatch):
    """Another process, which has the turn until it reads a line."""
    monkeypatch.setenv("SEARCHCORE_CACHE_DIR", str(tmp_path))
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", HOLD], cwd=ROOT, stdin=pipe, stdout=pipe) as process:
        process.stdout.readline()
        yield process
        process.kill()


def test_the_second_process_finds_the_work_done(holder, tmp_path):
    release = threading.Timer(0.3, holder.communicate, [b"\n"])
    release.start()
    with shelf.turn("kernels", "k"):
        assert shelf.read("kernels", "k") == b"code"
    release.join()
    assert [path.name for path in (tmp_path / "kernels").iterdir()] == ["k"]


def test_a_stuck_process_is_not_waited_for(holder, monkeypatch):
    monkeypatch.setattr(shelf, "_PATIENCE_SECONDS", 0.05)
    with shelf.turn("kernels", "k"):
        assert holder.poll() is None
        assert shelf.read("kernels", "k") is None
