"""The farmer, the wolf, the goat and the cabbage, for any cargo and any boat."""

from itertools import combinations

from searchcore import Problem


class River(Problem):
    def __init__(self, cargo, eats, room=1):
        self.cargo = frozenset(cargo)
        self.eats = eats
        self.room = room

    def initial(self):
        return ("left", self.cargo)

    def is_goal(self, state):
        farmer, left = state
        return farmer == "right" and not left

    def peaceful(self, bank):
        return not any(a in bank and b in bank for a, b in self.eats)

    def successors(self, state):
        farmer, left = state
        here = left if farmer == "left" else self.cargo - left
        for n in range(self.room + 1):
            for load in combinations(sorted(here), n):
                if not self.peaceful(here - set(load)):
                    continue
                if farmer == "left":
                    yield load, ("right", left - frozenset(load)), 1
                else:
                    yield load, ("left", left | frozenset(load)), 1
