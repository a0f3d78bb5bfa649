"""On Linux a fork does the compile. Each test runs a script, which is sure to have just one thread."""

import os
import subprocess
import sys

import pytest

from tests.data import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

PRELUDE = """
import atexit, os, signal, sys, threading, time
from searchcore import Limits, Problem, backtrack, bfs
from searchcore.runtime import forks, race, ties

class Line(Problem):
    def __init__(self, end):
        self.end = end
    def initial(self):
        return 0
    def is_goal(self, n):
        return n == self.end
    def successors(self, n):
        yield "on", n + 1, 1

class Forked:
    is_set = staticmethod(lambda: bool(forks.running()))

def translated_here():
    return "searchcore.compiler.lower.program" in sys.modules

def never_translate():
    from searchcore.compiler.lower import program
    program.translate = lambda *_: time.sleep(100)

race.SWITCH_SECONDS = 1e-9
"""
PATIENT = "race.ADVANCE_SECONDS = float('inf')\n"


@pytest.fixture
def script(tmp_path):
    def run(source, **settings):
        (tmp_path / "script.py").write_text(PRELUDE + source)
        done = subprocess.run(
            [sys.executable, "-X", "dev", tmp_path / "script.py"],
            env={
                **os.environ,
                "SEARCHCORE_CACHE_DIR": str(tmp_path / "cache"),
                "PYTHONPATH": str(ROOT),
                **settings,
            },
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run


def test_a_search_that_ends_first_leaves_its_kernel_for_the_next_run(script):
    first = """
print("unflushed")
atexit.register(print, "once")
print(bfs(Line(-1), limits=Limits(cancel=Forked)).backend, translated_here())
forks.running()[0].has_ended(wait=True)
"""
    assert script(first) == ["unflushed", "python", "False", "once"]
    second = """
forks.Fork = None
print(bfs(Line(10_000)).backend, translated_here())
"""
    assert script(second) == ["native", "False"]


def test_a_pipe_does_not_wait_for_it(script):
    """It would take 100 seconds, and the script has 60."""
    source = """
never_translate()
spare = os.dup(1)
print(bfs(Line(10_000)).value, forks.running()[0].pid)
"""
    value, pid = script(source)
    os.kill(int(pid), 9)
    assert value == "10000"


def test_ctrl_c_ends_it(script):
    source = """
never_translate()
class Interrupt:
    def is_set():
        if forks.running():
            signal.raise_signal(signal.SIGINT)
try:
    bfs(Line(-1), limits=Limits(cancel=Interrupt))
except KeyboardInterrupt:
    print(len(forks.running()))
"""
    assert script(source) == ["0"]


def test_its_kernel_answers_a_search_that_must_wait(script):
    source = """
class Tied(Line):
    def is_goal(self, n):
        return n > self.end
    def successors(self, n):
        for step in {1, 8 if n == self.end else 1}:
            yield step, n + step, 1
ties.NODES = 500
result = backtrack(Tied(1000))
print(result.backend, result.actions[-1], translated_here())
"""
    assert script(source) == ["native", "1", "False"]


def test_its_refusal_is_the_reason(script):
    source = """
class Odd(Line):
    def is_goal(self, n):
        return n == self.end * len(os.listdir("/")[:1])
print("listdir" in bfs(Odd(1000)).reason, translated_here())
"""
    assert script(PATIENT + source) == ["True", "False"]


@pytest.mark.parametrize(
    "trouble",
    [
        "threading.Thread(target=time.sleep, args=(100,), daemon=True).start()",
        "def refuse(): raise BlockingIOError\nos.fork = refuse",
        "os.register_at_fork(after_in_child=lambda: os._exit(1))\n"
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
        "os.environ['SEARCHCORE_CACHE_DIR'] = os.devnull\nforks.Fork = None",
    ],
    ids=["a thread", "no fork", "it dies", "no cache"],
)
def test_otherwise_the_search_translates_for_itself(script, trouble):
    source = f"{PATIENT}{trouble}\nprint(bfs(Line(1000)).backend, translated_here())"
    assert script(source) == ["native", "True"]


def test_a_user_can_forbid_it(script):
    source = f"{PATIENT}print(bfs(Line(1000)).backend, translated_here())"
    assert script(source, SEARCHCORE_FORK="0") == ["native", "True"]
