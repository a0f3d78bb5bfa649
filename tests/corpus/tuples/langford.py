"""Langford pairs: the two copies of k have k other numbers between them."""

from searchcore import Problem


class Langford(Problem):
    def __init__(self, n):
        self.n = n

    def initial(self):
        return self.n, (0,) * (2 * self.n)

    def is_goal(self, state):
        return state[0] == 0

    def successors(self, state):
        k, row = state
        for i in range(len(row) - k - 1):
            if row[i] == 0 and row[i + k + 1] == 0:
                new = list(row)
                new[i] = new[i + k + 1] = k
                yield i, (k - 1, tuple(new)), 1
