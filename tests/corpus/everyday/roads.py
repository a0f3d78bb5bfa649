"""Route finding on a road map, as in the first week of an AI course."""

import math

from searchcore import Problem


class RouteProblem(Problem[str, str]):
    def __init__(self, roads, start, goal, locations=None):
        self.roads = roads  # town -> [(town, km), ...]
        self.start = start
        self.goal = goal
        self.locations = locations or {}

    def initial(self):
        return self.start

    def is_goal(self, town):
        return town == self.goal

    def successors(self, town):
        for other, km in self.roads.get(town, []):
            yield "drive to " + other, other, km

    def heuristic(self, town):
        if town not in self.locations:
            return 0
        return math.dist(self.locations[town], self.locations[self.goal])
