"""`compare`: its rows, what it flags, its variants and its forms of output."""

import csv
import functools
import io
import json
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

import searchcore
from searchcore import InputError, Limits, Result, Stats, Status, astar, compare
from searchcore.cli import main
from searchcore.csp import CSP, AllDifferent
from tests.lab.samples import HOSTILE, Stairs

quick = functools.partial(compare, backends="python", repeat=1)


def claims(status, value=None, optimal=False):
    return lambda problem: Result(status, value, optimal=optimal)


def test_every_engine_that_applies_runs_on_every_instance():
    result = quick({"low": Stairs(4), "high": Stairs(9)})
    assert [row.engine for row in result][:6] == ["bfs", "dijkstra", "astar", "ida_star", "greedy", "beam"]
    assert {(row.instance, row.value) for row in result if row.optimal} == {("low", 7), ("high", 15)}
    assert result.ok and len(result.rows) == 12
    row = result.rows[8]
    assert (row.status, row.expanded) == ("solved", astar(Stairs(9)).stats.expanded)
    assert row.seconds > 0 and row.peak_mb > 0


def test_the_same_limits_hold_for_all():
    result = quick(Stairs(10**6), limits=Limits(nodes=20))
    assert {(row.status, row.expanded) for row in result} == {("limit", 20)}
    assert "nodes limit of 20" in str(result)


@pytest.mark.parametrize(
    ("rival", "ok"),
    [
        (claims(Status.SOLVED, 7, optimal=True), True),
        (claims(Status.SOLVED, 7 + 1e-12, optimal=True), True),
        (claims(Status.SOLVED, 8), True),
        (claims(Status.LIMIT), True),
        (claims(Status.SOLVED, 8, optimal=True), False),
        (claims(Status.SOLVED, 6), False),
        (claims(Status.UNSOLVABLE), False),
        ("count_solutions", True),
        ("dp:objective=max", True),
        ("astar:max_cost=3", True),
    ],
)
def test_only_contradictions_are_flagged(rival, ok):
    result = quick(Stairs(4), {"astar": "astar", "rival": rival})
    assert [row.status == "error" for row in result] == [False, False]
    assert result.ok is ok and [row.disagrees for row in result] == [not ok] * 2
    for form in str(result), result.to_markdown(), result._repr_html_():
        assert ("DISAGREES" in form) is not ok


def test_a_heuristic_that_overestimates_is_caught():
    result = quick(Stairs(6), ["dijkstra", "astar"], heuristics={"wild": lambda state: 99 * (state == 3)})
    assert result.disagreements == (
        "Engines disagree on instance 1: 10 as optimal from dijkstra; 11 as optimal from astar h=wild.",
    )


def test_heuristics_by_name_on_both_back_ends():
    result = compare(
        Stairs(30), "astar", heuristics=["zero", "exact"], backends=["python", "native"], repeat=1
    )
    assert [(row.engine, row.backend, row.value) for row in result] == [
        (f"astar h={name} ({backend})", backend, 50)
        for name in ("zero", "exact")
        for backend in ("python", "native")
    ]
    zero, zero_native, exact, exact_native = (row.expanded for row in result)
    assert zero == zero_native > exact == exact_native


def test_times_from_different_back_ends_carry_a_warning():
    compiled = lambda problem: Result(Status.SOLVED, 5, backend="native")  # noqa: E731
    assert "name one back end" in str(quick(Stairs(3), ["astar", compiled]))
    assert "name one back end" not in str(quick(Stairs(3)))


def test_csp_orderings():
    csp = CSP()
    for name in "abcd":
        csp.add_variable(name, range(4))
    csp.add(AllDifferent("abcd"))
    result = quick(csp, "count_solutions", orderings=True)
    assert {row.value for row in result} == {24}
    assert {"count_solutions inference=none", "count_solutions variable_order=mrv"} < {
        r.engine for r in result
    }
    assert len({row.expanded for row in result}) > 1
    assert len(quick(csp, orderings=["inference=forward,variable_order=input"]).rows) == 1


def test_an_engine_that_fails_gets_a_row():
    result = quick(Stairs(3), [lambda problem: 1 / 0, lambda problem: 5, "bidirectional_bfs", astar])
    assert [row.engine for row in result] == ["<lambda>", "<lambda> (2)", "bidirectional_bfs", "astar"]
    assert [row.status for row in result] == ["error", "error", "error", "solved"]
    assert "ZeroDivisionError" in result.rows[0].reason and "searchcore.Result" in result.rows[1].reason


