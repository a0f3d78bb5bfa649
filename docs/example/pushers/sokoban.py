"""Sokoban: push every box onto a target, in the fewest pushes.

A step of the search is a push, with whatever walking it takes. A state is `(keeper, boxes)`: the boxes'
cells in order, and the first cell that the keeper can walk to, which stands for all the others.
"""

import math

from pushers import levels
from pushers.levels import WALL
from searchcore import Problem, Puzzle, bfs, explore

FAR = 10**6
"""The number of pushes to a target that a box cannot reach."""


class Sokoban(Problem[tuple[int, tuple[int, ...]], tuple[int, int]]):
    def __init__(self, level):
        self.level = level
        self.beside = level.beside
        self.targets = level.targets
        self.is_target = tuple(cell in level.targets for cell in range(len(level.beside)))
        pulls = [explore(Problem.of(t, self.pulls, bool), backend="python") for t in self.targets]
        self.pushes = tuple(tuple(far.get(cell, FAR) for far in pulls) for cell in range(len(level.beside)))
        self.is_dead = tuple(min(row) == FAR for row in self.pushes)

    def pulls(self, cell):
        """Where a lone box could have been pushed here from."""
        for way, before in enumerate(self.beside[cell]):
            if self.beside[before][way] != WALL:
                yield way, before, 1

    def initial(self):
        return self.reach(self.level.keeper, self.level.boxes).index(1), self.level.boxes

    def is_goal(self, state):
        return state[1] == self.targets

    def successors(self, state):
        keeper, boxes = state
        reach = self.reach(keeper, boxes)
        for i, box in enumerate(boxes):
            for way in range(4):
                behind, ahead = self.beside[box][(way + 2) % 4], self.beside[box][way]
                if reach[behind] == 1 and reach[ahead] >= 0 and not self.is_dead[ahead]:
                    moved = list(boxes)
                    moved[i] = ahead
                    after = tuple(sorted(moved))
                    if not self.is_stuck(ahead, after):
                        yield (box, way), (self.reach(box, after).index(1), after), 1

    def reach(self, keeper, boxes):
        """For each cell, 1 if the keeper can walk there, -1 for a box or wall, and otherwise 0."""
        marks = [0] * len(self.beside)
        marks[WALL] = -1
        for box in boxes:
            marks[box] = -1
        marks[keeper] = 1
        todo = [keeper]
        while todo:
            for cell in self.beside[todo.pop()]:
                if marks[cell] == 0:
                    marks[cell] = 1
                    todo.append(cell)
        return marks

    def is_stuck(self, box, boxes):
        """Whether this box completes a 2 x 2 block of boxes and walls, with a box in it off target."""
        for way in range(4):
            turn = (way + 1) % 4
            one, other = self.beside[box][way], self.beside[box][turn]
            corner = self.beside[one][turn] if one != WALL else self.beside[other][way]
            block = (box, one, other, corner)
            if all(cell == WALL or cell in boxes for cell in block) and any(
                cell != WALL and not self.is_target[cell] for cell in block
            ):
                return True
        return False

    def heuristic(self, state):
        """The fewest pushes if boxes could pass through each other, each to a target of its own.

        This is the Hungarian method: boxes join one at a time, along the cheapest chain of swaps.
        """
        boxes = state[1]
        n = len(boxes)
        owner, price, paid, before = [-1] * (n + 1), [0] * (n + 1), [0] * n, [0] * n
        for new in range(n):
            owner[n], at = new, n
            slack, taken = [FAR * FAR] * n, [False] * (n + 1)
            while owner[at] >= 0:
                taken[at] = True
                box, least, nearest = owner[at], FAR * FAR, 0
                for target, pushes in enumerate(self.pushes[boxes[box]]):
                    if not taken[target]:
                        extra = pushes - paid[box] - price[target]
                        if extra < slack[target]:
                            slack[target], before[target] = extra, at
                        if slack[target] < least:
                            least, nearest = slack[target], target
                for target in range(n + 1):
                    if taken[target]:
                        paid[owner[target]] += least
                        price[target] -= least
                    else:
                        slack[target] -= least
                at = nearest
            while at != n:
                owner[at] = owner[before[at]]
                at = before[at]
        return -price[n] if -price[n] < FAR else math.inf

    def solution(self, state):
        return self.level.rows(*state)


def keystrokes(problem, result):
    """The moves in the usual notation: `lurd` for a walk, `LURD` for a push."""
    text, keeper = "", problem.level.keeper
    for (_, boxes), (box, way) in zip(result.states, result.actions, strict=False):
        text += walk(problem.beside, {WALL, *boxes}, keeper, problem.beside[box][(way + 2) % 4]) + "LURD"[way]
        keeper = box
    return text


def walk(beside, blocked, start, end):
    def steps(cell):
        return [(key, to, 1) for key, to in zip("lurd", beside[cell], strict=True) if to not in blocked]

    return "".join(bfs(Problem.of(start, steps, lambda cell: cell == end), backend="python").actions)


def read(source):
    return source.parse_each(levels.read(source), lambda lines: Sokoban(levels.parse(lines)))


PUZZLE = Puzzle(
    "sokoban",
    read,
    example="#######\n#  .  #\n# $#$ #\n#. @  #\n#######\n",
    summary="Push every box onto a target",
    engine="astar",
    answer=lambda problem, result: (result.value, keystrokes(problem, result)),
    show=keystrokes,
    draw=lambda problem, state: problem.solution(state),
)
