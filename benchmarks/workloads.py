"""A search for every engine, in words that the first release also knows.

Run as a script, it reads lines of `workload back-end`, and answers each with the result and its CPU time.
It imports nothing of the project's but `searchcore`, so the current folder decides which release it measures.
"""

import json
import random
import sys
import time
from collections import deque
from functools import cache, partial

import searchcore as sc


class Grid(sc.Problem):
    """Corner to corner, over cells that weigh from 1 to `heaviest`."""

    def __init__(self, side, heaviest=1):
        rng = random.Random(1)
        self.side, self.cells = side, bytes(rng.randint(1, heaviest) for _ in range(side * side))

    def initial(self):
        return 0

    def goals(self):
        return [self.side**2 - 1]

    def is_goal(self, cell):
        return cell == self.side * self.side - 1

    def key_range(self):
        return self.side**2

    def heuristic(self, cell):
        return 2 * self.side - 2 - cell // self.side - cell % self.side

    def successors(self, cell):
        side = self.side
        y, x = divmod(cell, side)
        for dx, dy in (1, 0), (0, 1), (-1, 0), (0, -1):
            if 0 <= x + dx < side and 0 <= y + dy < side:
                there = cell + dx + dy * side
                yield (dx, dy), there, self.cells[there]

    predecessors = successors


class Pancakes(sc.Problem):
    def __init__(self, count, seed=1):
        self.stack, self.done = tuple(random.Random(seed).sample(range(count), count)), tuple(range(count))

    def initial(self):
        return self.stack

    def goals(self):
        return [self.done]

    def is_goal(self, stack):
        return stack == self.done

    def heuristic(self, stack):
        gaps = int(stack[-1] != len(stack) - 1)
        for i in range(1, len(stack)):
            gaps += abs(stack[i] - stack[i - 1]) > 1
        return gaps

    def successors(self, stack):
        for count in range(2, len(stack) + 1):
            yield count, stack[:count][::-1] + stack[count:], 1

    predecessors = successors


class Queens(sc.Problem):
    """A queen weighs the distance of her column from her row."""

    def __init__(self, size):
        self.size = size

    def initial(self):
        return 0, 0, 0, 0

    def is_goal(self, state):
        return state[0] == self.size

    def successors(self, state):
        row, columns, left, right = state
        free = ~(columns | left | right) & (1 << self.size) - 1
        while free:
            bit = free & -free
            free ^= bit
            child = row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1
            yield bit, child, abs(bit.bit_length() - row)


class Edits(sc.Problem):
    def __init__(self, length):
        rng = random.Random(1)
        self.source, self.target = ("".join(rng.choices("acgt", k=length)) for _ in range(2))

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state == (len(self.source), len(self.target))

    def successors(self, state):
        i, j = state
        if i < len(self.source) and j < len(self.target):
            yield "match", (i + 1, j + 1), int(self.source[i] != self.target[j])
        if i < len(self.source):
            yield "delete", (i + 1, j), 1
        if j < len(self.target):
            yield "insert", (i, j + 1), 1


class BoundedEdits(Edits):
    def heuristic(self, state):
        return abs(state[0] - state[1])


class StagedEdits(Edits):
    def stage(self, state):
        return state[0] + state[1]


class Knapsack(sc.Problem):
    def __init__(self, count):
        rng = random.Random(1)
        self.weights = tuple(rng.randint(1, 300) for _ in range(count))
        self.room = sum(self.weights) // 2

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state[0] == len(self.weights)

    def stage(self, state):
        return state[0]

    def dominance(self, state):
        return 0, state[1]

    def successors(self, state):
        item, load = state
        yield False, (item + 1, load), 0
        if load + self.weights[item] <= self.room:
            yield True, (item + 1, load + self.weights[item]), self.weights[item] + 30


class Chain(sc.Problem):
    """One successor a state, and methods that do next to nothing: all the time is the engine's own."""

    def __init__(self, length):
        self.length = length

    def initial(self):
        return 0

    def is_goal(self, n):
        return n == self.length

    def successors(self, n):
        yield "on", n + 1, 1


def _table(problem, backend):
    return int(sc.PatternDatabase(problem, store=False, backend=backend).table[0])


def _solutions(problem, backend):
    return deque(enumerate(sc.iter_solutions(problem, backend=backend)), 1)[0][0]


def _tiny(problem, backend):
    return sum(sc.astar(problem, backend=backend).value for _ in range(2000))


WORKLOADS = {  # the engine, the problem, and its size in Python and natively
    "astar, dense": (sc.astar, partial(Grid, heaviest=9), 150, 900),
    "astar, hashed": (sc.astar, Pancakes, 28, 28),
    "astar, 2,000 tiny calls": (_tiny, Grid, 3, 3),
    "dijkstra": (sc.dijkstra, partial(Grid, heaviest=9), 150, 900),
    "greedy": (sc.greedy, Pancakes, 50, 80),
    "bfs, dense": (sc.bfs, Grid, 180, 1200),
    "bfs, hashed": (sc.bfs, partial(Pancakes, seed=2), 8, 9),
    "bidirectional_bfs": (sc.bidirectional_bfs, Pancakes, 10, 12),
    "beam": (partial(sc.beam, width=100), Pancakes, 18, 50),
    "ida_star": (sc.ida_star, Pancakes, 24, 28),
    "explore": (lambda p, backend: len(sc.explore(p, backend=backend)), partial(Grid, heaviest=9), 150, 900),
    "all_shortest": (sc.all_shortest, partial(Grid, heaviest=9), 130, 800),
    "backtrack": (sc.backtrack, Queens, 18, 26),
    "backtrack, max": (partial(sc.backtrack, objective="max"), Queens, 10, 13),
    "count_solutions": (sc.count_solutions, Queens, 10, 13),
    "iter_solutions": (_solutions, Queens, 10, 12),
    "dp": (sc.dp, Edits, 200, 1200),
    "dp, with a bound": (sc.dp, BoundedEdits, 130, 700),
    "dp, by stages": (sc.dp, StagedEdits, 200, 1200),
    "dp, with dominance": (partial(sc.dp, objective="max"), Knapsack, 40, 300),
    "astar, a chain": (sc.astar, Chain, 50_000, 50_000),
    "bfs, a chain": (sc.bfs, Chain, 50_000, 50_000),
    "backtrack, a chain": (sc.backtrack, Chain, 50_000, 50_000),
    "dp, a chain": (sc.dp, Chain, 50_000, 50_000),
    "PatternDatabase": (_table, Grid, 120, 1000),
}


@cache
def problem(name, backend):
    _, make, in_python, natively = WORKLOADS[name]
    return make(natively if backend == "native" else in_python)


if __name__ == "__main__":
    for line in sys.stdin:
        name, backend = line.rsplit(maxsplit=1)
        posed, started = problem(name, backend), time.process_time()
        answer = WORKLOADS[name][0](posed, backend=backend)
        print(json.dumps([getattr(answer, "value", answer), time.process_time() - started]), flush=True)
