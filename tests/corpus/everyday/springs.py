"""Count the ways to fill in the ? so that the runs of # have the given lengths."""

from searchcore import Problem


class Springs(Problem):
    def __init__(self, record, runs):
        self.record = record + "."
        self.runs = tuple(runs)

    def initial(self):
        return 0, self.runs

    def is_goal(self, state):
        i, runs = state
        return i == len(self.record) and runs == ()

    def successors(self, state):
        i, runs = state
        if i == len(self.record):
            return
        if self.record[i] in ".?":
            yield ".", (i + 1, runs), 1
        if runs:
            end = i + runs[0]
            if end < len(self.record) and "." not in self.record[i:end] and self.record[end] != "#":
                yield "#" * runs[0], (end + 1, runs[1:]), 1
