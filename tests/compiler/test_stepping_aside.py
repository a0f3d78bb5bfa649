"""What cannot be compiled is named; what goes wrong in compiled code goes wrong as in Python."""

import contextlib
import inspect
import json
import subprocess
import sys
from fractions import Fraction

import pytest

from searchcore import Limits, NotCompilable, Problem, Status, astar, bfs
from searchcore.runtime import race
from tests.compiler.harness import load
from tests.data import ROOT


class Walk(Problem):
    def __init__(self, end=200):
        self.end, self.log, self.table = end, [], [1] * 100

    def initial(self):
        return 0

    def is_goal(self, n):
        return n >= self.end

    def successors(self, n):
        yield "on", n + self.step(n), 1

    def step(self, n):
        return 1


class Opens(Walk):
    def step(self, n):
        with contextlib.nullcontext():  # here
            return 1


class CallsOut(Walk):
    def step(self, n):
        return len(json.dumps(n % 10))  # here


class Logs(Walk):
    def step(self, n):
        self.log.append(n)  # here
        return 1


class Counts(Walk):
    def step(self, n):
        self.calls = n  # here
        return 1


class Fractions(Walk):
    def step(self, n):
        return sum(1 for _ in range(1) if Fraction(n, 2) >= 0)  # here


class Overflows(Walk):
    def step(self, n):
        return 1 + (1 << 4 * n < 0)  # here


class ReusesAGenerator(Walk):
    def step(self, n):
        ones = (1 for _ in range(1))
        return sum(ones) + sum(ones)  # here


@pytest.fixture
def eager_auto(monkeypatch, patient):
    monkeypatch.setattr(race, "SWITCH_SECONDS", 1e-9)


@pytest.mark.parametrize(
    ("cls", "advice"),
    [
        (Opens, "with does not compile"),
        (CallsOut, r"dumps\(\) does not compile"),
        (Logs, "change a copy"),
        (Counts, "cannot change the problem"),
        (Fractions, r"`Fraction\(n, 2\)`: Fraction\(\) does not compile"),
        (Overflows, "outgrows 640 bits"),
        (ReusesAGenerator, "make a list"),
    ],
)
def test_the_line_and_the_remedy_are_named(cls, advice, eager_auto):
    with pytest.raises(NotCompilable, match=advice) as caught:
        bfs(cls(), backend="native")
    lines, first = inspect.getsourcelines(cls)
    assert caught.value.file == __file__
    assert lines[caught.value.line - first].endswith("# here\n")
    result = bfs(cls())
    assert (result.value, result.backend, result.reason) == (200, "python", str(caught.value))


class RunsOffTheTable(Walk):
    def step(self, n):
        return self.table[n]


class Divides(Walk):
    def heuristic(self, n):
        return 0 // (100 - n)


class Raises(Walk):
    def is_goal(self, n):
        if n == 100:
            raise RuntimeError(f"no way past {n}")
        return False


@pytest.mark.parametrize("name", ["native", "auto"])
@pytest.mark.parametrize(
    ("cls", "error", "message"),
    [
        (RunsOffTheTable, IndexError, "list index"),
        (Divides, ZeroDivisionError, "zero"),
        (Raises, RuntimeError, "past 100"),
    ],
)
def test_exceptions_are_pythons_own(cls, error, message, name, eager_auto):
    with pytest.raises(error, match=message):
        astar(cls(), backend=name)


class Heavy(Walk):
    def successors(self, n):
        yield "on", n + 1, 2**62


def test_a_cost_past_64_bits_is_exact_or_refused(eager_auto):
    assert astar(Heavy(1), backend="native").value == 2**62
    with pytest.raises(NotCompilable, match="64 bits"):
        astar(Heavy(), backend="native")
    assert astar(Heavy()).value == 200 * 2**62


class OddActions(Walk):
    def successors(self, n):
        label = json.dumps({"from": n})
        yield (label, object), n + 1, 1


def test_actions_need_not_compile():
    assert bfs(OddActions(1), backend="native").actions == (('{"from": 0}', object),)


class WrongRange(Walk):
    def key_range(self):
        return 10


def test_a_key_outside_its_range_is_noticed():
    with pytest.raises(NotCompilable, match="key_range"):
        bfs(WrongRange(), backend="native")


class Spreads(Problem):
    """Fields that start small, then turn negative and huge; and a tuple that grows."""

    def initial(self):
        return 0, 1, False, (0,) * 9

    def is_goal(self, state):
        return state[0] == 62

    def successors(self, state):
        i, n, flag, row = state
        yield "on", (i + 1, n * -2, not flag, row[i % 2 :] + (-i,)), 1  # noqa: RUF005


def test_states_may_outgrow_their_first_packing():
    assert bfs(Spreads(), backend="native").states == bfs(Spreads(), backend="python").states


def test_auto_goes_native_and_then_starts_there(eager_auto):
    class Fresh(Walk):
        pass

    assert bfs(Fresh(3)).backend == "python"
    assert bfs(Fresh(500)).backend == "native"
    again = bfs(Fresh(3))
    assert (again.backend, again.stats.compile_seconds) == ("native", 0)


def test_auto_keeps_to_a_node_limit_across_the_switch(eager_auto):
    class Fresh(Walk):
        pass

    result = bfs(Fresh(10**9), limits=Limits(nodes=5000))
    assert (result.status, result.backend, result.stats.expanded) == (Status.LIMIT, "native", 5000)


SOURCE = inspect.getsource(Walk).replace("class Walk", "from searchcore import Problem\nclass Walk")


def test_a_class_with_no_source_runs_in_python(eager_auto):
    namespace = {"__name__": "typed_in"}
    exec(SOURCE, namespace)
    with pytest.raises(NotCompilable, match="no source"):
        bfs(namespace["Walk"](), backend="native")
    assert bfs(namespace["Walk"]()).value == 200


def test_a_file_edited_after_its_import_is_not_believed(tmp_path):
    module = load(tmp_path, "edited", SOURCE)
    (tmp_path / "edited.py").write_text(SOURCE.replace("return 1", "return 22"))
    with pytest.raises(NotCompilable, match="changed since it was imported"):
        bfs(module.Walk(), backend="native")


def run_python(script):
    return subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )


def test_a_class_in_a_notebook_compiles_and_can_be_redefined():
    cell = "import math\n" + SOURCE.replace("return 1", "return math.isqrt(SQUARE)")
    script = f"""
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
shell = InteractiveShell.instance(config=Config(HistoryManager=dict(enabled=False)))
for square in ("1", "4"):
    shell.run_cell({cell!r}.replace("SQUARE", square), store_history=True).raise_error()
    shell.run_cell("import searchcore; print(searchcore.bfs(Walk(), backend='native').value)").raise_error()
"""
    assert run_python(script).stdout.split() == ["200", "100"]


def test_a_small_puzzle_never_imports_llvmlite():
    script = (
        SOURCE + "import sys, searchcore\nprint(searchcore.astar(Walk()).value, 'llvmlite' in sys.modules)"
    )
    assert run_python(script).stdout.split() == ["200", "False"]
