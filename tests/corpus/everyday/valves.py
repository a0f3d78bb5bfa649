"""Open valves to release the most pressure before time runs out."""

from searchcore import Problem


class Valves(Problem):
    def __init__(self, flow, tunnels, minutes=30):
        self.flow = flow
        self.tunnels = tunnels
        self.minutes = minutes

    def initial(self):
        return "AA", self.minutes, frozenset()

    def is_goal(self, state):
        return state[1] == 0

    def successors(self, state):
        here, left, opened = state
        if self.flow[here] > 0 and here not in opened:
            yield "open", (here, left - 1, opened | {here}), self.flow[here] * (left - 1)
        for there in self.tunnels[here]:
            yield there, (there, left - 1, opened), 0
