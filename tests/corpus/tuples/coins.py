"""In how many ways can an amount be paid?"""

from dataclasses import dataclass

from searchcore import Problem


@dataclass
class Change(Problem):
    coins: list[int]
    amount: int

    def initial(self):
        return (0, self.amount)

    def is_goal(self, state):
        _, left = state
        return left == 0

    def successors(self, state):
        i, left = state
        if self.coins[i] <= left:
            yield "use", (i, left - self.coins[i]), 1
        if i + 1 < len(self.coins):
            yield "next coin", (i + 1, left), 1
