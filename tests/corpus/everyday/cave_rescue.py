"""Reach a friend in a cave, changing tools to suit the ground."""

from enum import Enum, auto
from typing import NamedTuple

from searchcore import Problem


class Tool(Enum):
    TORCH = auto()
    GEAR = auto()
    NEITHER = auto()


class Ground(Enum):
    ROCKY = 0
    WET = 1
    NARROW = 2


ALLOWED = {
    Ground.ROCKY: {Tool.TORCH, Tool.GEAR},
    Ground.WET: {Tool.GEAR, Tool.NEITHER},
    Ground.NARROW: {Tool.TORCH, Tool.NEITHER},
}


class Caver(NamedTuple):
    x: int
    y: int
    tool: Tool


class CaveRescue(Problem):
    def __init__(self, depth, target, margin=30):
        self.target = target
        erosion = {}
        for y in range(target[1] + margin):
            for x in range(target[0] + margin):
                if (x, y) == target:
                    index = 0
                elif x == 0 or y == 0:
                    index = x * 16807 + y * 48271
                else:
                    index = erosion[x - 1, y] * erosion[x, y - 1]
                erosion[x, y] = (index + depth) % 20183
        self.ground = {pos: Ground(level % 3) for pos, level in erosion.items()}

    def initial(self):
        return Caver(0, 0, Tool.TORCH)

    def is_goal(self, s):
        return (s.x, s.y) == self.target and s.tool is Tool.TORCH

    def successors(self, s):
        for tool in Tool:
            if tool != s.tool and tool in ALLOWED[self.ground[s.x, s.y]]:
                yield tool, s._replace(tool=tool), 7
        for x, y in (s.x + 1, s.y), (s.x, s.y + 1), (s.x - 1, s.y), (s.x, s.y - 1):
            ground = self.ground.get((x, y))
            if ground is not None and s.tool in ALLOWED[ground]:
                yield "walk", Caver(x, y, s.tool), 1

    def heuristic(self, s):
        return abs(s.x - self.target[0]) + abs(s.y - self.target[1])
