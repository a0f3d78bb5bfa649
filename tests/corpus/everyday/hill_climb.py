"""Walk from S to E over letters, climbing at most one letter a step."""

from searchcore import Problem


def height(ch):
    if ch == "S":
        ch = "a"
    elif ch == "E":
        ch = "z"
    return ord(ch) - ord("a")


class HillClimb(Problem):
    def __init__(self, text):
        self.grid = text.split()

    def initial(self):
        for r, row in enumerate(self.grid):
            if "S" in row:
                return r, row.index("S")

    def is_goal(self, pos):
        r, c = pos
        return self.grid[r][c] == "E"

    def successors(self, pos):
        r, c = pos
        for nr, nc in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]:
            if 0 <= nr < len(self.grid) and 0 <= nc < len(self.grid[0]):
                if height(self.grid[nr][nc]) <= height(self.grid[r][c]) + 1:
                    yield (nr, nc), (nr, nc), 1
