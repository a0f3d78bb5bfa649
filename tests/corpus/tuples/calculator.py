"""Reach a number on a calculator with only a few working keys."""

import math

import attrs

from searchcore import Problem

DISPLAY = 10**6


def backwards(number):
    result = 0
    while number:
        number, digit = divmod(number, 10)
        result = result * 10 + digit
    return result


@attrs.frozen
class Calculator(Problem[int, str]):
    start: int
    target: int

    def initial(self):
        return self.start

    def is_goal(self, state):
        return state == self.target

    def successors(self, state):
        if state * 3 < DISPLAY:
            yield "x3", state * 3, 1
        if state + 7 < DISPLAY:
            yield "+7", state + 7, 1
        if state.bit_count() % 2 == 0:
            yield "half", state // 2, 1
        if math.isqrt(state) ** 2 == state:
            yield "root", math.isqrt(state), 1
        yield "reverse", backwards(state), 1
