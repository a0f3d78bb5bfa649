"""Steer a cart that must turn every few blocks across a city, losing the least heat."""

from collections import namedtuple

from searchcore import Problem

Cart = namedtuple("Cart", "row col heading run")
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Crucible(Problem):
    def __init__(self, loss, shortest=1, longest=3):
        self.loss = loss
        self.rows, self.cols = len(loss), len(loss[0])
        self.shortest, self.longest = shortest, longest

    def initial(self):
        return Cart(0, 0, 0, 0)

    def is_goal(self, cart):
        return (cart.row, cart.col) == (self.rows - 1, self.cols - 1) and cart.run >= self.shortest

    def advance(self, cart):
        dr, dc = STEPS[cart.heading]
        r, c = cart.row + dr, cart.col + dc
        if 0 <= r < self.rows and 0 <= c < self.cols:
            yield "ESWN"[cart.heading], cart._replace(row=r, col=c, run=cart.run + 1), self.loss[r][c]

    def successors(self, cart):
        if cart.run < self.longest:
            yield from self.advance(cart)
        if cart.run >= self.shortest or cart.run == 0:
            for turn in (-1, 1):
                yield from self.advance(cart._replace(heading=(cart.heading + turn) % 4, run=0))

    def heuristic(self, cart):
        return self.rows - 1 - cart.row + self.cols - 1 - cart.col
