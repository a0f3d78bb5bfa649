"""Mazes and grid maps: the cheapest route from a start to a goal.

>>> maze = parse_maze("S9G\\n...")
>>> cost, cells = solve(maze)
>>> print(cost, render_path(maze, cells), sep="\\n")
4
S9G
***
"""

from problems.maze.drawing import render_path, render_png
from problems.maze.formats import parse_map, parse_maze, parse_scenarios
from problems.maze.grid import Maze, MazeError
from problems.maze.puzzle import PUZZLE
from problems.maze.solving import problem, solve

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
