"""Slide the cars until the one marked X reaches the right edge."""

from collections import defaultdict
from dataclasses import dataclass, replace

from searchcore import Problem


@dataclass(frozen=True, order=True)
class Car:
    name: str
    row: int
    col: int
    length: int
    horizontal: bool

    @property
    def cells(self):
        if self.horizontal:
            return {(self.row, self.col + i) for i in range(self.length)}
        return {(self.row + i, self.col) for i in range(self.length)}

    def moved(self, by):
        return replace(self, col=self.col + by) if self.horizontal else replace(self, row=self.row + by)


class Gridlock(Problem):
    def __init__(self, picture):
        lines = picture.split()
        self.size = len(lines)
        found = defaultdict(list)
        for r, line in enumerate(lines):
            for c, ch in enumerate(line):
                if ch.isalpha():
                    found[ch].append((r, c))
        self.cars = [Car(name, *at[0], len(at), at[0][0] == at[1][0]) for name, at in found.items()]

    def initial(self):
        return tuple(sorted(self.cars))

    def is_goal(self, cars):
        (red,) = [car for car in cars if car.name == "X"]
        return red.col + red.length == self.size

    def successors(self, cars):
        occupied = set().union(*(car.cells for car in cars))
        for i, car in enumerate(cars):
            for by in (-1, +1):
                new = car.moved(by)
                r, c = (new.cells - car.cells).pop()
                if r in range(self.size) and c in range(self.size) and (r, c) not in occupied:
                    yield f"{car.name}{by:+d}", (*cars[:i], new, *cars[i + 1 :]), 1
