import io
import math
import pickle
from itertools import permutations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from problems.maze import (
    PUZZLE,
    MazeError,
    parse_map,
    parse_maze,
    parse_scenarios,
    problem,
    render_path,
    render_png,
    solve,
)
from searchcore import Source
from tests.problems.oracle import agrees_with_networkx, command, mangled, only_input_errors, saved

DRAWN = "#####\n#S#G#\n# 3 #\n#####\n"
MAP = "type octile\nheight 3\nwidth 4\nmap\n.G@.\n.ST.\n....\n"
SCENARIOS = "version 1\n0\tmy maps/a.map\t4\t3\t0\t0\t1\t1\t1.41421\n1\ta.map\t4\t3\t0\t0\t3\t0\t6.41421\n"


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("", "empty", None),
        (" \n\n  ", "empty", None),
        ("..G", "no start", 1),
        ("S..", "no goal", 1),
        ("S.G\n\n.A.", "second start", 3),
        ("S.G\n.E.", "second goal", 2),
        ("S.G\n.x.", "'x' in column 2", 2),
        ("S0G", "'0'", 1),
        ("S\t.G", "'\\\\t'", 1),
        ("SG" + "." * 20_000 + "\n." * 20_000, "limit", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_drawings(text, cause, line):
    with pytest.raises(MazeError, match=cause) as caught:
        parse_maze(text)
    assert caught.value.line == line


def test_short_rows_are_padded_with_wall_and_spaces_are_cells():
    assert solve(parse_maze("\nS..\n#\n..G\n")) is None
    assert solve(parse_maze("S..\n#  \n..G"))[0] == 4
    assert solve(parse_maze("   \nA#B"))[0] == 4


@pytest.mark.parametrize(
    "contents",
    [
        DRAWN.encode("utf-16"),
        DRAWN.encode("utf-8-sig"),
        DRAWN.replace("\n", "\r").strip(),
        DRAWN.replace("\n", "\t\r\n\r\n"),
        DRAWN.lower(),
        "Week 12, set 3\n" + DRAWN.replace("3 #", "3 #  # mud here"),
        f"Maze 1\n\n{DRAWN}// the end\n",
        f"# Saved by a maze editor\n{DRAWN}",
    ],
)
def test_drawings_as_people_save_them(capsys, tmp_path, contents):
    code, [record], _ = command(capsys, "maze", saved(tmp_path, "maze.txt", contents))
    assert (code, record["value"]) == (0, 6)
    assert record["solution"] == [[1, 1], [2, 1], [2, 2], [2, 3], [1, 3]]


def test_a_file_of_several_mazes_with_a_bad_one(capsys, tmp_path):
    code, records, err = command(
        capsys, "maze", saved(tmp_path, "all.txt", "S.G\n\nS?G\n\nS..\n\nS#G\n\nA5B")
    )
    assert code == 2
    assert [record["status"] for record in records] == ["solved", "error", "error", "unsolvable", "solved"]
    assert "line 3" in err


@pytest.mark.parametrize("row", ["#   # wall or remark", "..xyz", "#why#", "?    "])
def test_a_doubtful_row_is_not_skipped_or_cut(capsys, tmp_path, row):
    code, _, err = command(capsys, "maze", saved(tmp_path, "maze.txt", f"#S..#\n{row}\n#..G#\n"))
    assert code == 2
    assert "line 2: unknown character" in err


def test_the_cs50_mazes(capsys, data):
    files = [data / "grids" / "cs50" / f"maze{number}.txt" for number in (1, 2, 3)]
    assert [command(capsys, "maze", file)[1][0]["value"] for file in files] == [10, 30, 4]


@pytest.mark.parametrize("flags", [[], ["--no-jump"], ["--no-jump", "--engine", "dijkstra"]])
def test_one_result_a_scenario(capsys, tmp_path, flags):
    scenarios = saved(tmp_path, "a.scen", SCENARIOS + "1 a.map 4 3 2 0 0 0 1\n1 a.map 4 3 3 2 3 2 0\n")
    code, records, err = command(capsys, "maze", saved(tmp_path, "a.map", MAP), "--scen", scenarios, *flags)
    assert code == 2
    assert "line 4" in err
    assert [record.get("value") for record in records] == pytest.approx([2**0.5, 5 + 2**0.5, None, 0])
    assert records[1]["solution"][2:] == [[2, 1], [2, 2], [2, 3], [1, 3], [0, 3]]


def test_a_map_needs_ends_and_can_be_drawn(capsys, tmp_path):
    file, picture = saved(tmp_path, "a.map", MAP), tmp_path / "route.png"
    code, _, err = command(capsys, "maze", file)
    assert code == 2
    assert "--scen" in err
    code, [record], _ = command(capsys, "maze", file, "--start", "0,3", "--goal", "2,3", "--png", picture)
    assert (code, record["value"]) == (0, 2)
    assert Image.open(picture).size == (128, 96)


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("height 3", "height 999999999", "limit", 4),
        ("height 3", "height 4", "ends after 3 rows", 7),
        ("height 3", "height 2", "one more", 7),
        ("height 3\n", "", "both the height and the width", 3),
        ("width 4", "width four", "four", 3),
        ("octile", "hex", "octile", 1),
        (".ST.", ".ST", "3 cells", 6),
        (".ST.", ".S?.", "'\\?'", 6),
    ],
)
def test_bad_maps(old, new, cause, line):
    with pytest.raises(MazeError, match=cause) as caught:
        parse_map(MAP.replace(old, new))
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("version 1", "version 2", "version 1"), ("\t4\t3", "\t3\t4", "3 wide"), ("\t6.41421", "", "9 fields")],
)
def test_bad_scenarios(old, new, cause):
    with pytest.raises(MazeError, match=cause):
        parse_scenarios(SCENARIOS.replace(old, new), parse_map(MAP))


