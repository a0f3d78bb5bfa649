"""A maze: a grid of costs, a start and a goal, and the steps that may be taken. A cell is `(row, col)`."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from typing import Any

import attrs

from problems.maze.terrain import Cell, MazeError, Terrain

DIAGONAL = round(math.sqrt(2) * 2**40) / 2**40
"""The root of 2 to twelve decimals. Its sums are exact, so routes of one length tie in any order of steps."""

_STEPS = (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)


@attrs.frozen(eq=False, repr=False)
class Maze:
    """A grid with a start and a goal. Make one with `parse_maze`, `parse_map` or `Maze.from_array`."""

    _terrain: Terrain
    start: Cell
    goal: Cell
    _text: tuple[str, ...] | None = None

    @classmethod
    def from_array(cls, costs: Any, start: Cell, goal: Cell, *, diagonal: bool = False) -> Maze:
        """A maze from rows of the cost of entering each cell, where 0 or infinity is a wall.

        The costs are copied. With `diagonal`, moves are 8-way: a diagonal step costs the root of 2 times as
        much, and needs both cells beside it open.
        """
        return cls(Terrain.from_array(costs, diagonal), (0, 0), (0, 0)).between(start, goal)

    def between(self, start: Cell, goal: Cell) -> Maze:
        """The same map with other ends. It copies nothing, and shares the map's tables."""
        return Maze(self._terrain, self._open_cell(start, "start"), self._open_cell(goal, "goal"))

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._terrain.height

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._terrain.width

    @property
    def diagonal(self) -> bool:
        """Whether moves are 8-way."""
        return self._terrain.diagonal

    def cost(self, cell: Cell) -> float | None:
        """The cost of entering a cell; `None` for a wall, or off the board."""
        return self._cost(cell, self._terrain.costs) or self._cost(cell, self._terrain.afloat)

    def neighbors(self, cell: Cell) -> Iterator[tuple[Cell, float]]:
        """The `(cell, step cost)` moves out of a cell. A diagonal step needs both cells beside it open."""
        row, col, terrain = int(cell[0]), int(cell[1]), self._terrain
        costs = terrain.afloat if self.cost(cell) and terrain.is_water((row, col)) else terrain.costs
        for down, right in _STEPS[: 8 if self.diagonal else 4]:
            there = row + down, col + right
            beside = [(there[0], col), (row, there[1])] if down and right else []
            if (cost := self._cost(there, costs)) and all(self._cost(each, costs) for each in beside):
                yield there, cost * DIAGONAL if beside else cost

    def _cost(self, cell: Cell, costs: Any) -> float | None:
        row, col, terrain = int(cell[0]), int(cell[1]), self._terrain
        if costs is None or not (0 <= row < terrain.height and 0 <= col < terrain.width):
            return None
        cost = costs[terrain.place((row, col))]
        return (cost if type(cost) is int else cost.item()) or None

    def _open_cell(self, given: Cell, name: str) -> Cell:
        try:
            row, col = map(operator.index, given)
        except (TypeError, ValueError):
            raise MazeError(f"the {name} must be (row, col) in whole numbers, not {given!r}") from None
        if self.cost((row, col)) is None:
            inside = 0 <= row < self.height and 0 <= col < self.width
            fault = "a wall" if inside else f"outside the {self.height} rows and {self.width} columns"
            raise MazeError(f"the {name}, at row {row} and column {col}, is {fault}")
        return row, col

    def __repr__(self) -> str:
        return f"<Maze {self.height} x {self.width} from {self.start} to {self.goal}>"
