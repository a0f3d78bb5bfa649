"""A stored translation serves a fresh copy of the same module, and never one that differs."""

import sys

import pytest

from searchcore import bfs
from searchcore.compiler.lower import program
from tests.compiler.harness import load

SOURCE = """
import enum
from typing import NamedTuple

import attrs

from searchcore import Problem

STEP = 1
SCALE = 1.0
STEPS = [0, 0]
BANNED = frozenset({-1, -2})
TABLE = tuple((n, (0,) * (n % 3)) for n in range(200))

class Gear(enum.IntEnum):
    LOW = 1
    HIGH = 2

class Trim(enum.Enum):
    A = "a"
    B = "b"
    def __init__(self, letter): self.more = 0

class Place(NamedTuple):
    n: int
    gear: Gear = Gear.LOW
    trim: Trim = Trim.A

class Pair(NamedTuple): first: int; second: int

@attrs.frozen
class Shift:
    by: int = 0
    pass

SHIFT = Shift()

def helper(n, more=0):
    return n + more

class Walk(Problem):
    END = 60

    def initial(self):
        return Place(0, Gear.LOW, Trim.B)

    def is_goal(self, place):
        return place.n >= self.END

    def successors(self, place):
        n = helper(place.n) + STEP * place.gear + sum(STEPS) + place.trim.more + Pair(0, 3).first
        n += sum(TABLE[place.n][1]) + Shift().by + SHIFT.by + (0 if Shift(n) else 7)
        if n not in BANNED:
            yield "on", Place(n, trim=place.trim), SCALE

    pass  # hooks
"""

EDITS = {
    "constant": ("STEP = 1", "STEP = 2"),
    "float": ("SCALE = 1.0", "SCALE = 0.5"),
    "list": ("[0, 0]", "[0, 2]"),
    "set": ("{-1, -2}", "{-1, 30}"),
    "large table": ("(0,) *", "(1,) *"),
    "enum's value": ("LOW = 1", "LOW = 3"),
    "enum's attribute": ("self.more = 0", "self.more = 4"),
    "field's default": ("gear: Gear = Gear.LOW", "gear: Gear = Gear.HIGH"),
    "order of fields": ("first: int; second: int", "second: int; first: int"),
    "attrs default": ("by: int = 0", "by: int = 1"),
    "constant record": ("SHIFT = Shift()", "SHIFT = Shift(2)"),
    "new special method": ("    pass\n", "    def __bool__(self): return False\n"),
    "helper": ("n + more", "n + 1 + more"),
    "helper's default": ("more=0", "more=5"),
    "shadowed builtin": ("SHIFT = Shift()", "SHIFT = Shift(); sum = len"),
    "class constant": ("END = 60", "END = 9"),
    "new hook": ("pass  # hooks", "def key(self, place): return place.n // 2"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("translations")


@pytest.fixture
def solve(folder, monkeypatch):
    """Imports the source afresh, as a new process would. Gives the native answer, and Python's."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(source):
        module = load(folder, "stored_walk", source)
        monkeypatch.setitem(sys.modules, "stored_walk", module)
        results = [bfs(module.Walk(), backend=backend) for backend in ("native", "python")]
        return [(result.value, result.states, result.stats.expanded) for result in results]

    return run


def test_an_unchanged_module_is_not_translated_again(solve, monkeypatch):
    solve(SOURCE)
    monkeypatch.setattr(program, "translate", lambda *_: pytest.fail("translated again"))
    native, python = solve(SOURCE)
    assert native == python
    assert native[0] == 60


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_noticed(solve, edit):
    before, _ = solve(SOURCE)
    native, python = solve(SOURCE.replace(*EDITS[edit]))
    assert native == python
    assert native[0] != before[0]


def test_a_constant_whose_operator_reads_a_global(solve):
    """The compiler may run such an operator itself, where no guard sees what it reads."""
    source = SOURCE.replace("    pass\n", "    def __neg__(self): return GAP\n").replace("SHIFT.by", "-SHIFT")
    for gap, steps in ((1, 30), (2, 20)):
        native, python = solve(f"{source}GAP = {gap}\n")
        assert (native, native[0]) == (python, steps)
