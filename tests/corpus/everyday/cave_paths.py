"""Count the routes through a cave system. One small cave may be visited twice."""

from collections import defaultdict

from searchcore import Problem


class CavePaths(Problem):
    def __init__(self, links):
        self.graph = defaultdict(list)
        for link in links:
            a, b = link.split("-")
            self.graph[a].append(b)
            self.graph[b].append(a)

    def initial(self):
        return ("start", frozenset(), None)

    def is_goal(self, state):
        return state[0] == "end"

    def successors(self, state):
        cave, seen, twice = state
        for nxt in self.graph[cave]:
            if nxt == "start":
                continue
            if nxt.isupper():
                yield nxt, (nxt, seen, twice), 1
            elif nxt not in seen:
                yield nxt, (nxt, seen.union([nxt]), twice), 1
            elif twice is None:
                yield nxt, (nxt, seen, nxt), 1
