"""Colour a map so that neighbours differ. None marks a region still to do."""

from searchcore import Problem

COLOURS = ["red", "green", "blue"]


class MapColouring(Problem):
    def __init__(self, borders):
        self.borders = borders
        self.regions = list(borders)
        self.number = {region: i for i, region in enumerate(self.regions)}

    def initial(self):
        return (None,) * len(self.regions)

    def is_goal(self, state):
        return None not in state

    def successors(self, state):
        i = state.index(None)
        region = self.regions[i]
        taken = {state[self.number[other]] for other in self.borders[region]}
        for colour in COLOURS:
            if colour not in taken:
                yield (region, colour), state[:i] + (colour,) + state[i + 1 :], 1

    def solution(self, state):
        return dict(zip(self.regions, state))
