"""Sort a stack of pancakes with a spatula."""

from dataclasses import dataclass

from searchcore import Problem


@dataclass
class Pancakes(Problem):
    stack: tuple

    def initial(self):
        return self.stack

    def is_goal(self, state):
        return all(a < b for a, b in zip(state, state[1:]))

    def successors(self, state):
        for k in range(2, len(state) + 1):
            yield k, state[:k][::-1] + state[k:], 1

    def heuristic(self, state):
        # one flip can close at most one gap
        return sum(abs(state[i] - state[i + 1]) > 1 for i in range(len(state) - 1))
