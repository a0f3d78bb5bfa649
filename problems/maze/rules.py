"""Mazes: a terrain of cell costs, a start and a goal.

A cell is `(row, col)`. A place is a cell's index in `Terrain.costs`, where the rows lie end to end with
wall all around them, so that no step needs to look for the edge.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import attrs

from searchcore import InputError

Cell = tuple[int, int]

MAX_CELLS = 1 << 28

DIAGONAL = round(math.sqrt(2) * 2**40) / 2**40
"""The root of 2 to twelve decimals. Its sums are exact, so routes of one length tie in any order of steps."""

_STEPS = (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)


class MazeError(InputError):
    """A maze, a map or a scenario that makes no sense."""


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
        return self._terrain.height

    @property
    def width(self) -> int:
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


@attrs.define(eq=False, repr=False)
class Terrain:
    """What mazes on one map share. `costs` is bytes where they fit, and else a NumPy array; 0 is wall.

    Water is wall to anyone on land. On a map with water, `afloat` holds the costs for someone in it.
    """

    costs: Any
    height: int
    width: int
    diagonal: bool
    least: float = 1
    uniform: bool = True
    afloat: bytes | None = None
    jumps: Any = None  # filled by the first jump point search

    @classmethod
    def from_rows(cls, rows: list[bytes], diagonal: bool) -> Terrain:
        """From rows of costs 0 to 9, of one length, among which is a 1."""
        edge = bytes(len(rows[0]) + 1)
        costs = b"\0".join([edge, *rows, edge])
        return cls(costs, len(rows), len(rows[0]), diagonal, 1, not any(mud in costs for mud in range(2, 10)))

    @classmethod
    def from_array(cls, costs: Any, diagonal: bool) -> Terrain:
        import numpy as np

        grid = _cost_array(costs)
        height, width = grid.shape
        most = grid.max().item()
        whole = grid.dtype.kind != "f" or (most < 2**53 and bool((grid == np.floor(grid)).all()))
        if whole and most >= 2**63:
            raise MazeError(f"the cost {most} is too large; whole costs must be below 2**63")
        kind = np.float64 if not whole else np.uint8 if most < 256 else np.int64
        flat = np.zeros((height + 2) * (width + 1) + 1, kind)
        flat[1:].reshape(height + 2, width + 1)[1:-1, :-1] = grid
        if kind is np.uint8:
            stored: Any = flat.tobytes()
            least = next((cost for cost in range(1, 256) if cost in stored), 0)
        else:
            stored, least = flat, flat[flat > 0].min().item()
        return cls(stored, height, width, diagonal, least, least == most)

    @property
    def stride(self) -> int:
        return self.width + 1

    def place(self, cell: Cell) -> int:
        return (cell[0] + 1) * (self.width + 1) + cell[1] + 1

    def cell(self, place: int) -> Cell:
        return divmod(place - self.stride - 1, self.stride)

    def is_water(self, cell: Cell) -> bool:
        return self.afloat is not None and self.afloat[self.place(cell)] > self.costs[self.place(cell)]

    def array(self) -> Any:
        """`costs` as a NumPy array."""
        import numpy as np

        return np.frombuffer(self.costs, np.uint8) if isinstance(self.costs, bytes) else self.costs

    def __reduce__(self) -> tuple[Any, ...]:
        make = _shared_terrain if isinstance(self.costs, bytes) else Terrain
        return make, attrs.astuple(self, recurse=False)[:-1]


@lru_cache(maxsize=1)
def _shared_terrain(*fields: Any) -> Terrain:
    """A worker that is sent many mazes on one map builds its jump table once."""
    return Terrain(*fields)


def check_size(height: int, width: int, line: int | None = None) -> None:
    if height < 1 or width < 1:
        raise MazeError("the maze is empty", line)
    if height * width > MAX_CELLS:
        raise MazeError(f"{height} x {width} cells is more than the limit of {MAX_CELLS:,}", line)


def _cost_array(costs: Any) -> Any:
    """A checked two-dimensional array of finite costs."""
    import numpy as np

    try:
        grid = np.asarray(costs)
    except ValueError:
        raise MazeError("the rows of costs differ in length") from None
    if grid.size == 0:
        raise MazeError("the maze is empty")
    if grid.ndim != 2 or grid.dtype.kind not in "biuf":
        raise MazeError(f"costs must be rows of numbers, not a {grid.ndim}-dimensional array of {grid.dtype}")
    check_size(*grid.shape)
    if not grid.min() >= 0:
        row, col = np.argwhere(~(grid >= 0))[0].tolist()
        raise MazeError(f"cell {(row, col)} costs {grid[row, col]}; a cost is above 0, or 0 for a wall")
    return np.where(np.isinf(grid), 0, grid) if grid.dtype.kind == "f" else grid
