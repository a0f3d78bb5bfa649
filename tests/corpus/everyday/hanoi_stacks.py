"""Towers of Hanoi, with each peg as a tuple of its discs."""

import itertools

from searchcore import Problem


class Towers(Problem):
    def __init__(self, n):
        self.n = n

    def initial(self):
        return (tuple(range(self.n, 0, -1)), (), ())

    def is_goal(self, pegs):
        return len(pegs[2]) == self.n

    def successors(self, pegs):
        for a, b in itertools.permutations(range(3), 2):
            if pegs[a] and (not pegs[b] or pegs[a][-1] < pegs[b][-1]):
                new = list(pegs)
                new[b] += (pegs[a][-1],)
                new[a] = pegs[a][:-1]
                yield (a, b), tuple(new), 1
