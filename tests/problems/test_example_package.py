"""The example package: its rules, its readers, and that it works as an installed plug-in."""

import ast
import contextlib
import importlib
import json
import os
import shutil
import subprocess
import sys

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchcore
from searchcore import InputError, Limits, Source, Status, astar, bfs
from tests.data import ROOT

EXAMPLE = ROOT / "docs" / "example"
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(EXAMPLE)
    rushhour, sokoban = (importlib.import_module(f"pushers.{name}") for name in ("rushhour", "sokoban"))

KEYS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}


def find(rows, marks):
    return frozenset((r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark in marks)


def press(rows, keeper, boxes, key):
    """The keeper and boxes after one key, or `None`: the rules again, sharing nothing with the package."""
    (r, c), (dr, dc) = keeper, KEYS[key]
    near, far = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
    if rows[near[0]][near[1]] == "#" or (near in boxes and (far in boxes or rows[far[0]][far[1]] == "#")):
        return None
    return near, boxes - {near} | {far} if near in boxes else boxes


def fewest_pushes(rows):
    graph, todo = nx.DiGraph(), [start := (*find(rows, "@+"), find(rows, "$*"))]
    graph.add_nodes_from([start, "done"])
    for state in todo:
        if state[1] == find(rows, ".*+"):
            graph.add_edge(state, "done", weight=0)
        for after in filter(None, (press(rows, *state, key) for key in KEYS)):
            todo += [after] * (after not in graph)
            graph.add_edge(state, after, weight=after[1] != state[1])
    return nx.single_source_dijkstra_path_length(graph, start).get("done")


def solves(rows, keys):
    keeper, boxes = *find(rows, "@+"), find(rows, "$*")
    for key in keys:
        keeper, after = press(rows, keeper, boxes, key.lower())
        assert key.isupper() == (after != boxes)
        boxes = after
    return boxes == find(rows, ".*+")


@st.composite
def rooms(draw):
    """Two boxes in the middle of a small room."""
    rows = [list("#######"), *(list("#     #") for _ in range(4)), list("#######")]
    middle = draw(st.permutations([(r, c) for r in (2, 3) for c in (2, 3, 4)]))[:2]
    others = draw(st.permutations([(r, c) for r in range(1, 5) for c in range(1, 6) if (r, c) not in middle]))
    for (r, c), mark in zip([*middle, *others], "$$..@#", strict=False):
        rows[r][c] = mark
    return ["".join(row) for row in rows]


@given(rows=rooms())
def test_sokoban_is_push_optimal(backend, rows):
    (problem,) = sokoban.read(Source.from_text("\n".join(rows)))
    result = astar(problem, backend=backend)
    assert result.value == fewest_pushes(rows)
    assert result.value is None or solves(rows, sokoban.keystrokes(problem, result))


def test_microban(data):
    problems = list(sokoban.read(Source(data / "sokoban" / "microban.xsb")))
    assert [type(problem) for problem in problems] == [sokoban.Sokoban] * 155
    assert [astar(problem, backend="python").value for problem in problems[:4]] == [8, 3, 13, 7]
    for problem in (problem for problem in problems if len(problem.targets) == 2):
        result = astar(problem, backend="native", limits=Limits(nodes=100_000))
        rows = problem.level.rows(problem.level.keeper, problem.level.boxes)
        assert result.optimal
        assert solves(rows, sokoban.keystrokes(problem, result))


def test_every_published_rush_hour_count(data):
    path = data / "rushhour" / "fogleman_sample.txt"
    counts = [int(line.split()[0]) for line in path.read_text().splitlines()]
    assert len(counts) == 199
    assert [bfs(board, backend="native").value for board in rushhour.read(Source(path))] == counts


@pytest.mark.parametrize(
    ("board", "slides"),
    [
        ("oooooo oooooo AAoooo oooooo oooooo oooooo", "A+4"),
        ("oooBoo oooBoo AAoBoo oooooo oooCCo oooooo", "C-2 B+3 A+4"),
        ("...... ...... ....AA ...... ...... ......", ""),
        ("oooooo oooooo AAooxo oooooo oooooo oooooo", None),
    ],
)
def test_rush_hour(backend, board, slides):
    result = bfs(rushhour.parse(board.replace(" ", "")), backend=backend)
    assert (None if result.status is Status.UNSOLVABLE else rushhour.slides(result)) == slides


@pytest.mark.parametrize(
    ("module", "text", "complaint"),
    [
        (sokoban, "; 1\n#####\n#@$ #\n#####", "line 2: .*found 1 and 0"),
        (sokoban, "#####\n#@$.\n#####", "line 2: the keeper can walk out"),
        (sokoban, "#####\n#@$.#\n#?###", "line 3: '\\?'"),
        (sokoban, "######\n#@$.@#\n######", "one keeper"),
        (sokoban, "######\n#@$#.#\n######", "walled off"),
        (rushhour, "\n" + "o" * 36, "line 2: .*no car A"),
        (rushhour, "oooooAA" + "o" * 29, "car A is not a straight line"),
        (rushhour, "AA" + "o" * 33, "36 letters"),
    ],
)
def test_a_bad_instance_is_named(module, text, complaint):
    (error,) = module.read(Source.from_text(text))
    with pytest.raises(InputError, match=complaint):
        raise error


@given(
    st.binary(max_size=60)
    | st.text("##  @$.*+;\n", max_size=60).map(str.encode)
    | st.text("ABox.", min_size=36, max_size=36).map(str.encode)
)
@pytest.mark.parametrize("module", [sokoban, rushhour])
def test_the_readers_raise_only_input_errors(module, content):
    with contextlib.suppress(InputError):
        assert all(
            isinstance(item, InputError | searchcore.Problem)
            for item in module.read(Source.from_bytes(content))
        )


def test_it_uses_public_names_only():
    nodes = [node for path in EXAMPLE.glob("pushers/*.py") for node in ast.walk(ast.parse(path.read_text()))]
    imports = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith("searchcore")]
    assert {node.module for node in imports} == {"searchcore"}
    assert {name.name for node in imports for name in node.names} <= set(searchcore.__all__)


