"""The least risky way through a cave kept as a dict."""

from searchcore import Problem


def neighbours(x, y):
    return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]


class RiskMap(Problem):
    def __init__(self, rows):
        self.risk = {(x, y): int(v) for y, row in enumerate(rows) for x, v in enumerate(row)}
        self.end = max(self.risk)

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state == self.end

    def successors(self, state):
        return [(p, p, self.risk[p]) for p in neighbours(*state) if p in self.risk]
