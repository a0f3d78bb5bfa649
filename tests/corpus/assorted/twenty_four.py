"""The 24 game: combine all of the cards, with exact fractions."""

import itertools
import operator
from fractions import Fraction

from searchcore import Problem

OPS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class TwentyFour(Problem):
    def __init__(self, cards, target=24):
        self.cards = cards
        self.target = target

    def initial(self):
        return tuple(sorted(Fraction(card) for card in self.cards))

    def is_goal(self, numbers):
        return numbers == (self.target,)

    def successors(self, numbers):
        for a, b in itertools.permutations(numbers, 2):
            rest = list(numbers)
            rest.remove(a)
            rest.remove(b)
            for symbol, op in OPS.items():
                try:
                    value = op(a, b)
                except ZeroDivisionError:
                    continue
                yield (a, symbol, b), tuple(sorted(rest + [value])), 1
