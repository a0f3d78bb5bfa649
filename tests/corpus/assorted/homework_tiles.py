"""Assignment 1: the sliding puzzle."""

import copy

from searchcore import Problem


class SlidingPuzzle(Problem):
    def __init__(self, start, goal):
        self.start = start
        self.goal = goal
        self.rows = len(start)
        self.cols = len(start[0])

    def initial(self):
        return tuple(map(tuple, self.start))

    def is_goal(self, state):
        return [list(row) for row in state] == self.goal

    def find(self, board, value):
        for i in range(len(board)):
            for j in range(len(board[i])):
                if board[i][j] == value:
                    return [i, j]
        raise ValueError("tile " + str(value) + " is not on the board")

    def successors(self, state):
        board = [list(row) for row in state]
        i, j = self.find(board, 0)
        moves = {}
        if i > 0:
            moves["Up"] = (i - 1, j)
        if i < self.rows - 1:
            moves["Down"] = (i + 1, j)
        if j > 0:
            moves["Left"] = (i, j - 1)
        if j < self.cols - 1:
            moves["Right"] = (i, j + 1)

        children = []
        for name, (ni, nj) in moves.items():
            new_board = copy.deepcopy(board)
            new_board[i][j], new_board[ni][nj] = new_board[ni][nj], new_board[i][j]
            children.append((name, tuple(map(tuple, new_board)), 1))
        return children

    def heuristic(self, state):
        # number of misplaced tiles
        count = 0
        for i in range(self.rows):
            for j in range(self.cols):
                if state[i][j] != 0 and state[i][j] != self.goal[i][j]:
                    count += 1
        return count
