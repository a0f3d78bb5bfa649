"""Lights Out: pressing a light toggles it and its neighbours."""

import attrs

from searchcore import Problem


@attrs.frozen
class LightsOut(Problem):
    width: int
    lights: tuple[bool, ...]

    def initial(self):
        return self.lights

    def is_goal(self, state):
        return not any(state)

    def touches(self, a, b):
        (ra, ca), (rb, cb) = divmod(a, self.width), divmod(b, self.width)
        return abs(ra - rb) + abs(ca - cb) <= 1

    def successors(self, state):
        for press in range(len(state)):
            yield press, tuple(on != self.touches(press, i) for i, on in enumerate(state)), 1