def test_it_installs_and_runs_natively(tmp_path):
    copy, site = shutil.copytree(EXAMPLE, tmp_path / "example"), tmp_path / "site"
    install = ["install", "-q", "--no-index", "--no-deps", "--no-build-isolation", "--target", site, copy]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def command(*arguments):
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(site), str(EXAMPLE.parent.parent)])}
        words = [sys.executable, "-m", "searchcore", *arguments]
        return subprocess.run(
            words, cwd=tmp_path, env=environment, check=True, capture_output=True, text=True
        ).stdout

    assert {"sokoban", "rushhour"} <= set(command("list").split())
    answer = json.loads(command("solve", "sokoban", "--backend", "native", "--json"))
    rows = sokoban.PUZZLE.example.splitlines()
    assert (answer["backend"], answer["value"]) == ("native", fewest_pushes(rows))
    assert solves(rows, answer["solution"])
    answer = json.loads(command("solve", "rushhour", "--backend", "native", "--json"))
    assert (answer["backend"], answer["value"]) == ("native", 8)


@pytest.mark.parametrize(
    "packed", ["5#|#@$.#|5#", "5#\n#@$.#\n5#", "5#|#@$.#|\n5#|", "2(2#)#|#@$.#|5#", "#####|#@$.#|#####"]
)
@pytest.mark.parametrize("gap", ["\n\n", "\nLevel #2\n"])
def test_run_length_levels(packed, gap):
    text = gap.join(["#####\n#@$.#\n#####", packed, "5#|#@$.#|5#\n5#|#@$.#|5#", "99999999999#|#@$.#|5#"])
    *levels, huge = sokoban.PUZZLE.read(Source.from_text(text))
    assert [level.solution(level.initial()) for level in levels] == [["#####", "#@$.#", "#####"]] * 4
    assert "at most 10,000 squares" in huge.cause
