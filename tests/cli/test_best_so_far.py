"""`solve` during one long search: the best answer so far, Ctrl-C, and the workers of `--jobs`."""

import os
import select
import signal
import sys
from decimal import Decimal

import pytest

from searchcore.cli import main
from searchcore.cli.gauge import describe
from tests.cli.running import finish, parsed, start, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a pseudo-terminal")

ENDLESS = '''
import pathlib, time
import searchcore

class Descent(searchcore.Problem):
    """Leaving later is cheaper, down to 60; the proof never ends."""
    def initial(self):
        return 0
    def is_goal(self, n):
        return n < 0
    def heuristic(self, n):
        return 45
    def successors(self, n):
        if n > 100:
            pathlib.Path(__file__).with_name("searching").touch()
            time.sleep(STEP)
        yield "leave", -1, max(60, 100 - n)
        yield "stay", n + 1, 0

def solve(problem, backend, limits, on_improve):
    tell = lambda result: on_improve(result)
    return searchcore.backtrack(problem, objective="min", on_improve=tell, backend=backend, limits=limits)

PLAIN = searchcore.Puzzle("descent", None, Descent(), engine=("backtrack", {"objective": "min"}))
WRAPPED = searchcore.Puzzle("descent", None, Descent(), solve=solve)
in_tens = lambda problem, result: (result.value / 10, "out", result.bound / 10)
SHAPED = searchcore.Puzzle("descent", None, Descent(), engine="dp", answer=in_tens)
'''


def searching(write, name, *options, step=0.001, **settings):
    path = write("descent.py", f"STEP = {step}\n{ENDLESS}")
    process = start("solve", f"{path}:{name}", "--backend", "python", *options, **settings)
    wait_until(path.with_name("searching").exists)
    return process


@pytest.mark.parametrize(("name", "step"), [("PLAIN", 0.001), ("PLAIN", 0.2), ("WRAPPED", 0.001)])
def test_ctrl_c_prints_the_best_so_far(write, tmp_path, name, step):
    process = searching(write, name, "--json", "--output", tmp_path / "out.jsonl", step=step)
    process.send_signal(signal.SIGINT)
    ran = finish(process)
    assert (ran.code, ran.err) == (130, "searchcore: interrupted\n")
    (record,) = ran.records
    assert [record[key] for key in ("status", "value", "bound", "optimal")] == ["cancelled", 60, 45, False]
    assert record["actions"] == ["stay"] * 40 + ["leave"]
    assert (tmp_path / "out.jsonl").read_text() == ""  # so that --resume solves it


@pytest.mark.parametrize(
    ("name", "line"),
    [("PLAIN", "best 60, bound 45, gap 25.00%"), ("SHAPED", "best 6, bound 4.5, gap 25.00%")],
)
def test_a_terminal_shows_the_value_the_bound_and_the_gap(write, name, line):
    screen, terminal = os.openpty()
    process, shown = searching(write, name, stderr=terminal), []

    def is_shown():
        while select.select([screen], [], [], 0)[0]:
            shown.append(os.read(screen, 4096).decode())
        return line in "".join(shown)

    try:
        wait_until(is_shown)
        process.send_signal(signal.SIGINT)
        assert f"best so far {line.split()[1][:-1]}" in finish(process).out
        is_shown()
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)
    assert "".join(shown).endswith("  \rsearchcore: interrupted\r\n")


def test_the_line_has_only_what_is_known():
    assert describe(None, None) == ""
    assert describe(7, None) == "best 7"
    assert describe(0, 0) == "best 0, bound 0, gap 0.00%"
    assert describe(Decimal("9.5"), Decimal(10)) == "best 9.5, bound 10, gap 5.00%"


SHARED = """
import searchcore
from problems import queens

def report(problem, executor, threads):
    return searchcore.Result(searchcore.Status.SOLVED, threads, solution=executor is not None)

BOTH = searchcore.Puzzle("both", None, queens.problem(4), solve=report)
only_threads = lambda problem, threads: report(problem, None, threads)
THREADS = searchcore.Puzzle("threads", None, queens.problem(4), solve=only_threads)
"""


@pytest.mark.parametrize(
    ("name", "backend", "given"),
    [("BOTH", "auto", [1, True]), ("BOTH", "native", [3, False]), ("THREADS", "auto", [3, False])],
)
def test_jobs_go_to_the_search_of_the_only_instance(write, capsys, name, backend, given):
    assert (
        main(["solve", f"{write('shared.py', SHARED)}:{name}", "--jobs", "3", "--backend", backend, "--json"])
        == 0
    )
    (record,) = parsed(capsys.readouterr().out)
    assert [record["value"], record["solution"]] == given


def test_jobs_share_one_ida_star(write, capsys):
    options = ["--engine", "ida_star", "--backend", "python", "--json"]
    for jobs in "1", "2":
        assert (
            main(["solve", "sliding", str(write("board.txt", "8 6 7 2 5 4 3 0 1")), *options, "--jobs", jobs])
            == 0
        )
    alone, shared = parsed(capsys.readouterr().out)
    assert (shared["value"], shared["solution"]) == (31, alone["solution"])
