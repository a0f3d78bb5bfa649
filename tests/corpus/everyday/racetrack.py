"""The pencil game: change speed by at most one each way, and stop on the finish."""

import itertools

from searchcore import Problem


class Racetrack(Problem):
    TOP_SPEED = 3

    def __init__(self, track):
        self.track = track

    def initial(self):
        return (1, 1), (0, 0)

    def cell(self, x, y):
        if 0 <= y < len(self.track) and 0 <= x < len(self.track[y]):
            return self.track[y][x]
        return None

    def is_goal(self, state):
        position, velocity = state
        return self.cell(*position) == "E" and velocity == (0, 0)

    def successors(self, state):
        (x, y), (vx, vy) = state
        result = []
        for ax, ay in itertools.product([-1, 0, 1], repeat=2):
            u, v = vx + ax, vy + ay
            if max(abs(u), abs(v)) <= self.TOP_SPEED and self.cell(x + u, y + v) not in (None, "#"):
                result.append(((ax, ay), ((x + u, y + v), (u, v)), 1))
        return result
