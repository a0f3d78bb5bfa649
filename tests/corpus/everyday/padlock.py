"""Turn the wheels of a padlock to its code without passing a setting that jams it."""

from searchcore import Problem


class Padlock(Problem):
    def __init__(self, jams, code):
        self.jams = set(jams)
        self.code = code

    def initial(self):
        return "0" * len(self.code)

    def is_goal(self, state):
        return state == self.code

    def successors(self, state):
        for i, digit in enumerate(state):
            for turn in (1, -1):
                new = state[:i] + str((int(digit) + turn) % 10) + state[i + 1 :]
                if new not in self.jams:
                    yield (i, turn), new, 1
