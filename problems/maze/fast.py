"""A maze as a problem whose states are places (see terrain.py): by single steps, or by jump point search."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any

from problems.maze.rules import DIAGONAL, Maze
from problems.maze.terrain import Cell, Terrain
from searchcore import Problem

UP, RIGHT, DOWN, LEFT, UP_RIGHT, DOWN_RIGHT, DOWN_LEFT, UP_LEFT = range(8)

ROW = 16
"""A place's entries in `runs`: the steps to a jump point each way, then the steps to a wall each way."""

CLEAR = 8

_REVERSED = {"L": "R", "R": "L", "U": "D", "D": "U", "UL": "DR", "DR": "UL", "UR": "DL", "DL": "UR"}
_WAYS = tuple(tuple(way for way in range(8) if ways >> way & 1) for ways in range(256))


class Route(Problem[int, Any]):
    """What all the ways of crossing a maze have in common."""

    def __init__(self, maze: Maze) -> None:
        terrain = maze._terrain
        self.maze = maze
        self.costs, self.stride, self.least = terrain.costs, terrain.stride, terrain.least
        self.start, self.goal = terrain.place(maze.start), terrain.place(maze.goal)
        self.goal_row, self.goal_col = maze.goal[0] + 1, maze.goal[1]

    def initial(self) -> int:
        return self.start

    def is_goal(self, state: int) -> bool:
        return state == self.goal

    def key_range(self) -> int:
        return len(self.costs)

    def solution(self, state: int) -> Cell:
        """The cell of any state."""
        return self.maze._terrain.cell(state)

    def cells(self, states: Sequence[int]) -> list[Cell]:
        """Every cell along a path of states."""
        stride = self.stride
        corner = stride + 1
        return [divmod(place - corner, stride) for place in states]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.maze,)


class FourWay(Route):
    """Up, down, left and right, with the Manhattan distance as the heuristic."""

    def successors(self, state: int) -> Iterator[tuple[str, int, float]]:
        costs, stride = self.costs, self.stride
        if cost := costs[state - stride]:
            yield "U", state - stride, cost
        if cost := costs[state - 1]:
            yield "L", state - 1, cost
        if cost := costs[state + stride]:
            yield "D", state + stride, cost
        if cost := costs[state + 1]:
            yield "R", state + 1, cost

    def heuristic(self, state: int) -> float:
        row, col = divmod(state - 1, self.stride)
        return (abs(row - self.goal_row) + abs(col - self.goal_col)) * self.least

    def goals(self) -> Iterator[int]:
        yield self.goal

    def predecessors(self, state: int) -> Iterator[tuple[str, int, float]]:
        for move, step in (("U", -self.stride), ("L", -1), ("D", self.stride), ("R", 1)):
            if self.costs[state - step]:
                yield move, state - step, self.costs[state]


class EightWay(Route):
    """Diagonal steps too, where they cut no corner, with the octile distance as the heuristic."""

    def _steps(self, state: int, costs: Any) -> Iterator[tuple[str, int, float]]:
        if left := costs[state - 1]:
            yield "L", state - 1, 1.0 * left
        if right := costs[state + 1]:
            yield "R", state + 1, 1.0 * right
        if cost := costs[above := state - self.stride]:
            yield "U", above, 1.0 * cost
            if left and (cost := costs[above - 1]):
                yield "UL", above - 1, DIAGONAL * cost
            if right and (cost := costs[above + 1]):
                yield "UR", above + 1, DIAGONAL * cost
        if cost := costs[below := state + self.stride]:
            yield "D", below, 1.0 * cost
            if left and (cost := costs[below - 1]):
                yield "DL", below - 1, DIAGONAL * cost
            if right and (cost := costs[below + 1]):
                yield "DR", below + 1, DIAGONAL * cost

    def successors(self, state: int) -> Iterator[tuple[str, int, float]]:
        return self._steps(state, self.costs)

    def heuristic(self, state: int) -> float:
        row, col = divmod(state - 1, self.stride)
        return octile(abs(row - self.goal_row), abs(col - self.goal_col)) * self.least

    def goals(self) -> Iterator[int]:
        yield self.goal

    def predecessors(self, state: int) -> Iterator[tuple[str, int, float]]:
        for move, before, _ in self._steps(state, self.costs):
            yield _REVERSED[move], before, (DIAGONAL if len(move) == 2 else 1.0) * self.costs[state]


class Wading(EightWay):
    """For a route that starts or ends in water, which can be entered only from water."""

    def __init__(self, maze: Maze) -> None:
        super().__init__(maze)
        self.afloat: Any = maze._terrain.afloat

    def successors(self, state: int) -> Iterator[tuple[str, int, float]]:
        return self._steps(state, self.costs if self.costs[state] else self.afloat)

    def predecessors(self, state: int) -> Iterator[tuple[str, int, float]]:
        for middle in (state - self.stride, state, state + self.stride):
            for before in range(middle - 1, middle + 2):
                if self.costs[before] or self.afloat[before]:
                    for move, there, length in self.successors(before):
                        if there == state:
                            yield move, before, length


def octile(rows: int, cols: int) -> float:
    """The length of an 8-way route over so many rows and columns of open ground."""
    return max(rows, cols) + min(rows, cols) * (DIAGONAL - 1)


