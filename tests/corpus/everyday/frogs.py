"""Toads and frogs swap ends of a log, by slides and hops in either direction."""

from searchcore import Problem


class Frogs(Problem):
    def __init__(self, n):
        self.n = n

    def initial(self):
        return "T" * self.n + "_" + "F" * self.n

    def is_goal(self, log):
        return log == "F" * self.n + "_" + "T" * self.n

    def successors(self, log):
        gap = log.index("_")
        moves = []
        for i in (gap - 2, gap - 1, gap + 1, gap + 2):
            if 0 <= i < len(log):
                cells = list(log)
                cells[gap], cells[i] = cells[i], "_"
                moves.append((i, "".join(cells), 1))
        return moves
