"""Mazes on the command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from problems.maze import formats, solving
from problems.maze.drawing import render_path, render_png, rows_of
from problems.maze.grid import Cell, Maze, MazeError
from problems.maze.steps import Route
from searchcore import InputError, Option, Puzzle, Result, Source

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

_WIDEST_SHOWN = 120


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
            yield solving.problem(moved, jump=not no_jump)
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
