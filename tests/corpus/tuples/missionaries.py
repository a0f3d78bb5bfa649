"""Missionaries and cannibals."""

from typing import NamedTuple

from searchcore import Problem


class Bank(NamedTuple):
    missionaries: int
    cannibals: int
    boat: bool


def safe(missionaries, cannibals):
    return missionaries == 0 or missionaries >= cannibals


class Missionaries(Problem):
    def __init__(self, people=3, seats=2):
        self.people = people
        self.seats = seats

    def initial(self):
        return Bank(self.people, self.people, True)

    def is_goal(self, state):
        return state == Bank(0, 0, False)

    def legal(self, bank):
        m, c, _ = bank
        if not (0 <= m <= self.people and 0 <= c <= self.people):
            return False
        return safe(m, c) and safe(self.people - m, self.people - c)

    def successors(self, state):
        sign = -1 if state.boat else 1
        for m in range(self.seats + 1):
            for c in range(self.seats - m + 1):
                if m + c == 0 or not safe(m, c):
                    continue
                after = Bank(
                    missionaries=state.missionaries + sign * m,
                    cannibals=state.cannibals + sign * c,
                    boat=not state.boat,
                )
                if self.legal(after):
                    yield {"missionaries": m, "cannibals": c}, after, 1
