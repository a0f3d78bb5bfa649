"""Chips and generators again, with a set of items on each floor. "HG" is hydrogen's generator."""

from itertools import chain, combinations

from searchcore import Problem


def is_safe(floor):
    generators = {item[0] for item in floor if item[1] == "G"}
    return not generators or all(item[0] in generators for item in floor if item[1] == "M")


class Microchips(Problem):
    def __init__(self, floors):
        self.floors = tuple(frozenset(floor) for floor in floors)

    def initial(self):
        return 0, self.floors

    def is_goal(self, state):
        _, floors = state
        return not any(floors[:-1])

    def successors(self, state):
        lift, floors = state
        items = sorted(floors[lift])
        for load in chain(combinations(items, 2), combinations(items, 1)):
            for to in (lift + 1, lift - 1):
                if not 0 <= to < len(floors):
                    continue
                new = list(floors)
                new[lift] = floors[lift].difference(load)
                new[to] = floors[to].union(load)
                if is_safe(new[lift]) and is_safe(new[to]):
                    yield (load, to), (to, tuple(new)), 1
