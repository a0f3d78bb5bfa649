"""Mazes and maps, against pyastar2d, w9-pathfinding and a textbook function."""

import heapq
import math
from itertools import pairwise
from statistics import geometric_mean

import numpy as np
import pytest

import searchcore
from problems import maze as mazes
from problems.maze import Maze
from tests.data import DATA

MAPS = ["brc202d", "random512-10-0", "16room_000", "maze512-8-0"]
QUERIES = 100

TINY = """\
#######
#S..#.#
#.#.#.#
#.#...#
#.###.#
#..#.G#
#######"""


def test_weighted_maze(race):
    """1024 x 1024, costs 1 to 9, 20% walls, corner to corner: from each side's own array to a path."""
    pyastar2d = pytest.importorskip("pyastar2d")
    rng = np.random.default_rng(0)
    costs = rng.integers(1, 10, (1024, 1024), np.uint8) * (rng.random((1024, 1024)) >= 0.2)
    costs[:3, :3] = costs[-3:, -3:] = 1
    weights = np.where(costs, costs, np.inf).astype(np.float32)
    ends = (0, 0), (1023, 1023)
    answers = race(
        "1024 x 1024 maze",
        ours=lambda: mazes.solve(Maze.from_array(costs, *ends), backend="native"),
        peers={"pyastar2d": lambda: pyastar2d.astar_path(weights, *ends)},
        target=2.5,
        rounds=15,
        nodes=searchcore.astar(mazes.problem(Maze.from_array(costs, *ends)), backend="native").stats.expanded,
    )
    cost, cells = answers["searchcore"]
    assert cost == sum(int(costs[cell]) for cell in cells[1:]) == costs[*answers["pyastar2d"][1:].T].sum()


def queries_on(name):
    """Evenly spaced scenarios of a public map; without the files, random ones on a random map."""
    if (file := DATA / "grids" / f"{name}.map").is_file():
        maze = mazes.parse_map(file.read_text())
        scenarios = mazes.parse_scenarios(file.with_suffix(".map.scen").read_text(), maze)
        return [scenarios[at * len(scenarios) // QUERIES][0] for at in range(QUERIES)]
    rng, block = np.random.default_rng(1), 2 ** MAPS.index(name)
    grid = np.kron(rng.random((512 // block, 512 // block)) > 0.15, np.ones((block, block), bool))
    ends = rng.choice(np.argwhere(grid), (QUERIES, 2))
    maze = Maze.from_array(grid, *ends[0], diagonal=True)
    return [query for pair in ends if mazes.solve(query := maze.between(*pair))]


def length(cells):
    return sum(math.dist(*step) for step in pairwise(cells))


@pytest.mark.parametrize("jump", [True, False])
def test_moving_ai(race, figure, jump):
    """From two cells to the list of every cell between. Each side has loaded the map before.

    That leaves out our jump table, which is built once a map; the last workload times it. The peer has no
    jump point search, so only the rows without it compare one algorithm with itself.
    """
    envs, pf = (pytest.importorskip(f"w9_pathfinding.{module}") for module in ("envs", "pf"))
    ratios, method = [], "jump points" if jump else "plain A*"
    for name in MAPS:
        queries = queries_on(name)
        maze, ends = queries[0], [(query.start, query.goal) for query in queries]
        costs = [[maze.cost((row, col)) or -1 for col in range(maze.width)] for row in range(maze.height)]
        rule = envs.DiagonalMovement.only_when_no_obstacle
        finder = pf.AStar(envs.Grid(costs, diagonal_movement=rule, diagonal_movement_cost_multiplier=2**0.5))
        points = [(start[::-1], goal[::-1]) for start, goal in ends]
        answers = race(
            f"Moving AI {name}, {method}" if DATA.is_dir() else f"generated map {len(ratios) + 1}, {method}",
            ours=lambda m=maze, ends=ends: [
                mazes.solve(m.between(*pair), jump=jump, backend="native")[1] for pair in ends
            ],
            peers={"w9-pathfinding": lambda f=finder, points=points: [f.find_path(*pair) for pair in points]},
            target=1 if jump else None,
            rounds=2,
        )
        ours, theirs = (list(map(length, paths)) for paths in answers.values())
        assert ours == pytest.approx(theirs)
        ratios += race.ratios.values()
    if ratios:
        maps, goal = ("Moving AI", 10 if jump else 2) if DATA.is_dir() else ("generated maps", None)
        figure(f"{maps}, {method}, geometric mean", geometric_mean(ratios), "x", at_least=goal)
    if jump:
        grid = np.maximum(costs, 0)
        race(
            "jump table, 512 x 512", lambda: mazes.problem(Maze.from_array(grid, *ends[0], diagonal=True)), {}
        )


def textbook(rows, start, goal):
    """A* over a list of strings, as a course would write it."""
    frontier, best, parents = [(0, start)], {start: 0}, {start: None}
    while frontier:
        _, cell = heapq.heappop(frontier)
        if cell == goal:
            path = []
            while cell is not None:
                path.append(cell)
                cell = parents[cell]
            return best[goal], path[::-1]
        for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            row, col = near = cell[0] + down, cell[1] + right
            if 0 <= row < len(rows) and 0 <= col < len(rows[0]) and rows[row][col] != "#":
                cost = best[cell] + 1
                if cost < best.get(near, math.inf):
                    best[near], parents[near] = cost, cell
                    heapq.heappush(frontier, (cost + abs(row - goal[0]) + abs(col - goal[1]), near))
    return None


@pytest.mark.parametrize("backend", ["auto", "python"])
def test_tiny_maze(race, backend):
    """A thousand calls on a 7 x 7 maze that both sides have parsed. A third of its speed is the target."""
    maze, rows = mazes.parse_maze(TINY), TINY.split()
    answers = race(
        f"7 x 7 maze, 1000 calls, {backend}",
        ours=lambda: [mazes.solve(maze, backend=backend) for _ in range(1000)],
        peers={"textbook": lambda: [textbook(rows, (1, 1), (5, 5)) for _ in range(1000)]},
        target=1 / 3,
        rounds=15,
    )
    assert answers["searchcore"] == answers["textbook"]
