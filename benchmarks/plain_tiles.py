"""The 15-puzzle as a student would write it, with no thought for speed. The goal has the blank first."""

from searchcore import Problem

SIZE = 4
GOAL = tuple(range(SIZE * SIZE))
MOVES = (("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1))


class Fifteen(Problem):
    def __init__(self, start):
        self.start = tuple(start)

    def initial(self):
        return self.start

    def is_goal(self, tiles):
        return tiles == GOAL

    def successors(self, tiles):
        blank = tiles.index(0)
        row, col = blank // SIZE, blank % SIZE
        for name, down, right in MOVES:
            if 0 <= row + down < SIZE and 0 <= col + right < SIZE:
                other = (row + down) * SIZE + col + right
                after = list(tiles)
                after[blank], after[other] = after[other], after[blank]
                yield name, tuple(after), 1

    def heuristic(self, tiles):
        total = 0
        for cell, tile in enumerate(tiles):
            if tile != 0:
                total += abs(cell // SIZE - tile // SIZE) + abs(cell % SIZE - tile % SIZE)
        return total
