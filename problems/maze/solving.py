"""The choice of a maze's problem, and the call of the engine."""

from __future__ import annotations

from problems.maze.grid import Cell, Maze, MazeError
from problems.maze.steps import EightWay, FourWay, Route
from searchcore import Backend, Limits, astar

MAX_JUMP_CELLS = 1 << 23
"""Larger maps are searched step by step, since jump tables take 36 bytes a cell."""


def problem(maze: Maze, *, jump: bool = True) -> Route:
    """The maze for any engine. States are ints: `problem.cells(result.states)` gives the route.

    An 8-way map whose open cells all cost the same moves by jump points, unless `jump` is false. Jumps keep
    a cheapest route, but they are not steps to count, and have no `predecessors`.
    """
    if not isinstance(maze, Maze):
        raise MazeError(f"expected a Maze, from parse_maze or Maze.from_array, not {maze!r:.40}")
    terrain = maze._terrain
    if not terrain.diagonal:
        return FourWay(maze)
    if not (jump and terrain.uniform and terrain.height * terrain.width <= MAX_JUMP_CELLS):
        return EightWay(maze)
    from problems.maze.jumps import Jumps

    return Jumps(maze)


def solve(
    maze: Maze, *, jump: bool = True, backend: Backend = "auto", limits: Limits | None = None
) -> tuple[float, list[Cell]] | None:
    """`(cost, cells)` of a cheapest route, start and goal included, or `None` if there is none."""
    route = problem(maze, jump=jump)
    result = astar(route, backend=backend, limits=limits).raise_if_stopped()
    return None if result.states is None else (result.value, route.cells(result.states))
