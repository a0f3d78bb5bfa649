import enum
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from searchcore import Status
from searchcore.cli import records
from searchcore.puzzles import registry
from searchcore.runtime import catalog
from tests.cli.jugs import Jugs
from tests.cli.running import CHUNKED, JUGS, JUGS_FILE, finish, parsed, start

SOLVED, UNSOLVABLE, SLOW, BAD = "3 5 4\n", "2 4 3\n", "1 900 800\n", "3 five 4\n"


def test_no_file_solves_the_example(run):
    ran = run("solve", JUGS, "--json")
    [record] = ran.records
    assert (ran.code, ran.err) == (0, "")
    assert record | {"stats": None} == {
        "schema": 1,
        "instance": 1,
        "status": "solved",
        "value": 8,
        "solution": [0, 4],
        "actions": ["fill", "pour", "fill", "pour", "empty", "pour", "fill", "pour"],
        "optimal": True,
        "bound": 8,
        "reason": None,
        "backend": "python",
        "stats": None,
    }
    assert record["stats"]["expanded"] >= 8


def test_text_for_people(run, write):
    out = run("solve", JUGS, write("in.txt", SOLVED + "3 5 9\n")).out.splitlines()
    assert out[0].startswith("#1 solved: value 8, optimal (")
    assert out[1:3] == [
        "solution: Levels(small=0, large=4)",
        f"actions: {'fill, pour, ' * 2}empty, pour, fill, pour",
    ]
    assert out[3:] == ["#2 unsolvable: the target is too large", "2 instances: 1 solved, 1 unsolvable"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (SOLVED * 2, 0),
        (UNSOLVABLE + SOLVED, 1),
        (SLOW + UNSOLVABLE + SOLVED, 3),
        (SLOW + BAD + UNSOLVABLE + SOLVED, 2),
    ],
)
def test_exit_code_of_a_mixed_batch(run, write, text, code):
    ran = run("solve", JUGS, write("in.txt", text), "--json", "--node-limit", 100)
    assert ran.code == code
    assert ran.column("instance") == list(range(1, text.count("\n") + 1))


def test_a_malformed_instance_is_named_and_the_rest_are_solved(run, write):
    ran = run("solve", JUGS, write("in.txt", SOLVED + "\n# note\n" + BAD + SOLVED), "--json")
    ran.assert_refused("in.txt, line 4", "'five'")
    assert ran.column("status") == ["solved", "error", "solved"]
    assert ran.records[1]["line"] == 4


def test_an_exception_in_the_users_code_names_their_line_and_spares_the_rest(run, write):
    ran = run(
        "solve", JUGS, write("in.txt", "1 20 13\n" + SOLVED), "--json", "--trouble", write("t", "raise")
    )
    ran.assert_refused("instance 1: KeyError: 'unlucky'", "jugs.py, line")
    assert ran.column("status") == ["error", "solved"]


@pytest.mark.parametrize("engine", ["bfs", "dijkstra", "astar", "ida_star", "beam"])
def test_engine_by_name(run, engine):
    assert run("solve", JUGS, "--engine", engine, "--json").column("value") == [8]


def test_backend_by_name(run, backend):
    [record] = run("solve", JUGS, "--backend", backend, "--json").records
    assert (record["backend"], record["value"]) == (backend, 8)


@pytest.mark.parametrize("limit", ["--time-limit", "--node-limit", "--memory-limit"])
def test_a_limit_of_zero(run, limit):
    ran = run("solve", JUGS, limit, 0, "--json")
    assert (ran.code, ran.column("status")) == (3, ["limit"])


def test_the_puzzles_own_options_in_any_order(run, write):
    path = write("in.txt", SOLVED)
    assert run("solve", "--json", JUGS, "--scale", 10, path).column("solution") == [[0, 40]]
    assert run("solve", JUGS, "--scale", "--json").column("solution") == [[0, 8]]
    assert run("solve", JUGS, "--json", "--extra", write("more", "1 2 1")).column("value") == [8, 2]


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SOLVED.encode("utf-16"))))
    assert run("solve", JUGS, "-", "--json").column("value") == [8]


def test_an_answer_is_printed_before_the_next_instance_arrives():
    process = start("solve", JUGS, "-", "--json", stdin=subprocess.PIPE)
    process.stdin.write(SOLVED)
    process.stdin.flush()
    assert json.loads(process.stdout.readline())["value"] == 8
    assert finish(process).code == 0


