"""Triangular peg solitaire, with the board as bytes."""

from functools import cached_property

from searchcore import Problem


class PegSolitaire(Problem[bytes, tuple]):
    def __init__(self, side, hole=0):
        self.side = side
        self.hole = hole

    @cached_property
    def jumps(self):
        cells = [(r, c) for r in range(self.side) for c in range(r + 1)]
        index = {cell: i for i, cell in enumerate(cells)}
        return [
            (index[r, c], index[r + dr, c + dc], index[r + 2 * dr, c + 2 * dc])
            for r, c in cells
            for dr, dc in [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]
            if (r + 2 * dr, c + 2 * dc) in index
        ]

    def initial(self):
        return bytes(i != self.hole for i in range(self.side * (self.side + 1) // 2))

    def is_goal(self, board):
        return sum(board) == 1

    def successors(self, board):
        for start, over, end in self.jumps:
            if board[start] and board[over] and not board[end]:
                after = bytearray(board)
                after[start] = after[over] = 0
                after[end] = 1
                yield (start, end), bytes(after), 1
