"""A maze where a step costs 1 and a turn 1000."""

from searchcore import Problem

DELTA = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
LEFT = {"N": "W", "W": "S", "S": "E", "E": "N"}
RIGHT = {after: before for before, after in LEFT.items()}


class Reindeer(Problem):
    def __init__(self, lines):
        self.lines = lines

    def initial(self):
        r = next(i for i, line in enumerate(self.lines) if "S" in line)
        return (r, self.lines[r].find("S"), "E")

    def is_goal(self, state):
        return self.lines[state[0]][state[1]] == "E"

    def successors(self, state):
        r, c, facing = state
        dr, dc = DELTA[facing]
        if self.lines[r + dr][c + dc] != "#":
            yield "forward", (r + dr, c + dc, facing), 1
        yield "left", (r, c, LEFT[facing]), 1000
        yield "right", (r, c, RIGHT[facing]), 1000
