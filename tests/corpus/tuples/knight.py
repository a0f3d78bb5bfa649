"""How many moves does a chess piece need to reach a square?"""

from searchcore import Problem


class Piece(Problem):
    JUMPS = ()

    def __init__(self, size, start, target):
        self.size = size
        self.start = start
        self.target = target

    def on_board(self, x, y):
        return 0 <= x < self.size and 0 <= y < self.size

    def initial(self):
        return self.start

    def is_goal(self, square):
        return square == self.target

    def successors(self, square):
        x, y = square
        yield from (((dx, dy), (x + dx, y + dy), 1) for dx, dy in self.JUMPS if self.on_board(x + dx, y + dy))


class Knight(Piece):
    JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
