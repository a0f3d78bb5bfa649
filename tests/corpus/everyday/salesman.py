"""The shortest round trip through every city."""

from searchcore import Problem


class Salesman(Problem):
    def __init__(self, distance, home):
        self.distance = distance  # distance[a][b]
        self.home = home

    def initial(self):
        return self.home, frozenset(self.distance) - {self.home}

    def is_goal(self, state):
        city, remaining = state
        return city == self.home and not remaining

    def successors(self, state):
        city, remaining = state
        if not remaining:
            yield self.home, (self.home, remaining), self.distance[city][self.home]
        for nxt in sorted(remaining):
            yield nxt, (nxt, remaining - {nxt}), self.distance[city][nxt]

    def heuristic(self, state):
        city, remaining = state
        if not remaining:
            return 0
        return min(self.distance[city][c] for c in remaining) + min(
            self.distance[c][self.home] for c in remaining
        )
