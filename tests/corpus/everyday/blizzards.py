"""Cross a valley between blizzards that wrap round."""

import math
from functools import cached_property

from searchcore import Problem


class Valley(Problem):
    def __init__(self, lines):
        self.inner = [line[1:-1] for line in lines[1:-1]]

    @cached_property
    def height(self):
        return len(self.inner)

    @cached_property
    def width(self):
        return len(self.inner[0])

    @cached_property
    def period(self):
        return math.lcm(self.height, self.width)

    def initial(self):
        return (-1, 0, 0)

    def is_goal(self, state):
        return state[:2] == (self.height, self.width - 1)

    def clear(self, r, c, t):
        if (r, c) in ((-1, 0), (self.height, self.width - 1)):
            return True
        if r not in range(self.height) or c not in range(self.width):
            return False
        return (
            self.inner[r][(c - t) % self.width] != ">"
            and self.inner[r][(c + t) % self.width] != "<"
            and self.inner[(r - t) % self.height][c] != "v"
            and self.inner[(r + t) % self.height][c] != "^"
        )

    def successors(self, state):
        r, c, t = state
        t = (t + 1) % self.period
        options = [(r, c), (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
        return [((y, x), (y, x, t), 1) for y, x in options if self.clear(y, x, t)]
