"""Roll a die through a maze. It may land on a numbered square only with that number on top."""

from typing import NamedTuple

from searchcore import Problem


class Die(NamedTuple):
    top: int = 1
    north: int = 2
    east: int = 3

    def roll(self, way):
        match way:
            case "N":
                return Die(7 - self.north, self.top, self.east)
            case "S":
                return Die(self.north, 7 - self.top, self.east)
            case "E":
                return Die(7 - self.east, self.north, self.top)
            case _:
                return Die(self.east, self.north, 7 - self.top)


class RollingDie(Problem):
    def __init__(self, board):
        self.board = board

    def initial(self):
        return 1, 1, Die()

    def is_goal(self, state):
        row, col, die = state
        return self.board[row][col] == "E" and die.top == 1

    def successors(self, state):
        row, col, die = state
        for way, dr, dc in zip("NSEW", (-1, 1, 0, 0), (0, 0, 1, -1)):
            if (square := self.board[row + dr][col + dc]) == "#":
                continue
            rolled = die.roll(way)
            if not square.isdigit() or int(square) == rolled.top:
                yield way, (row + dr, col + dc, rolled), 1
