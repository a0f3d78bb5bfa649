"""Mazes and routes as text and as pictures."""

from __future__ import annotations

import io
from collections.abc import Iterable

from problems.maze.grid import Cell, Maze, MazeError

_SYMBOLS = b"#.23456789".ljust(256, b"+")

_WALL, _GROUND, _MUD = (38, 42, 54), (247, 245, 240), (150, 105, 60)
_ROUTE, _START, _GOAL = (40, 120, 230), (30, 165, 80), (220, 50, 50)
_PICTURE_SIDE = 1000


def rows_of(maze: Maze) -> list[str]:
    """The maze as it was drawn, or else in the same signs, with `+` for a cost that is not one digit."""
    if maze._text is not None:
        return list(maze._text)
    terrain = maze._terrain
    costs = terrain.costs
    if not isinstance(costs, bytes):
        costs = bytes(int(cost) if cost < 10 and cost % 1 == 0 else 10 for cost in costs.tolist())
    signs = bytearray(costs.translate(_SYMBOLS))
    signs[terrain.place(maze.goal)], signs[terrain.place(maze.start)] = b"GS"
    firsts = (terrain.place((row, 0)) for row in range(maze.height))
    return [signs[first : first + maze.width].decode() for first in firsts]


def _between_ends(maze: Maze, cells: Iterable[Cell]) -> list[Cell]:
    route = [(row, col) for row, col in cells]
    for cell in route:
        if maze.cost(cell) is None:
            raise MazeError(f"the route crosses {cell}, which is a wall or off the board")
    return [cell for cell in route if cell not in (maze.start, maze.goal)]


def render_path(maze: Maze, cells: Iterable[Cell]) -> str:
    """The maze as text, with `*` on the route. The start and the goal keep their letters."""
    rows = [bytearray(row, "ascii") for row in rows_of(maze)]
    for row, col in _between_ends(maze, cells):
        rows[row][col] = ord("*")
    return b"\n".join(rows).decode()


def render_png(maze: Maze, cells: Iterable[Cell] = ()) -> bytes:
    """A PNG picture: dark walls, mud in browns, and a blue route from a green start to a red goal."""
    import numpy as np
    from PIL import Image, ImageDraw

    grid, least = maze._terrain.grid(), maze._terrain.least
    shades = np.linspace(_GROUND, _MUD, 9).round()
    palette = np.vstack([_WALL, shades, _ROUTE, _START, _GOAL]).astype(np.uint8)
    route, start, goal = range(len(palette) - 3, len(palette))
    colours = (grid > 0).astype(np.uint8)
    if (spread := grid.max().item() - least) > 0:
        mud = grid > least
        colours[mud] += np.ceil((grid[mud] - least) / spread * 8).astype(np.uint8)
    for cell in _between_ends(maze, cells):
        colours[cell] = route

    scale = max(1, min(32, _PICTURE_SIDE // max(grid.shape)))
    image = Image.fromarray(colours.repeat(scale, axis=0).repeat(scale, axis=1))
    image.putpalette(palette.tobytes())
    margin = max(0, (9 - scale) // 2)  # so that the ends can be found on a large map
    for (row, col), colour in ((maze.goal, goal), (maze.start, start)):
        left, top, side = col * scale - margin, row * scale - margin, scale + 2 * margin - 1
        ImageDraw.Draw(image).rectangle((left, top, left + side, top + side), fill=colour)
    picture = io.BytesIO()
    image.save(picture, "PNG")
    return picture.getvalue()
