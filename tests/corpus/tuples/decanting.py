"""Pour between jugs, with no tap and no drain, until the first two each hold the wanted amount."""

from searchcore import Problem


class Decanting(Problem):
    def __init__(self, sizes, start, wanted):
        self.sizes = sizes
        self.start = start
        self.wanted = wanted

    def initial(self):
        return tuple(self.start)

    def is_goal(self, state):
        return state[0] == self.wanted and state[1] == self.wanted

    def successors(self, state):
        n = len(state)
        for i in range(n):
            for j in range(n):
                if i == j:
                    continue
                amount = min(state[i], self.sizes[j] - state[j])
                if amount > 0:
                    jugs = list(state)
                    jugs[i] -= amount
                    jugs[j] += amount
                    yield f"pour {i} into {j}", tuple(jugs), 1