def test_compile_time_stands_apart():
    def compiles_slowly(problem):
        started = time.perf_counter()
        time.sleep(0.3)
        return Result(Status.SOLVED, 1, stats=Stats(compile_seconds=time.perf_counter() - started))

    (row,) = quick(Stairs(1), [compiles_slowly])
    assert row.compile_seconds >= 0.3 > row.seconds


@pytest.mark.parametrize("pause", [0, 0.3])
def test_peak_memory_is_that_of_the_run(pause):
    def hungry(problem):
        time.sleep(pause)
        return Result(Status.SOLVED, len(b"x" * (40 * 2**20)))

    first, second = quick(Stairs(1), [hungry, "astar"])
    if first.peak_mb is None:
        pytest.skip("this system has no high-water mark of memory")
    assert 38 < first.peak_mb < 45 and second.peak_mb < 1


def test_workers_give_the_same_rows_in_order():
    problems = [Stairs(top) for top in range(1, 7)]
    with ProcessPoolExecutor(2) as pool:
        shared = quick(problems, ["astar", lambda p: astar(p, weight=2)], executor=pool)
    alone = quick(problems, ["astar", lambda p: astar(p, weight=2)])
    assert [(r.instance, r.value, r.expanded) for r in shared] == [
        (r.instance, r.value, r.expanded) for r in alone
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"engines": ["nope"]},
        {"engines": []},
        {"engines": [3]},
        {"engines": ["beam:widht=3"]},
        {"backends": ["gpu"]},
        {"heuristics": ["missing"]},
        {"orderings": True},
        {"repeat": 0},
        {"seeds": 0},
        {"problems": [3]},
    ],
)
def test_bad_arguments(options):
    with pytest.raises(InputError):
        searchcore.compare(**{"problems": Stairs(3)} | options)


def test_text_stays_text():
    result = quick({HOSTILE: Stairs(3), "b": Stairs(4)}, {HOSTILE: "astar"})
    shown = HOSTILE.replace("\x1b", "\\x1b")
    assert shown in str(result)
    assert json.loads(result.to_json().splitlines()[0])["engine"] == HOSTILE
    assert next(csv.DictReader(io.StringIO(result.to_csv())))["engine"] == "'" + shown
    assert r"\<b\>\[red\]a\|b\*\$x\$" in result.to_markdown()
    assert "<img" not in result._repr_html_() and "&lt;img" in result._repr_html_()


ENGINE = """
from searchcore import Result, Status
def boastful(problem):
    return Result(Status.SOLVED, 1, optimal=True)
"""


def records(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_command_with_an_engine_from_a_file(tmp_path, capsys):
    (tmp_path / "boasts.py").write_text(ENGINE)
    engines = ["--engines", "astar,dijkstra", f"{tmp_path}/boasts.py:boastful"]
    assert main(["compare", "maze", "--backend", "python", "--json", *engines]) == 1
    assert [(r["schema"], r["engine"], r["disagrees"]) for r in records(capsys)] == [
        (1, name, True) for name in ("astar", "dijkstra", "boastful")
    ]


@pytest.mark.parametrize("workers", [[], ["--jobs", "2"]])
def test_the_command_on_a_mixed_file(tmp_path, capsys, workers):
    path = tmp_path / "boards.txt"
    path.write_text("1 2 3 4 5 6 0 7 8\n1 2 3 4 5 6 7 7 0\n2 1 3 4 5 6 7 8 0\n")
    argv = ["compare", "sliding", str(path), "--engines", "bfs", "astar", "--backend", "python", "--json"]
    assert main([*argv, *workers]) == 2
    assert [(r["instance"], r["status"], r["value"]) for r in records(capsys)] == [
        ("1", "solved", 2),
        ("1", "solved", 2),
        ("2", "error", None),
        ("3", "unsolvable", None),
    ]


def test_the_command_reports_the_puzzles_own_value(tmp_path, capsys):
    path = tmp_path / "items.txt"
    path.write_text("2 1\n1.5 1\n0.25 1\n")
    assert main(["compare", "knapsack", str(path), "--csv", "--html", str(tmp_path / "out.html")]) == 0
    assert {row["value"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))} == {"1.5"}
    assert (tmp_path / "out.html").read_text().startswith("<!doctype html>")
    assert main(["compare", "knapsack", str(path), "--html", str(path)]) == 2
    assert path.read_text().startswith("2 1")


def test_a_missing_file_gives_one_line_and_no_page(tmp_path, capsys):
    assert main(["compare", "maze", str(tmp_path / "none.txt"), "--html", str(tmp_path / "out.html")]) == 2
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines()), list(tmp_path.iterdir())) == ("", 1, [])
