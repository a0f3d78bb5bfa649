"""Count the domino tilings of a board, kept as one bit for each square."""

from searchcore import Problem


class Dominoes(Problem):
    def __init__(self, w, h):
        self.w, self.h = w, h
        self.FULL = (1 << w * h) - 1

    def initial(self):
        return 0

    def is_goal(self, m):
        return m == self.FULL

    def successors(self, m):
        low = ~m & (m + 1)
        i = low.bit_length() - 1
        y, x = divmod(i, self.w)
        if x + 1 < self.w and not m & low << 1:
            yield (x, y, "-"), m | low | low << 1, 1
        if y + 1 < self.h and not m & low << self.w:
            yield (x, y, "|"), m | low | low << self.w, 1
