"""Under "auto", Python searches on while the kernel is compiled. No test here depends on which is quicker."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from searchcore import (
    Limits,
    NotCompilable,
    Problem,
    Status,
    anytime_beam,
    backtrack,
    bfs,
    dp,
    iter_solutions,
)
from searchcore.compiler.lower import program
from searchcore.runtime import builds, dispatch, race, ties
from tests.compiler.harness import load
from tests.data import ROOT
from tests.engines.dp.recurrences import Lattice

SOURCE = """
from searchcore import Problem

class Line(Problem):
    def __init__(self, end, step=1):
        self.end, self.step = end, step
    def initial(self):
        return 0
    def is_goal(self, n):
        return n == self.end
    def successors(self, n):
        yield "on", n + int(self.step), 1
"""


@pytest.fixture(autouse=True)
def eager(monkeypatch, tmp_path):
    """An empty cache, and a race from the first look."""
    monkeypatch.setenv("SEARCHCORE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("searchcore.compiler.link.machine.functions", {})
    monkeypatch.setattr(race, "SWITCH_SECONDS", 1e-9)
    yield
    for name in list(builds.under_way):
        builds.kill(name)


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Gives the class as a new process would have it."""

    def line():
        module = load(tmp_path, "raced", SOURCE)
        monkeypatch.setitem(sys.modules, "raced", module)
        return module.Line

    return line


@pytest.fixture
def translations(monkeypatch):
    """A list that grows with each translation."""
    begun, translate = [], program.translate
    monkeypatch.setattr(program, "translate", lambda *args: begun.append(1) or translate(*args))
    return begun


@pytest.fixture(params=["translation", "build"])
def stuck(request, monkeypatch):
    """One stage of the compile never ends."""

    def endless(*args):
        while True:
            args[-1]()

    if request.param == "build":
        monkeypatch.setattr(builds, "_CHILD", "import time; time.sleep(100)")
    else:
        monkeypatch.setattr(program, "translate", endless)


def is_translating():
    return any(thread.name == "searchcore translation" for thread in threading.enumerate())


def test_python_answers_during_a_compile(fresh, stuck):
    limit = sys.getrecursionlimit()
    result = bfs(fresh()(20_000))
    assert (result.value, result.backend, result.reason) == (20_000, "python", None)
    assert (is_translating(), sys.getrecursionlimit()) == (False, limit)


def test_native_code_answers_once_it_is_there(fresh):
    result = bfs(fresh()(-1), limits=Limits(nodes=10_000_000))
    assert (result.backend, result.stats.expanded) == ("native", 10_000_000)


def test_the_time_limit_holds_during_a_compile(fresh, stuck):
    result = bfs(fresh()(-1), limits=Limits(seconds=0.8))
    assert (result.status, result.backend, result.partial[0]) == (Status.LIMIT, "python", 0)


@pytest.mark.parametrize("name", ["auto", "native"])
def test_a_compile_can_be_cancelled(fresh, stuck, name):
    cancel = threading.Event()
    threading.Timer(0.6, cancel.set).start()
    assert bfs(fresh()(-1), backend=name, limits=Limits(cancel=cancel)).status is Status.CANCELLED


@pytest.mark.parametrize("name", ["auto", "native"])
def test_ctrl_c_ends_the_child_too(fresh, monkeypatch, no_gc_callbacks, name):
    monkeypatch.setattr(builds, "_CHILD", "import time; time.sleep(100)")
    children = []

    def interrupt():
        while not builds.under_way:
            time.sleep(0.01)
        children.extend(build._child for build in list(builds.under_way.values()))
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        bfs(fresh()(-1), backend=name)
    assert [child.poll() is None for child in children] == [False]
    assert not builds.under_way


LEAVES = """
import searchcore
from searchcore.runtime import builds, forks, race

class Done:
    is_set = staticmethod(lambda: bool(builds.under_way))

race.SWITCH_SECONDS, forks.ALLOWED = 1e-9, False
print(searchcore.bfs(Line(-1), limits=searchcore.Limits(cancel=Done)).backend)
"""


