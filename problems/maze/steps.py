"""A maze as a problem, one step at a time. A state is a place (see `grid`)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from problems.maze.grid import DIAGONAL, Cell, Maze
from searchcore import Problem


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

    def _steps(self, state: int) -> Iterator[tuple[int, int, float]]:
        """The `(rows down, columns right, length)` of each step that can be taken."""
        costs, stride = self.costs, self.stride
        for sign in (-1, 1):
            if costs[state + sign]:
                yield 0, sign, 1.0
            if costs[state + sign * stride]:
                yield sign, 0, 1.0
                for right in (-1, 1):
                    if costs[state + right] and costs[state + sign * stride + right]:
                        yield sign, right, DIAGONAL

    def successors(self, state: int) -> Iterator[tuple[str, int, float]]:
        for down, right, length in self._steps(state):
            there = state + down * self.stride + right
            yield _MOVES[down][right], there, length * self.costs[there]

    def heuristic(self, state: int) -> float:
        row, col = divmod(state - 1, self.stride)
        return octile(abs(row - self.goal_row), abs(col - self.goal_col)) * self.least

    def goals(self) -> Iterator[int]:
        yield self.goal

    def predecessors(self, state: int) -> Iterator[tuple[str, int, float]]:
        for down, right, length in self._steps(state):
            yield _MOVES[-down][-right], state + down * self.stride + right, length * self.costs[state]


_MOVES = (("", "R", "L"), ("D", "DR", "DL"), ("U", "UR", "UL"))


def octile(rows: int, cols: int) -> float:
    """The length of an 8-way route over so many rows and columns of open ground."""
    return max(rows, cols) + min(rows, cols) * (DIAGONAL - 1)
