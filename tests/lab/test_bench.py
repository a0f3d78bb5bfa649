"""`searchcore.bench`, and the commands that use every installed puzzle."""

import json

import pytest

from searchcore import InputError, bench, cli
from searchcore.puzzles import registry

PLUGINS = """
from searchcore import Puzzle
from tests.lab.samples import Stairs
good = Puzzle("good", example=Stairs(9), summary="up \\x1b[2J")
unreadable = Puzzle("unreadable", lambda source: 1 / 0, example="x")
"""


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    """An installed package with one sound puzzle and two broken ones."""
    (tmp_path / "bench_plugins.py").write_text(PLUGINS)
    (tmp_path / "bench_plugins-1.dist-info").mkdir()
    targets = "good = bench_plugins:good\nunreadable = bench_plugins:unreadable\nabsent = no_such_module:X"
    (tmp_path / "bench_plugins-1.dist-info/entry_points.txt").write_text(f"[searchcore.puzzles]\n{targets}")
    monkeypatch.syspath_prepend(tmp_path)


def test_time_call_gives_the_best(monkeypatch):
    ticks, calls = iter([0, 5, 10, 12, 20, 23]), []
    with monkeypatch.context() as patch:
        patch.setattr("time.perf_counter", lambda: next(ticks))
        best = bench.time_call(lambda: calls.append(1), repeat=3)
    assert (best, len(calls)) == (2, 3)
    with pytest.raises(InputError):
        bench.time_call(list, repeat=0)


def test_every_solver_has_a_row(plugins, capsys):
    assert bench.main(["--repeat", "1", "--backend", "python"]) == 0
    out, err = capsys.readouterr()
    header, *rows = (line.split() for line in out.splitlines())
    assert header == ["solver", "best", "ms"]
    expected = {*registry.entry_points(), "word_ladder_bidir"} - {"unreadable", "absent"}
    assert (
        {"good", "sudoku", "maze", "sliding", "knapsack", "intervals"} < expected <= {row[0] for row in rows}
    )
    assert all(float(ms) > 0 for _, ms in rows)
    assert len(err.splitlines()) == 2


def test_only_filters(capsys):
    assert cli.main(["bench", "--only", "word_ladder_bidir", "maze", "--repeat", "1"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == [
        "solver",
        "word_ladder_bidir",
        "maze",
    ]


@pytest.mark.parametrize("name", ["nope", "triangle_bidir"])
def test_an_unknown_name_is_a_usage_error(name, capsys):
    with pytest.raises(SystemExit) as leaving:
        bench.main(["--only", "maze", name])
    assert leaving.value.code == cli.main(["bench", "--only", name]) == 2
    out, err = capsys.readouterr()
    assert out == "" and len(err.splitlines()) == 2 and name in err


def test_list_shows_the_engines_and_survives_broken_plugins(plugins, capsys):
    assert cli.main(["list", "--json"]) == 0
    out, err = capsys.readouterr()
    engines = {record["name"]: record["engines"] for record in map(json.loads, out.splitlines())}
    assert engines["good"] == ["astar", "bfs", "dijkstra", "ida_star", "greedy", "beam"]
    assert engines["sudoku"][0] == "backtrack"
    assert ["absent" in line or "unreadable" in line for line in err.splitlines()] == [True, True]
    assert cli.main(["list"]) == 0
    assert "up \\x1b[2J" in capsys.readouterr().out


def test_a_command_still_runs_after_list(capsys):
    assert [cli.main(argv) for argv in (["list"], ["solve", "triangle"])] == [0, 0]
    assert "23" in capsys.readouterr().out