class Jumps(Route):
    """Jump point search as a successor function, for 8-way maps where every open cell costs the same.

    Among routes of one length it keeps the one that takes its diagonal steps first. Such a route turns only
    at a jump point: a cell reached by a straight step, just past the corner of a wall. So a move here is a
    diagonal run and then a straight run to the next jump point, and both lengths are looked up in a table.
    An action is the place jumped to; `cells` fills in the rest.

    A way is 0 to 3 for up, right, down and left, or `4 + w` for the diagonal between `w` and the next. A
    state is `4 * place + the way it was entered`, since that decides where a route may turn.
    """

    def __init__(self, maze: Maze) -> None:
        super().__init__(maze)
        terrain = maze._terrain
        if terrain.jumps is None:
            terrain.jumps = _tables(terrain)
        self.steps, self.runs, self.turns = terrain.jumps

    def initial(self) -> int:
        return self.start * 4

    def is_goal(self, state: int) -> bool:
        return state >> 2 == self.goal

    def key_range(self) -> int:
        return len(self.turns)

    def successors(self, state: int) -> Iterator[tuple[int, int, float]]:
        place, runs, steps, cost = state >> 2, self.runs, self.steps, self.least
        if self._sees_goal(place):
            yield self.goal, self.goal * 4, self.heuristic(state)
            return
        for way in _WAYS[255 if place == self.start else self.turns[state]]:
            if way < 4:
                if run := runs[place * ROW + way]:
                    there = place + run * steps[way]
                    yield there, there * 4 + way, float(run) * cost
                continue
            here, across = place, 0
            while run := runs[here * ROW + way]:
                here += run * steps[way]
                across += run
                for side in (way - 4, (way + 1) & 3):
                    if run := runs[here * ROW + side]:
                        there = here + run * steps[side]
                        yield there, there * 4 + side, (across * DIAGONAL + run) * cost

    def _sees_goal(self, place: int) -> bool:
        """Whether one diagonal run and one straight run lead to the goal."""
        row, col = divmod(place - 1, self.stride)
        down, right = self.goal_row - row, self.goal_col - col
        rows, cols = abs(down), abs(right)
        if down < 0:
            diagonal = UP_LEFT if right < 0 else UP_RIGHT
        else:
            diagonal = DOWN_LEFT if right < 0 else DOWN_RIGHT
        across = rows if rows < cols else cols
        if self.runs[place * ROW + CLEAR + diagonal] < across:
            return False
        straight = (UP if down < 0 else DOWN) if rows > cols else (LEFT if right < 0 else RIGHT)
        clear: int = self.runs[(place + across * self.steps[diagonal]) * ROW + CLEAR + straight]
        return clear >= abs(rows - cols)

    def heuristic(self, state: int) -> float:
        row, col = divmod((state >> 2) - 1, self.stride)
        return octile(abs(row - self.goal_row), abs(col - self.goal_col)) * self.least

    def solution(self, state: int) -> Cell:
        return super().solution(state >> 2)

    def cells(self, states: Sequence[int]) -> list[Cell]:
        points = super().cells([state >> 2 for state in states])
        cells = points[:1]
        for (row, col), (end_row, end_col) in pairwise(points):
            rows = range(row + 1, end_row + 1) if row < end_row else range(row - 1, end_row - 1, -1)
            cols = range(col + 1, end_col + 1) if col < end_col else range(col - 1, end_col - 1, -1)
            # The diagonal run comes first. After it, the shorter way has ended.
            cells += zip_longest(rows, cols, fillvalue=end_row if len(rows) < len(cols) else end_col)
        return cells


def _tables(terrain: Terrain) -> tuple[tuple[int, ...], Any, bytes]:
    """Each way's step in places, each place's `ROW` of runs, and each state's ways onward as bits."""
    import numpy as np

    is_open = terrain.array() > 0
    sides = (-terrain.stride, 1, terrain.stride, -1)
    steps = sides + tuple(sides[way] + sides[(way + 1) & 3] for way in range(4))
    runs = np.zeros((ROW, len(is_open)), np.int16 if max(terrain.height, terrain.width) < 2**15 else np.int32)

    def open_at(step: int) -> Any:
        return np.roll(is_open, -step)

    def corner(way: int, side: int) -> Any:
        """Where a step along `way` has just passed the end of a wall on that side."""
        return open_at(steps[side]) & ~open_at(steps[side] - steps[way])

    def fill(way: int, passable: Any, stops: Any) -> None:
        clear, jump = _steps_to(~passable, steps[way]) - 1, _steps_to(stops, steps[way])
        runs[way], runs[CLEAR + way] = jump * (jump <= clear), clear

    for way in range(4):
        fill(way, is_open, corner(way, (way + 1) & 3) | corner(way, (way - 1) & 3))
    for way in range(4):
        other = (way + 1) & 3
        passable = is_open & open_at(-steps[way]) & open_at(-steps[other])
        fill(4 + way, passable, (runs[way] > 0) | (runs[other] > 0))

    useful = np.packbits(runs[:8] > 0, axis=0, bitorder="little")[0]
    turns = np.empty((len(is_open), 4), np.uint8)
    for way in range(4):
        right, left = (way + 1) & 3, (way - 1) & 3
        to_right = corner(way, right) * np.uint8(1 << right | 16 << way)
        to_left = corner(way, left) * np.uint8(1 << left | 16 << left)
        turns[:, way] = (1 << way | to_right | to_left) & useful
    return steps, array(runs.dtype.char, runs.T.tobytes()), turns.tobytes()


def _steps_to(marked: Any, step: int) -> Any:
    """For each place, how many steps lead to the next marked one, or else past the end of the array."""
    import numpy as np

    if step > 0:
        return _steps_to(marked[::-1], -step)[::-1]
    # In rows as long as the step, each ray is a column.
    lines = np.pad(marked, (-step, -len(marked) % -step)).reshape(-1, -step)
    numbers = np.arange(len(lines), dtype=np.int32)[:, None]
    latest = np.maximum.accumulate(lines * numbers, axis=0)
    return (numbers[1:] - latest[:-1]).ravel()[: len(marked)]