@pytest.mark.parametrize(
    "text",
    [
        SCENARIOS.replace("\t", ","),
        SCENARIOS.replace("\t", ";").replace(".41", ",41"),
        "Our scenarios\n" + SCENARIOS.replace("\n", "  # checked\r\n\r\n"),
        SCENARIOS.removeprefix("version 1\n"),
    ],
)
def test_scenarios_as_people_save_them(text):
    found = [(maze.start, maze.goal, length) for maze, length in parse_scenarios(text, parse_map(MAP))]
    assert found == [((0, 0), (1, 1), 1.41421), ((0, 0), (0, 3), 6.41421)]


@settings(max_examples=300)
@given(mangled(DRAWN, MAP, SCENARIOS))
def test_any_file_gives_mazes_or_input_errors(contents):
    only_input_errors(lambda source: PUZZLE.read(source, None, None, None, False), contents)
    only_input_errors(
        lambda source: PUZZLE.read(source, Source.from_text(SCENARIOS), None, None, True), contents
    )
    only_input_errors(lambda source: PUZZLE.read(Source.from_text(MAP), source, None, None, True), contents)


LAKE = parse_map("type octile\nheight 3\nwidth 5\nmap\n.WWW.\n.@WSS\n.....\n")


@pytest.mark.parametrize(
    ("start", "goal", "cost"),
    [
        ((0, 1), (0, 3), 2),
        ((0, 1), (0, 0), 1),
        ((0, 0), (0, 1), None),
        ((0, 0), (0, 4), 6 + 2**0.5),
        ((1, 2), (1, 3), 3),
    ],
)
def test_water_is_entered_only_from_water(start, goal, cost):
    found = solve(LAKE.between(start, goal))
    assert (found and found[0]) == pytest.approx(cost)


@pytest.mark.parametrize("engine", ["astar", "bidirectional_bfs"])
@given(st.lists(st.text("..WWWS@", min_size=4, max_size=4), min_size=3, max_size=3), st.data())
def test_water_agrees_with_networkx(engine, rows, data):
    kinds = {
        (r, c): kind for r, row in enumerate(["W...", *rows]) for c, kind in enumerate(row) if kind != "@"
    }
    graph, may_enter = nx.DiGraph(), {".": ".S", "S": ".S", "W": ".W"}
    graph.add_nodes_from(kinds)
    for a, b in permutations(kinds, 2):
        crossed = {b, (a[0], b[1]), (b[0], a[1])} - {a}
        if math.dist(a, b) < 2 and all(kinds.get(cell, "@") in may_enter[kinds[a]] for cell in crossed):
            graph.add_edge(a, b, weight=math.dist(a, b))
    start, goal = (data.draw(st.sampled_from(sorted(kinds))) for _ in "sg")
    maze = parse_map("\n".join(["height 4", "width 4", "map", "W...", *rows])).between(start, goal)
    assert set(dict(maze.neighbors(start))) == set(graph[start])
    route = pickle.loads(pickle.dumps(problem(maze, jump=engine == "astar")))
    agrees_with_networkx(engine, route, graph, start, goal, route.cells)


def test_water_is_drawn():
    assert render_path(LAKE, []) == "S~~~.\n.#~..\n....G"
    image = Image.open(io.BytesIO(render_png(LAKE)))
    assert len({image.getpixel(place) for place in [(40, 5), (40, 40), (5, 40)]}) == 3
