"""The blocks world. A state is a sorted tuple of towers, each listed from the table up."""

from searchcore import Problem


def normal(towers):
    return tuple(sorted(tower for tower in towers if tower))


class BlocksWorld(Problem):
    def __init__(self, start, goal):
        self.start = normal(tuple(t) for t in start)
        self.goal = normal(tuple(t) for t in goal)

    def initial(self):
        return self.start

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for i, tower in enumerate(state):
            block = tower[-1]
            rest = list(state)
            rest[i] = tower[:-1]
            if len(tower) > 1:
                yield f"{block} to table", normal(rest + [(block,)]), 1
            for j, other in enumerate(state):
                if j != i:
                    towers = rest.copy()
                    towers[j] = other + (block,)
                    yield f"{block} on {other[-1]}", normal(towers), 1
