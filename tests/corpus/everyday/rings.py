"""Hungarian rings: two loops of coloured beads that cross twice."""

from searchcore import Problem


def turn(beads, loop, by):
    order = list(range(beads))
    for i, place in enumerate(loop):
        order[place] = loop[(i - by) % len(loop)]
    return order


class Rings(Problem):
    def __init__(self, left, right, scrambled, solved):
        self.scrambled = scrambled
        self.solved = solved
        n = len(solved)
        self.moves = {
            "L": turn(n, left, 1),
            "l": turn(n, left, -1),
            "R": turn(n, right, 1),
            "r": turn(n, right, -1),
        }

    def initial(self):
        return self.scrambled

    def is_goal(self, beads):
        return beads == self.solved

    def goals(self):
        return [self.solved]

    def successors(self, beads):
        for name, order in self.moves.items():
            yield name, "".join(beads[i] for i in order), 1

    def predecessors(self, beads):
        for name, before, cost in self.successors(beads):
            yield name.swapcase(), before, cost
