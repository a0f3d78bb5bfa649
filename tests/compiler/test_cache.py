"""No edit is answered from a stale cache, and no state of the cache folder changes an answer."""

import os
import subprocess
import sys

import numpy as np
import pytest

from searchcore import Problem, bfs
from searchcore.compiler.link import hashing
from tests.compiler.harness import load

SOURCE = """
import sys
from searchcore import Problem, bfs

STEP = 1
EXTRA = [0]

def helper(n, more=0):
    return n + STEP + more + EXTRA[0]

class Walk(Problem):
    END = 60

    def initial(self):
        return 0

    def is_goal(self, n):
        return n >= self.END

    def successors(self, n):
        yield "on", helper(n), 1

def doubled(self, n):
    yield "on", n + 2, 1

def tripled(n):
    return n + 3

if __name__ == "__main__":
    import os
    dump = os.environ["SEARCHCORE_DUMP"] = f"{__file__}.{os.getpid()}.ll"  # written by a compile
    print(bfs(Walk(), backend="native").value, os.path.exists(dump))
"""

EDITS = {
    "constant": (lambda m: setattr(m, "STEP", 2), 30),
    "list constant": (lambda m: m.EXTRA.insert(0, 3), 15),
    "class constant": (lambda m: setattr(m.Walk, "END", 7), 7),
    "method": (lambda m: setattr(m.Walk, "successors", m.doubled), 30),
    "helper": (lambda m: setattr(m, "helper", m.tripled), 20),
    "helper's code": (lambda m: setattr(m.helper, "__code__", m.tripled.__code__), 20),
    "default": (lambda m: setattr(m.helper, "__defaults__", (4,)), 12),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_in_a_running_process(tmp_path, edit):
    module = load(tmp_path, "walk", SOURCE)
    assert bfs(module.Walk(), backend="native").value == 60
    change, expected = EDITS[edit]
    change(module)
    assert bfs(module.Walk(), backend="native").value == expected


class Hops(Problem):
    def __init__(self, hops, table, end):
        self.hops, self.table, self.end = hops, table, end

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state[0] == self.end

    def successors(self, state):
        for hop in self.hops:
            yield hop, (state[0] + hop * int(self.table[0]), 0), 1


def test_new_or_changed_data_needs_no_compile():
    problem = Hops([1], np.array([1]), 12)
    assert bfs(problem, backend="native").value == 12
    problem.hops.append(3)
    problem.table[0] = 2
    for case, value in [(problem, 2), (Hops([2**40, 5, 1], np.arange(1, 9)[::2], 2**41), 2)]:
        result = bfs(case, backend="native")
        assert (result.value, result.stats.compile_seconds) == (value, 0)


@pytest.fixture
def script(tmp_path):
    """Starts the program in a process of its own, with a cache folder of its own."""
    path = tmp_path / "walk.py"
    path.write_text(SOURCE)

    def start(cache=tmp_path / "cache"):
        env = os.environ | {"SEARCHCORE_CACHE_DIR": str(cache)}
        return subprocess.Popen([sys.executable, path], env=env, stdout=subprocess.PIPE, text=True)

    return start


def answer(process):
    """The value, and whether it had to compile."""
    value, compiled = process.communicate()[0].split()
    return int(value), compiled == "True"


def test_processes_share_one_compile_until_the_source_changes(script, tmp_path):
    assert sorted(answer(p) for p in [script(), script()]) == [(60, False), (60, True)]
    (tmp_path / "walk.py").write_text(SOURCE.replace("STEP = 1", "STEP = 5"))
    assert answer(script()) == (12, True)


def test_a_stored_kernel_runs_without_the_translator(script, tmp_path):
    with open(tmp_path / "walk.py", "a") as file:
        file.write("    print('searchcore.compiler.lower.calls' in sys.modules)\n")
    assert [script().communicate()[0].split()[2] for _ in range(2)] == ["True", "False"]


def test_a_damaged_file_is_rebuilt(script, tmp_path):
    answer(script())
    (file,) = (tmp_path / "cache" / "kernels").iterdir()
    good = file.read_bytes()
    middle = len(good) // 2
    for damaged in (good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :], good[:10]):
        file.write_bytes(damaged)
        assert answer(script()) == (60, True)
    assert answer(script()) == (60, False)


def test_a_cache_that_cannot_be_written_is_done_without(script, tmp_path):
    blocked = tmp_path / "walk.py" / "cache"  # under a file, which stops root too
    assert answer(script(blocked)) == (60, True)


def test_a_read_only_cache_is_still_read(script, tmp_path):
    answer(script())
    folder = tmp_path / "cache" / "kernels"
    folder.chmod(0o555)
    assert answer(script()) == (60, False)
    folder.chmod(0o755)


def test_a_damaged_translation_is_made_again(script, tmp_path):
    answer(script())
    (file,) = (tmp_path / "cache" / "translations").iterdir()
    good = file.read_bytes()
    file.write_bytes(good.replace(b"Walk", b"Talk"))
    assert answer(script()) == (60, False)
    assert file.read_bytes() == good


class Tolls(Problem):
    def __init__(self, tolls):
        self.tolls = tolls

    def initial(self):
        return 0

    def is_goal(self, state):
        return state not in self.tolls

    def toll(self, state):
        return self.tolls[state]

    def successors(self, state):
        yield None, state + 1, self.toll(state)


def test_data_that_several_methods_read_is_converted_once(monkeypatch):
    assert bfs(Tolls({0: 5}), backend="native").value == 5
    indexed, index = [], hashing.index
    monkeypatch.setattr(hashing, "index", lambda keys, *more: indexed.append(keys) or index(keys, *more))
    assert bfs(Tolls({0: 2, 1: 3}), backend="native").value == 5
    assert indexed == [[0, 1]]


def test_a_method_borrowed_from_another_instance_reads_that_ones_data():
    assert bfs(Tolls({0: 5}), backend="native").value == 5
    borrower = Tolls({0: 5})
    borrower.toll = Tolls({0: 7}).toll
    assert bfs(borrower, backend="native").value == 7
