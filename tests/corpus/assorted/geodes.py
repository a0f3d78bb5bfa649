"""Build robots that collect ore, clay and obsidian, to crack the most geodes."""

import math
from collections import namedtuple
from operator import add, sub

from searchcore import Problem

ORE, CLAY, OBSIDIAN, GEODE = range(4)
State = namedtuple("State", "time robots stock")


class Geodes(Problem):
    def __init__(self, costs, minutes):
        self.costs = costs
        self.minutes = minutes
        self.most = [max(column) for column in zip(*costs)] + [math.inf]

    def initial(self):
        return State(time=self.minutes, robots=(1, 0, 0), stock=(0, 0, 0))

    def is_goal(self, s):
        return s.time == 0

    def successors(self, s):
        yield None, State(0, (0, 0, 0), (0, 0, 0)), 0
        for kind, cost in enumerate(self.costs):
            if kind != GEODE and s.robots[kind] >= self.most[kind]:
                continue
            if any(c and not r for c, r in zip(cost, s.robots)):
                continue
            wait = 1 + max(
                [0] + [math.ceil((c - have) / r) for c, have, r in zip(cost, s.stock, s.robots) if c]
            )
            if wait >= s.time:
                continue
            mined = map(add, s.stock, (r * wait for r in s.robots))
            nxt = s._replace(time=s.time - wait, stock=tuple(map(sub, mined, cost)))
            if kind == GEODE:
                yield kind, nxt, nxt.time
            else:
                yield kind, nxt._replace(robots=tuple(r + (i == kind) for i, r in enumerate(s.robots))), 0
