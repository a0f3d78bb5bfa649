"""Knight's tours from a corner, trying the squares with fewest ways on first."""

from itertools import product

from searchcore import Problem

JUMPS = [(a, b) for a, b in product((-2, -1, 1, 2), repeat=2) if abs(a) != abs(b)]


class KnightsTour(Problem):
    def __init__(self, rows, cols):
        self.rows = rows
        self.cols = cols

    def initial(self):
        return ((0, 0),)

    def is_goal(self, tour):
        return len(tour) == self.rows * self.cols

    def free(self, square, tour):
        r, c = square
        near = [(r + dr, c + dc) for dr, dc in JUMPS]
        return [(y, x) for y, x in near if 0 <= y < self.rows and 0 <= x < self.cols and (y, x) not in tour]

    def successors(self, tour):
        for square in sorted(self.free(tour[-1], tour), key=lambda s: len(self.free(s, tour))):
            yield square, tour + (square,), 1
