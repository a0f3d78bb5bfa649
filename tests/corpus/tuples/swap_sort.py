"""Sort tokens on a graph by swapping them along its edges."""

import math

from searchcore import Problem


class TokenSwap(Problem):
    def __init__(self, edges, distances, tokens):
        self.edges = edges
        self.distances = distances
        self.tokens = tokens

    def initial(self):
        return self.tokens

    def is_goal(self, state):
        return state == tuple(range(len(self.tokens)))

    def successors(self, state):
        for a, b in self.edges:
            t = list(state)
            t[a], t[b] = t[b], t[a]
            yield (a, b), tuple(t), 1

    def heuristic(self, state):
        total = 0
        for place, token in enumerate(state):
            total += self.distances[place][token]
        return math.ceil(total / 2)