@pytest.mark.parametrize(
    ("argv", "words"),
    [
        ([], "give a command"),
        (["slove"], "no command 'slove'"),
        (["solve"], "PUZZLE"),
        (["solve", "sodoku"], "sudoku"),
        (["solve", JUGS, "absent.txt"], "absent.txt: cannot read it"),
        (["solve", JUGS, "."], "cannot read it"),
        (["solve", JUGS, os.devnull], "found no jugs puzzle"),
        (["solve", JUGS, "--engine", "magic"], "magic"),
        (["solve", JUGS, "--engine", "bidirectional_bfs"], "predecessors"),
        (["solve", JUGS, "--time-limit", "nan"], "0 or more"),
        (["solve", JUGS, "--time-limit=-1"], "0 or more"),
        (["solve", JUGS, "--jobs", "99999"], "limit"),
        (["solve", JUGS, "--scale", "big"], "--scale: expected a whole number"),
        (["solve", JUGS, "--colour"], "--colour"),
        (["solve", JUGS, "--resume"], "needs --output"),
        (["solve", JUGS, "-", "--extra", "-"], "only one file"),
        (["solve", JUGS, "--png", "absent/a.png"], "no folder absent"),
        (["solve", JUGS, "--png", "a", "--output", "a"], "same file"),
        (["solve", f"{JUGS_FILE}:example", "--png", "a.png"], "draws no picture"),
        (["solve", f"{JUGS_FILE}:example", JUGS_FILE], "reads no files"),
        (["solve", f"{JUGS_FILE}:Jugs"], "Jugs needs arguments"),
        (["solve", f"{JUGS_FILE}:nothing"], "it has PUZZLE, example"),
        (["solve", f"{JUGS_FILE}:time"], "expected a Puzzle or a Problem"),
        (["solve", "absent.py:x"], "no such file"),
    ],
)
def test_bad_usage_is_one_line(run, argv, words):
    ran = run(*argv)
    ran.assert_refused(words)
    assert ran.out == ""


def test_help_and_version(run):
    assert "compare" in run("--help").out
    assert "--resume" in run("solve", "--help").out
    ran = run("solve", JUGS, "--help")
    assert ran.code == 0 and "--scale" in ran.out and "100% of" in ran.out
    assert run("--version").out.startswith("searchcore 0.")


def test_a_bare_problem_and_a_file_with_no_name(run):
    assert run("solve", f"{JUGS_FILE}:example", "--json").column("value") == [8]
    assert run("solve", JUGS_FILE, "--json").column("value") == [8]


@pytest.mark.parametrize("name", ["mine.py", "json.py", "my puzzle.v2.py"])
def test_an_edit_to_the_file_is_seen_whatever_its_name(run, write, name):
    with open(JUGS_FILE) as file:
        code = file.read()
    for target, value in [(4, 8), (3, 2)]:
        write(name, code.replace("Jugs(3, 5, 4)", f"Jugs(3, 5, {target})"))
        assert run("solve", f"{name}:example", "--json").column("value") == [value]
    assert sys.modules["json"] is json


@pytest.mark.parametrize(
    ("code", "words"),
    [("x = (", "SyntaxError"), ("\n1 / 0", "line 2"), ("raise SystemExit(0)", "SystemExit")],
)
def test_a_broken_file_is_one_line(run, write, code, words):
    run("solve", f"{write('broken.py', code)}:x").assert_refused("cannot be loaded", words)


def test_plug_ins_are_found_and_a_broken_one_breaks_nothing_else(run, write):
    points = (
        "[other]\na = b:c\n[searchcore.puzzles]\ngood = tests.cli.jugs:PUZZLE [x]\nbad = absent_module:P\n"
    )
    write("site/demo-1.dist-info/entry_points.txt", points + "\n[z]\nlast = b:c\n")
    write("site/demo-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: demo\nVersion: 1\n")
    assert run("solve", "good")[::2] == (0, "")
    run("solve", "bad").assert_refused("plug-in 'bad'", "absent_module")
    warnings = []
    assert "good" in registry.load_all(warnings.append)
    assert sum("'bad'" in warning for warning in warnings) == 1

    from importlib.metadata import entry_points

    standard = {each.name: f"{each.module}:{each.attr}" for each in entry_points(group=registry.GROUP)}
    assert registry.entry_points() == standard


def test_engines_that_apply():
    assert catalog.applicable(Jugs(3, 5, 4)) == ["bfs", "dijkstra", "astar", "ida_star"]
    assert catalog.applicable(Jugs(3, 5, 4), "dp", {"objective": "max"}) == ["dp"]


