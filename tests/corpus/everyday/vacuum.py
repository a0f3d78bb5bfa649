"""The vacuum world on a floor plan."""

from dataclasses import dataclass, replace

from searchcore import Problem


@dataclass(frozen=True)
class World:
    robot: tuple[int, int]
    dirt: frozenset[tuple[int, int]]


class Vacuum(Problem[World, str]):
    DIRECTIONS = {"Up": (-1, 0), "Down": (1, 0), "Left": (0, -1), "Right": (0, 1)}

    def __init__(self, plan):
        cells = {(r, c): ch for r, line in enumerate(plan) for c, ch in enumerate(line)}
        self.floor = {cell for cell, ch in cells.items() if ch != "#"}
        self.dirt = frozenset(cell for cell, ch in cells.items() if ch == "*")
        self.dock = next(cell for cell, ch in cells.items() if ch == "@")

    def initial(self):
        return World(self.dock, self.dirt)

    def is_goal(self, state):
        return len(state.dirt) == 0

    def successors(self, state):
        if state.robot in state.dirt:
            yield "Suck", replace(state, dirt=state.dirt - {state.robot}), 1
        r, c = state.robot
        for name, (dr, dc) in self.DIRECTIONS.items():
            if (cell := (r + dr, c + dc)) in self.floor:
                yield name, replace(state, robot=cell), 1

    def heuristic(self, state):
        r, c = state.robot
        return len(state.dirt) + max((abs(r - y) + abs(c - x) for y, x in state.dirt), default=0)
