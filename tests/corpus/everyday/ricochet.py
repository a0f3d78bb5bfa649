"""Robots slide until they hit something. Get the first one to stop on the target."""

from searchcore import Problem


class Ricochet(Problem):
    def __init__(self, size, rocks, robots, target):
        edge = {(i, j) for i in range(-1, size + 1) for j in (-1, size)}
        self.walls = frozenset(rocks) | edge | {(j, i) for i, j in edge}
        self.robots = tuple(robots)
        self.target = target

    def initial(self):
        return self.robots

    def is_goal(self, robots):
        return robots[0] == self.target

    def key(self, robots):
        first, *helpers = robots
        return first, tuple(sorted(helpers))

    def successors(self, robots):
        for i, (x, y) in enumerate(robots):
            for dx, dy in [(1, 0), (-1, 0), (0, 1), (0, -1)]:
                pos = (x, y)
                while (ahead := (pos[0] + dx, pos[1] + dy)) not in self.walls and ahead not in robots:
                    pos = ahead
                if pos != (x, y):
                    yield (i, dx, dy), (*robots[:i], pos, *robots[i + 1 :]), 1
