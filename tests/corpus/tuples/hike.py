"""The easiest walk over a height map, where climbing costs extra."""

import math
from dataclasses import dataclass

import numpy as np

from searchcore import Problem


def distance(a, b, scale=1.0):
    return scale * math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)


@dataclass
class Hike(Problem):
    heights: np.ndarray
    start: tuple[int, int]
    hut: tuple[int, int]
    spacing: float = 10.0
    climb_penalty: float = 2.5

    def initial(self):
        return self.start

    def is_goal(self, state):
        return state == self.hut

    def successors(self, state):
        y, x = state
        rows, cols = self.heights.shape
        for dy in (-1, 0, 1):
            for dx in (-1, 0, 1):
                ny, nx = y + dy, x + dx
                if (dy or dx) and 0 <= ny < rows and 0 <= nx < cols:
                    rise = self.heights[ny, nx] - self.heights[y, x]
                    flat = math.hypot(dy, dx) * self.spacing
                    yield (dy, dx), (ny, nx), flat + self.climb_penalty * max(rise, 0)

    def heuristic(self, state):
        return distance(state, self.hut, scale=self.spacing)
