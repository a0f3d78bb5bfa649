"""How a maze's costs are stored for speed.

A *place* is a cell's index in `Terrain.costs`, where the rows lie end to end with wall all around them, so
that no step needs to look for the edge.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import attrs

from searchcore import InputError

Cell = tuple[int, int]

MAX_CELLS = 1 << 28


class MazeError(InputError):
    """A maze, a map or a scenario that makes no sense."""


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
