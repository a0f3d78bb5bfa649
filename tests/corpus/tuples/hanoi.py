"""Towers of Hanoi. The state says which peg each disc is on, smallest disc first."""

import attrs

from searchcore import Problem


@attrs.frozen
class Hanoi(Problem[tuple[int, ...], tuple[int, int]]):
    discs: int
    pegs: int = 3

    def initial(self):
        return (0,) * self.discs

    def is_goal(self, state):
        return state.count(self.pegs - 1) == self.discs

    def top(self, state, peg):
        return state.index(peg) if peg in state else self.discs

    def successors(self, state):
        for source in range(self.pegs):
            disc = self.top(state, source)
            for target in range(self.pegs):
                if disc < self.top(state, target):
                    yield (source, target), state[:disc] + (target,) + state[disc + 1 :], 1
