"""The Countdown numbers game, in as few sums as possible."""

from itertools import combinations

from searchcore import Problem


class Countdown(Problem):
    def __init__(self, numbers, target):
        self.numbers = numbers
        self.target = target

    def initial(self):
        return tuple(sorted(self.numbers))

    def is_goal(self, numbers):
        return self.target in numbers

    def successors(self, numbers):
        for i, j in combinations(range(len(numbers)), 2):
            small, big = numbers[i], numbers[j]
            rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
            results = [("+", big + small), ("*", big * small)]
            if big > small:
                results.append(("-", big - small))
            if big % small == 0:
                results.append(("/", big // small))
            for op, value in results:
                yield f"{big} {op} {small} = {value}", tuple(sorted(rest + [value])), 1
