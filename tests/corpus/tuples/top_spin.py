"""Top Spin: a ring of numbers that slides round, with a turntable that reverses four."""

from searchcore import Problem


class TopSpin(Problem):
    def __init__(self, ring, turntable=4):
        self.ring = tuple(ring)
        self.solved = tuple(sorted(ring))
        self.turntable = turntable

    def initial(self):
        return self.ring

    def is_goal(self, ring):
        return ring == self.solved

    def successors(self, ring):
        k = self.turntable
        yield "left", ring[1:] + ring[:1], 1
        yield "right", (ring[-1], *ring[:-1]), 1
        yield "spin", tuple(reversed(ring[:k])) + ring[k:], 1

    def goals(self):
        yield self.solved

    def predecessors(self, ring):
        k = self.turntable
        yield "right", ring[1:] + ring[:1], 1
        yield "left", ring[-1:] + ring[:-1], 1
        yield "spin", tuple(reversed(ring[:k])) + ring[k:], 1
