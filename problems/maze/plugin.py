"""Mazes for scripts and for the command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from problems.maze import formats
from problems.maze.fast import EightWay, FourWay, Jumps, Route, Wading
from problems.maze.formats import render_path, render_png, rows_of
from problems.maze.rules import Maze
from problems.maze.terrain import Cell, MazeError
from searchcore import Backend, InputError, Limits, Option, Puzzle, Result, Source, astar

MAX_JUMP_CELLS = 1 << 23
"""Larger maps are searched step by step, since jump tables take 36 bytes a cell."""

_WIDEST_SHOWN = 120

EXAMPLE = """\
#########################
#.......#...............#
#.......#....#####......#
#...#...#........#......#
#...#............#..#####
#...#......555...#......#
#.S.#.....55555..#......#
#...####..55555..####...#
#..........555..........#
#.......#............G..#
#####...#.....#.........#
#.......#.....#...####..#
#.......#.....#.........#
#.............#.........#
#########################
"""


def solve(
    maze: Maze, *, jump: bool = True, backend: Backend = "auto", limits: Limits | None = None
) -> tuple[float, list[Cell]] | None:
    """`(cost, cells)` of a cheapest route, start and goal included, or `None` if there is none."""
    route = problem(maze, jump=jump)
    result = astar(route, backend=backend, limits=limits).raise_if_stopped()
    return None if result.states is None else (result.value, route.cells(result.states))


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
    if terrain.is_water(maze.start) or terrain.is_water(maze.goal):
        return Wading(maze)
    can_jump = terrain.uniform and terrain.height * terrain.width <= MAX_JUMP_CELLS
    return Jumps(maze) if jump and can_jump else EightWay(maze)


def cell(text: str) -> Cell:
    row, col = text.strip("() ").split(",")
    return int(row), int(col)


def _mazes(source: Source, scen: Source | None, ends_given: bool) -> Iterable[Maze | InputError]:
    if not formats.is_map(source):
        if scen is not None:
            raise MazeError("--scen needs a Moving AI map, which starts with 'type octile'", 1, source.name)
        if source.suffix == ".scen":
            raise MazeError("name the map, and give this file as --scen", None, source.name)
        return formats.read_mazes(source)
    if scen is None and not ends_given:
        cause = "a map marks no start or goal; give --scen FILE, or --start ROW,COL and --goal ROW,COL"
        raise MazeError(cause, None, source.name)
    maze = formats.read_map(source)
    if scen is None:
        return [maze]
    return (item if isinstance(item, InputError) else item[0] for item in formats.read_scenarios(scen, maze))


def _read(
    source: Source, scen: Source | None, start: Cell | None, goal: Cell | None, no_jump: bool
) -> Iterator[Route | InputError]:
    if scen is not None and (start or goal):
        raise MazeError("give either --scen, or --start and --goal")
    for maze in _mazes(source, scen, bool(start and goal)):
        if isinstance(maze, InputError):
            yield maze
            continue
        try:
            moved = maze.between(start or maze.start, goal or maze.goal) if start or goal else maze
            yield problem(moved, jump=not no_jump)
        except MazeError as error:
            yield error


def _answer(problem: Route, result: Result[int, Any]) -> tuple[float, list[Cell]]:
    return result.value, problem.cells(result.states or ())


def _show(problem: Route, result: Result[int, Any], scen: Source | None) -> str:
    maze, (cost, cells) = problem.maze, _answer(problem, result)
    summary = f"{maze.start} to {maze.goal}: cost {cost:.10g} in {len(cells) - 1} steps"
    if scen is not None or max(maze.height, maze.width) > _WIDEST_SHOWN:
        return summary
    return f"{render_path(maze, cells)}\n{summary}"


PUZZLE = Puzzle(
    "maze",
    _read,
    EXAMPLE,
    summary="the cheapest route through a maze or a Moving AI map",
    options=[
        Option("scen", "Moving AI scenarios for the map: one result each", type=Source, metavar="FILE"),
        Option("start", "the cell to start from, counted from 0", type=cell, metavar="ROW,COL"),
        Option("goal", "the cell to reach", type=cell, metavar="ROW,COL"),
        Option("no_jump", "cross an 8-way map step by step, without jump points", type=bool),
    ],
    answer=_answer,
    show=_show,
    png=lambda problem, result: render_png(problem.maze, problem.cells(result.states)),
    draw=lambda problem, state: rows_of(problem.maze),
    locate=lambda problem, state: problem.solution(state),
)