def test_a_build_outlives_its_process_in_silence(tmp_path):
    (tmp_path / "leaves.py").write_text(SOURCE + LEAVES)
    command = [sys.executable, "-X", "dev", tmp_path / "leaves.py"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("python\n", "")
    for _ in range(6000):
        if not any((tmp_path / "cache" / "unfinished").iterdir()):
            break
        time.sleep(0.01)
    assert len(list((tmp_path / "cache" / "kernels").iterdir())) == 1


def test_a_build_that_was_killed_needs_no_second_translation(fresh, translations, monkeypatch):
    class Begun:
        is_set = staticmethod(lambda: bool(builds.under_way))

    with monkeypatch.context() as patch:
        patch.setattr(builds, "_CHILD", "import time; time.sleep(100)")
        assert bfs(fresh()(5), backend="native", limits=Limits(cancel=Begun)).status is Status.CANCELLED
    assert (bfs(fresh()(5), backend="native").value, len(translations)) == (5, 1)


@pytest.mark.parametrize("stuck", ["translation"], indirect=True)
def test_an_abandoned_translation_is_not_begun_on_every_run(fresh, stuck, translations, monkeypatch):
    monkeypatch.setattr(race, "_SHARE", 1e-9)
    monkeypatch.setattr(race, "ADVANCE_SECONDS", 1.0)
    assert [bfs(fresh()(1000)).value for _ in range(3)] == [1000] * 3
    assert len(translations) == 1


def test_repeated_calls_save_up_for_a_translation(fresh, monkeypatch):
    monkeypatch.setattr(race, "ADVANCE_SECONDS", 0.0)
    line = fresh()
    assert any(bfs(line(10_000)).backend == "native" for _ in range(5000))


@pytest.mark.parametrize("budget", ["_SECONDS", "_MEGABYTES"])
def test_a_build_has_a_budget(fresh, patient, monkeypatch, budget):
    monkeypatch.setattr(builds, budget, 0)
    result = bfs(fresh()(1000))
    assert (result.value, result.backend) == (1000, "python")
    assert "too much time or memory" in result.reason
    monkeypatch.setattr(builds, "Build", lambda *_: pytest.fail("built again"))
    assert bfs(fresh()(1000)).reason == result.reason


def test_a_crash_of_the_compiler_costs_no_answer(fresh, patient, monkeypatch):
    monkeypatch.setattr(builds, "_CHILD", "import os; os._exit(70)")
    assert "status 70" in bfs(fresh()(1000)).reason
    monkeypatch.setattr(program, "translate", lambda *_: 1 / 0)
    result = bfs(fresh()(1000, 1.0))
    assert (result.value, "ZeroDivisionError" in result.reason) == (1000, True)


def test_an_embedded_python_builds_in_its_own_process(fresh, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/host")
    assert bfs(fresh()(5), backend="native").value == 5


class Odd:
    def __int__(self):
        return len(os.path.basename("a/b"))


def test_a_refusal_is_remembered_for_that_data_only(fresh, patient, translations):
    line = fresh()
    reasons = [bfs(cls(1000, Odd())).reason for cls in (line, line)] + [bfs(fresh()(1000, Odd())).reason]
    assert (len(translations), len(set(reasons)), None in reasons) == (1, 1, False)
    with pytest.raises(NotCompilable):
        bfs(line(1000, Odd()), backend="native")
    assert bfs(fresh()(1000)).backend == "native"


def test_a_remembered_refusal_is_doubted_in_the_end(fresh, patient, monkeypatch):
    from searchcore.compiler.link.calling import Refused

    def refuse(*_):
        raise Refused(NotCompilable("for a passing cause"), [])

    line = fresh()
    with monkeypatch.context() as patch:
        patch.setattr(program, "translate", refuse)
        assert "passing" in bfs(line(1000)).reason
    assert "passing" in bfs(line(1000)).reason
    monkeypatch.setattr("searchcore.runtime.compiles._TRUST", (0, 0.001))
    assert bfs(line(50_000)).backend == "native"


def test_short_searches_of_many_lengths_share_a_kernel(patient, translations, monkeypatch):
    class Count(Problem):
        def __init__(self, length):
            self.length = length

        def initial(self):
            return (0,) * self.length

        def is_goal(self, state):
            return state[0] == 100

        def successors(self, state):
            yield "on", (state[0] + 1, *state[1:]), 1

    monkeypatch.setattr(race, "SWITCH_SECONDS", 1e9)
    monkeypatch.setattr(race.History, "many", 1e-12)
    monkeypatch.setattr(dispatch, "_QUICK_SECONDS", 60)
    results = [bfs(Count(length)) for length in range(1, 301)]
    assert [result.states[-1] for result in results] == [(100,) + (0,) * more for more in range(300)]
    assert (results[-1].backend, len(translations)) == ("native", 1)


class Ties(Problem):
    """A long line, and then two goals. Python takes 8 before 1 from a set, and a kernel 1 before 8."""

    def __init__(self, length):
        self.length = length

    def initial(self):
        return 0

    def is_goal(self, n):
        return n > self.length

    def successors(self, n):
        if n < self.length:
            yield 1, n + 1, 1
        else:
            for step in self.steps(8 + n - self.length):
                yield step, n + step, 1

    def steps(self, far):
        return {far, 1}


class InOrder(Ties):
    def steps(self, far):
        return sorted({far, 1}, reverse=True)


class Staged(InOrder):
    def stage(self, n):
        return n


def last_step(engine, problem, **options):
    if engine is iter_solutions:
        return next(iter_solutions(problem, **options)) - problem.length
    return engine(problem, **options).actions[-1]


@pytest.mark.parametrize("engine", [backtrack, dp, iter_solutions])
def test_work_breaks_a_tie_and_not_the_clock(engine, monkeypatch, request):
    """With the kernel not there yet, and then with one that is always in time."""
    monkeypatch.setattr(ties, "NODES", 3000)
    assert last_step(engine, type("Long", (Ties,), {})(3001)) == 1
    assert [last_step(engine, Ties(9), backend=name) for name in ("python", "native")] == [8, 1]
    request.getfixturevalue("patient")
    fresh = type("Fresh", (Ties,), {})
    steps = [last_step(engine, fresh(length)) for length in (2000, 9, 3001, 9)]
    assert steps == [8, 8, 1, 8 if engine is iter_solutions else 1]


def test_short_searches_use_up_the_allowance(monkeypatch):
    monkeypatch.setattr(ties, "NODES", 3000)
    fresh = type("Fresh", (Ties,), {})
    assert [last_step(backtrack, fresh(1200)) for _ in range(4)] == [8, 8, 1, 1]


@pytest.mark.parametrize("engine", [backtrack, dp])
def test_short_searches_do_not_each_look_up_a_refusal(fresh, engine, monkeypatch):
    monkeypatch.setattr(ties, "NODES", 1000)
    monkeypatch.setattr(race, "SWITCH_SECONDS", 1e9)
    monkeypatch.setattr(dispatch, "has_time_to_switch", lambda _: True)
    line = fresh()
    assert 1 <= sum(engine(line(100, Odd())).reason is not None for _ in range(200)) <= 8


def test_short_searches_over_large_data_stay_in_python(monkeypatch):
    class Laden(InOrder):
        def is_goal(self, n):
            return n > self.length + self.ballast[n][0]

    monkeypatch.setattr(race, "SWITCH_SECONDS", 1e9)
    problem = Laden(3)
    problem.ballast = {n: [0] for n in range(200_000)}
    assert [dp(problem, backend=name).backend for name in ("native", "native", "auto")][-1] == "python"


@pytest.mark.parametrize("stuck", ["translation"], indirect=True)
@pytest.mark.parametrize("engine", [backtrack, dp, anytime_beam, iter_solutions])
def test_within_the_allowance_nothing_waits_for_a_compile(stuck, engine):
    assert last_step(engine, type("Fresh", (Ties,), {})(50_000)) == 8
    assert not is_translating()


@pytest.mark.parametrize("stuck", ["build"], indirect=True)
def test_after_it_python_answers_where_no_tie_can_differ(stuck, monkeypatch):
    monkeypatch.setattr(ties, "NODES", 3000)
    for engine, kind in (backtrack, InOrder), (dp, InOrder), (dp, Staged), (iter_solutions, InOrder):
        assert last_step(engine, type("Fresh", (kind,), {})(4000)) == 8
    assert dp(Ties(4000), "count").value == 2


@pytest.mark.parametrize("engine", [backtrack, dp])
def test_a_kernel_that_breaks_ties_alike_goes_by_the_clock(patient, engine):
    result = engine(type("Fresh", (InOrder,), {})(1000))
    assert (result.backend, result.actions[-1]) == ("native", 8)


def test_floats_are_rounded_alike_until_the_kernels_answer_counts(patient, monkeypatch):
    monkeypatch.setattr("searchcore.engines.dp.natively.TRIAL_NODES", 100)
    python, native = (dp(Lattice(30, 0.3), "sum", backend=name).value for name in ("python", "native"))
    early = dp(type("Early", (Lattice,), {})(30, 0.3), "sum")
    assert (early.backend, early.value, early.stats.expanded) == ("native", python, 31 * 31 - 1)
    monkeypatch.setattr("searchcore.engines.dp.memo.SAME_ROUNDING", 100)
    monkeypatch.setattr(ties, "NODES", 50)
    monkeypatch.setattr(race, "ADVANCE_SECONDS", 0.0)
    late = dp(type("Late", (Lattice,), {})(30, 0.3), "sum")
    assert (late.backend, late.value) == ("native", native)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_during_a_compile(fresh, translations):
    line = fresh()
    thread = threading.Thread(target=lambda: bfs(line(5), backend="native"))
    thread.start()
    while not translations:
        time.sleep(0.001)
    if not (child := os.fork()):
        try:
            signal.alarm(60)
            os._exit(bfs(line(9), backend="native").value)
        finally:
            os._exit(1)
    thread.join()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
