"""An office whose walls follow a formula."""

from functools import lru_cache

from searchcore import Problem


@lru_cache(maxsize=None)
def is_wall(x, y, favourite):
    n = x * x + 3 * x + 2 * x * y + y + y * y + favourite
    return bin(n).count("1") % 2 == 1


class Cubicles(Problem):
    """Walking costs one minute, and climbing over a wall costs `climb`."""

    def __init__(self, favourite, target, climb=10):
        self.favourite = favourite
        self.target = target
        self.climb = climb

    def initial(self):
        return 1, 1

    def is_goal(self, pos):
        return pos == self.target

    def neighbours(self, x, y):
        candidates = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        return filter(lambda p: min(p) >= 0 and max(p) <= max(self.target) + 5, candidates)

    def successors(self, pos):
        return [(p, p, self.climb if is_wall(*p, self.favourite) else 1) for p in self.neighbours(*pos)]
