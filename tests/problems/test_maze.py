import io
import math
import pickle
import subprocess
import sys
from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import searchcore
from problems import maze as mazes
from problems.maze import Maze, MazeError, parse_map, parse_maze, parse_scenarios, render_path, solve
from searchcore import Limits, SearchStopped
from tests.problems.oracle import ENGINES, agrees_with_networkx

MAPS = ["arena", "den520d", "brc202d", "maze512-8-0", "random512-10-0", "16room_000", "Berlin_0_256"]


@st.composite
def grids(draw, costs, side):
    """`(rows of costs, start, goal)`, with the ends open."""
    height, width = draw(st.integers(1, side)), draw(st.integers(1, side))
    grid = np.random.default_rng(draw(st.integers(0, 2**32))).choice(costs, (height, width))
    start, goal = (draw(st.tuples(st.integers(0, height - 1), st.integers(0, width - 1))) for _ in "sg")
    grid[start] = grid[goal] = costs[-1]
    return grid, start, goal


def graph_of(grid, diagonal=False):
    cells = {tuple(cell) for cell in np.argwhere(grid > 0).tolist()}
    graph = nx.DiGraph()
    graph.add_nodes_from(cells)
    for (row, col), down, right in product(cells, (-1, 0, 1), (-1, 0, 1)):
        to = row + down, col + right
        if (
            (down or right)
            and (diagonal or not (down and right))
            and {to, (row, to[1]), (to[0], col)} <= cells
        ):
            graph.add_edge((row, col), to, weight=grid[to].item() * math.hypot(down, right))
    return graph


@pytest.mark.parametrize("engine", ENGINES)
@given(st.data())
def test_every_engine_agrees_with_networkx(engine, data):
    grid, start, goal = data.draw(grids([0, 0, 1, 1, 1, 2, 9], 4 if engine == "ida_star" else 9))
    problem = mazes.problem(Maze.from_array(grid, start, goal))
    agrees_with_networkx(engine, problem, graph_of(grid), start, goal, problem.cells)


@pytest.mark.parametrize("engine", ["astar", "bidirectional_bfs"])
@given(grids([0, 0.25, 1.5, 300], 8))
def test_diagonal_steps_over_any_costs(engine, case):
    grid, start, goal = case
    problem = mazes.problem(Maze.from_array(grid, start, goal, diagonal=True), jump=False)
    agrees_with_networkx(engine, problem, graph_of(grid, True), start, goal, problem.cells)


@settings(max_examples=150)
@given(st.sampled_from([1, 2, 4, 12]).flatmap(lambda room: grids([0] + [3] * room, 16)))
def test_jumps_give_a_cheapest_route_cell_by_cell(case):
    grid, start, goal = case
    problem = mazes.problem(Maze.from_array(grid, start, goal, diagonal=True))
    assert type(problem).__name__ == "Jumps"
    agrees_with_networkx("astar", problem, graph_of(grid, True), start, goal, problem.cells)


@pytest.mark.parametrize("seed", range(4))
def test_jumps_between_every_pair_of_cells(seed):
    grid = (np.random.default_rng(seed).random((7, 9)) > 0.1 + seed / 12).astype(int)
    graph = graph_of(grid, True)
    maze = Maze.from_array(grid, *list(graph)[:2], diagonal=True)
    for start, lengths in nx.all_pairs_dijkstra_path_length(graph):
        for goal in graph:
            found = solve(maze.between(start, goal), backend="python")
            assert (found and found[0]) == pytest.approx(lengths.get(goal))


@given(grids([0, 1, 7], 5), st.booleans())
def test_neighbors_and_costs_match_the_grid(case, diagonal):
    grid, start, goal = case
    maze, graph = Maze.from_array(grid, start, goal, diagonal=diagonal), graph_of(grid, diagonal)
    for cell in product(range(-2, 8), repeat=2):
        assert maze.cost(cell) == (grid[cell] if cell in graph else None)
    for cell in graph:
        assert dict(maze.neighbors(cell)) == pytest.approx({to: e["weight"] for to, e in graph[cell].items()})


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.slow
def test_all_published_scenarios(name, data):
    maze = parse_map((data / "grids" / f"{name}.map").read_text())
    scenarios = parse_scenarios((data / "grids" / f"{name}.map.scen").read_text(), maze)
    assert len(scenarios) >= 160
    for number, (query, length) in enumerate(scenarios):
        cost, cells = solve(query, backend="native")
        assert abs(cost - length) <= 1e-5 * length
        assert (cells[0], cells[-1]) == (query.start, query.goal)
        if number % 400 == 150:
            assert sum(dict(maze.neighbors(a))[b] for a, b in pairwise(cells)) == cost
            assert solve(query, backend="python") == (cost, cells)


