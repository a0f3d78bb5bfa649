"""Collect every key; a door opens to the key with its letter."""

from searchcore import Problem


class Vault(Problem):
    def __init__(self, grid):
        self.grid = grid
        self.all_keys = frozenset(ch for row in grid for ch in row if ch.islower())
        (self.entrance,) = [(x, y) for y, row in enumerate(grid) for x, ch in enumerate(row) if ch == "@"]

    def initial(self):
        return self.entrance, frozenset()

    def is_goal(self, state):
        return state[1] == self.all_keys

    def successors(self, state):
        (x, y), keys = state
        for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            ch = self.grid[y + dy][x + dx]
            if ch == "#" or (ch.isupper() and ch.lower() not in keys):
                continue
            held = keys | {ch} if ch.islower() else keys
            yield (dx, dy), ((x + dx, y + dy), held), 1