def test_pictures_and_other_files(run, write, tmp_path):
    path = write("in.txt", UNSOLVABLE + SOLVED + "1 2 1\n")
    ran = run("solve", JUGS, path, "--png", "a.png", "--moves", "moves-{}.txt")
    assert (tmp_path / "a.png").read_text() == "picture of 4"
    assert "a.png holds instance 2" in ran.err
    assert (tmp_path / "moves-3.txt").read_text() == "fill pour"
    assert sorted(os.listdir()) == ["a.png", "in.txt", "moves-2.txt", "moves-3.txt"]


def test_a_picture_is_written_whole_or_not_at_all(run, write, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    picture = write("a.png", "old")
    monkeypatch.setattr(os, "replace", full)
    run("solve", JUGS, "--png", picture).assert_refused("a.png", "No space")
    assert (os.listdir(), picture.read_text()) == (["a.png"], "old")


def test_an_input_is_never_written_over(run, write):
    path = write("in.txt", SOLVED)
    run("solve", JUGS, path, "--png", "in.txt").assert_refused("input file")
    run("solve", JUGS, "--extra", path, "--output", "in.txt", "--overwrite").assert_refused("input file")
    assert path.read_text() == SOLVED


def test_chunks_give_the_same_lines_as_single_instances(run, write):
    path = write("in.txt", "".join(f"{small} 8 4\n" for small in range(1, 8) for _ in range(3)) + "2 4 3")
    together = run("solve", CHUNKED, path, "--json")
    apart = run("solve", CHUNKED, path, "--json", "--time-limit", 60)
    assert set(together.column("backend")) == {"chunked"}
    assert set(apart.column("backend")) <= {"python", "native"}
    assert together.code == apart.code == 1
    for name in ("schema", "instance", "status", "value", "solution"):
        assert together.column(name) == apart.column(name)
    assert [each["expanded"] for each in together.column("stats")] == [
        each["expanded"] for each in apart.column("stats")
    ]
    assert run("solve", CHUNKED, path).out.endswith("#22 unsolvable\n22 instances: 21 solved, 1 unsolvable\n")


@pytest.mark.parametrize(
    "column", [["a1", "b2"], ["a", '"é\n'], ["", ""], [1, True], [0.5, None], [2**70, 1], [7]]
)
def test_a_chunks_columns_as_json(column):
    columns = {
        "status": [Status.LIMIT] * len(column),
        "value": column,
        "solution": column,
        "backend": "native",
    }
    found = parsed(records.for_columns(records.head(None), 5, columns, 1.0))
    assert repr([(each["instance"], each["status"], each["solution"]) for each in found]) == repr(
        [(number, "limit", entry) for number, entry in enumerate(column, 5)]
    )


@dataclass
class Point:
    x: int


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([float("inf"), float("nan"), 0.5], "[null, null, 0.5]"),
        ([Decimal("0.10000000000000000001"), Fraction(1, 4)], "[0.10000000000000000001, 0.25]"),
        ({(1, 2): np.int8(3), 4: np.eye(1)}, '{"[1, 2]": 3, "4": [[1.0]]}'),
        (
            [frozenset("ba"), Point(1), Jugs(1, 2, 3)],
            '[["a", "b"], {"x": 1}, {"small": 1, "large": 2, "target": 3}]',
        ),
        (enum.Enum("Move", "UP").UP, '"UP"'),
        pytest.param(10**5000, "1" + "0" * 5000, id="huge"),
    ],
)
def test_json_for_unusual_values(value, text):
    assert records.to_json(value) == text


def test_text_from_a_file_cannot_act_on_the_terminal(run):
    assert "\x1b" not in run("solve", JUGS, "\x1b[2Jabsent").err


def test_a_terminal_that_knows_only_ascii(write):
    path = write("in.txt", "3 5 fünf")
    ran = finish(start("solve", JUGS, path, env=os.environ | {"PYTHONIOENCODING": "ascii"}))
    ran.assert_refused("line 1")


def test_accents_in_an_option_under_an_ascii_locale(write):
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    argv = ["--start", "thé", "--end", "blé", "--words", write("words.txt", "bhé\nblé\n"), "--json"]
    assert finish(start("solve", "word_ladder", *argv, env=environment)).column("value") == [2]


def test_every_example_is_solved_without_the_heavy_libraries():
    script = (
        "import sys; from searchcore.cli import main\n"
        "for name in 'word_ladder maze sliding sudoku queens knapsack intervals triangle'.split():\n"
        "    assert main(['solve', name]) == 0, name\n"
        "    assert not {'llvmlite', 'rich', 'PIL', 'cloudpickle'} & set(sys.modules), name\n"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stderr) == (0, "")