def test_the_euler_matrix(data, backend):
    grid = np.loadtxt(data / "euler" / "p081_matrix.txt", delimiter=",", dtype=int)
    assert solve(Maze.from_array(grid, (0, 0), (79, 79)), backend=backend)[0] + grid[0, 0] == 425185


def test_queries_on_one_map_share_tables_and_stay_local():
    grid = np.ones((600, 600), int)
    grid[300, 295:305] = 0
    maze = Maze.from_array(grid, (0, 0), (1, 1), diagonal=True)
    first, second = mazes.problem(maze), mazes.problem(maze.between((298, 300), (302, 300)))
    assert first.runs is second.runs
    assert searchcore.astar(second).stats.generated < 20
    sent = [pickle.loads(pickle.dumps(problem)) for problem in (first, second)]
    assert sent[0].runs is sent[1].runs
    assert len(pickle.dumps(second)) < 2 * grid.size


def test_mud_is_paid_on_entering_and_avoided_when_dear():
    assert solve(parse_maze("S2G\n...")) == (3, [(0, 0), (0, 1), (0, 2)])
    assert solve(parse_maze("S9G\n..."))[0] == 4
    assert solve(parse_maze("S#G")) is None
    assert solve(Maze.from_array([[5]], (0, 0), (0, 0))) == (0, [(0, 0)])
    with pytest.raises(SearchStopped):
        solve(parse_maze("S..G"), limits=Limits(nodes=1))


@pytest.mark.parametrize("kind", [np.uint8, np.int64, np.float32, np.uint64])
def test_costs_are_copied_and_come_back_as_python_numbers(kind):
    grid = np.full((3, 2), 200, kind).T
    maze = Maze.from_array(grid, (0, 0), np.array([1, 2]))
    grid[:] = 0
    cost, cells = solve(maze)
    assert (cost, type(cost), type(cells[-1][0])) == (600, int, int)
    assert solve(Maze.from_array([[1, math.inf, 1]], (0, 0), (0, 2))) is None
    assert solve(Maze.from_array([[True, True]], (0, 0), (0, 1)))[0] == 1


@pytest.mark.parametrize(
    ("costs", "start", "cause"),
    [
        ([], (0, 0), "empty"),
        ([1, 1], (0, 0), "rows of numbers"),
        ([["a"]], (0, 0), "rows of numbers"),
        ([[1, 1], [1]], (0, 0), "differ in length"),
        ([[1, -1]], (0, 0), r"\(0, 1\) costs -1"),
        ([[1, math.nan]], (0, 0), "costs nan"),
        ([[1, 0]], (0, 1), "start.* a wall"),
        ([[0, 0]], (0, 1), "start.* a wall"),
        ([[1, 1]], (-1, 0), "outside"),
        ([[1, 1]], (0.5, 0), "whole numbers"),
        (np.broadcast_to(1, (10**5, 10**5)), (0, 0), "limit"),
    ],
)
def test_bad_arrays(costs, start, cause):
    with pytest.raises(MazeError, match=cause):
        Maze.from_array(costs, start, (0, 0))


def test_render_path_keeps_the_drawing():
    maze = parse_maze("A 3#\n#. B\n#")
    assert render_path(maze, solve(maze)[1]) == "A*3#\n#**B\n####"
    assert render_path(Maze.from_array([[1, 2.5, 0, 4, 1]], (0, 0), (0, 4)), []) == "S+#4G"
    with pytest.raises(MazeError, match="wall"):
        render_path(maze, [(0, 3)])


def test_the_picture_tells_each_kind_of_cell_apart():
    maze = parse_maze("S..G\n#9.2")
    image = Image.open(io.BytesIO(mazes.render_png(maze, solve(maze)[1]))).convert("RGB")
    side = image.width // 4
    colours = [image.getpixel((col * side + 5, row * side + 5)) for row in range(2) for col in range(4)]
    assert colours[1] == colours[2]
    assert len(set(colours)) == 7


def test_tiny_puzzles_import_nothing_heavy():
    script = """
import sys
from problems import maze, sliding, word_ladder
assert maze.solve(maze.parse_maze("S.G")) and sliding.solve([1, 2, 0, 3])
assert word_ladder.solve("a", "b", ["b"])
assert not {"llvmlite", "numpy", "rich", "PIL", "symspellpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
