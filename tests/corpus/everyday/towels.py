"""The fewest towels that spell out a design."""

from searchcore import Problem


class Towels(Problem):
    def __init__(self, towels, design):
        self.towels = towels.split(", ")
        self.design = design

    def initial(self):
        return 0

    def is_goal(self, done):
        return done == len(self.design)

    def successors(self, done):
        return [(t, done + len(t), 1) for t in self.towels if self.design.startswith(t, done)]
