"""Take every chip and generator to the top floor. A state is (lift, ((chip, generator), ...))."""

from searchcore import Problem

TOP = 3


def fried(pairs):
    return any(chip != own and any(g == chip for _, g in pairs) for chip, own in pairs)


def carry(pairs, item, floor):
    which, part = divmod(item, 2)
    chip, generator = pairs[which]
    moved = (floor, generator) if part == 0 else (chip, floor)
    return pairs[:which] + (moved,) + pairs[which + 1 :]


class Generators(Problem):
    def __init__(self, pairs):
        self.pairs = tuple(pairs)

    def initial(self):
        return 0, self.pairs

    def is_goal(self, state):
        return all(pair == (TOP, TOP) for pair in state[1])

    def successors(self, state):
        lift, pairs = state
        items = 2 * len(pairs)
        for floor in (lift + 1, lift - 1):
            if floor < 0 or floor > TOP:
                continue
            for a in range(items):
                if pairs[a // 2][a % 2] != lift:
                    continue
                for b in range(a, items):
                    if pairs[b // 2][b % 2] == lift:
                        after = carry(carry(pairs, a, floor), b, floor)
                        if not fried(after):
                            yield (floor, a, b), (floor, after), 1
