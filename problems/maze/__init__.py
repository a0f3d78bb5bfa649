"""Mazes and grid maps: the cheapest route from a start to a goal.

>>> maze = parse_maze("S9G\\n...")
>>> cost, cells = solve(maze)
>>> print(cost, render_path(maze, cells), sep="\\n")
4
S9G
***
"""

from problems.maze.formats import parse_map, parse_maze, parse_scenarios, render_path, render_png
from problems.maze.plugin import PUZZLE, problem, solve
from problems.maze.rules import Maze
from problems.maze.terrain import MazeError

__all__ = [
    "PUZZLE",
    "Maze",
    "MazeError",
    "parse_map",
    "parse_maze",
    "parse_scenarios",
    "problem",
    "render_path",
    "render_png",
    "solve",
]
