"""A maze with portals, using complex numbers for positions."""

from searchcore import Problem


class Portals(Problem):
    def __init__(self, lines):
        self.grid = {x + y * 1j: ch for y, line in enumerate(lines) for x, ch in enumerate(line) if ch != "#"}
        self.portal = {}
        marks = [(p, ch) for p, ch in self.grid.items() if ch.islower()]
        for p, a in marks:
            for q, b in marks:
                if a == b and p != q:
                    self.portal[p] = q

    def initial(self):
        return next(p for p, ch in self.grid.items() if ch == "S")

    def is_goal(self, p):
        return self.grid[p] == "E"

    def successors(self, p):
        for d in (1, -1, 1j, -1j):
            if p + d in self.grid:
                yield d, p + d, 1
        if (q := self.portal.get(p)) is not None:
            yield "warp", q, 1
