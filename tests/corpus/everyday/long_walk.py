"""The longest walk through a forest that never crosses itself. Slopes go one way."""

from searchcore import Problem

SLOPES = {">": (0, 1), "<": (0, -1), "v": (1, 0), "^": (-1, 0)}


class LongWalk(Problem):
    def __init__(self, forest):
        self.forest = forest

    def initial(self):
        return (0, self.forest[0].index("."))

    def is_goal(self, pos):
        return pos[0] == len(self.forest) - 1

    def successors(self, pos):
        r, c = pos
        tile = self.forest[r][c]
        ways = [SLOPES[tile]] if tile in "<>^v" else list(SLOPES.values())
        for dr, dc in ways:
            if r + dr >= 0 and self.forest[r + dr][c + dc] != "#":
                yield (dr, dc), (r + dr, c + dc), 1
