"""Sort coloured balls into tubes; a ball goes only on its own colour or into an empty tube."""

import attrs

from searchcore import Problem


@attrs.frozen
class BallSort(Problem):
    tubes: tuple[str, ...]
    size: int = 4

    def initial(self):
        return self.tubes

    def is_goal(self, tubes):
        return all(len(tube) in (0, self.size) and len(set(tube)) <= 1 for tube in tubes)

    def successors(self, tubes):
        for i, source in enumerate(tubes):
            if not source:
                continue
            ball = source[-1]
            for j, target in enumerate(tubes):
                if i != j and len(target) < self.size and (target == "" or target.endswith(ball)):
                    after = [t[:-1] if k == i else t + ball if k == j else t for k, t in enumerate(tubes)]
                    yield (i, j), tuple(after), 1
