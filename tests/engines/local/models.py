"""Small local-search problems, of each shape of state and each set of hooks."""

import math
import random
from collections import Counter, deque
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import attrs

from searchcore import LocalProblem


def points(n, seed=0):
    rng = random.Random(seed)
    return [(rng.random(), rng.random()) for _ in range(n)]


class Tour(LocalProblem):
    """A list, float costs, `propose` and `delta`."""

    def __init__(self, n=9, seed=0, scale=1.0):
        places = points(n, seed)
        self.gap = [[scale * math.dist(a, b) for b in places] for a in places]

    def initial(self, rng):
        return rng.sample(range(len(self.gap)), len(self.gap))

    def cost(self, tour):
        return sum(self.gap[tour[i - 1]][tour[i]] for i in range(len(tour)))

    def propose(self, tour, rng):
        i, j = rng.randrange(1, len(tour)), rng.randrange(1, len(tour))
        return (min(i, j), max(i, j)) if i != j else None

    def delta(self, tour, move):
        i, j = move
        a, b, c, d = tour[i - 1], tour[i], tour[j], tour[(j + 1) % len(tour)]
        return self.gap[a][c] + self.gap[b][d] - self.gap[a][b] - self.gap[c][d]

    def apply(self, tour, move):
        i, j = move
        tour[i : j + 1] = tour[i : j + 1][::-1]

    def optimum(self):
        return min(self.cost((0, *rest)) for rest in permutations(range(1, len(self.gap))))


@dataclass
class Paint:
    colours: list
    clashes: int


class Colouring(LocalProblem):
    """A record with a running total, int costs, `moves` and `delta`. The graph has a planted colouring."""

    def __init__(self, n=30, k=3, edges=65, seed=0):
        rng = random.Random(seed)
        pairs = rng.sample([(a, b) for a in range(n) for b in range(a) if (a - b) % k], edges)
        self.k = k
        self.near = [[a + b - node for a, b in pairs if node in (a, b)] for node in range(n)]

    def initial(self, rng):
        state = Paint([rng.randrange(self.k) for _ in self.near], 0)
        state.clashes = sum(self.alike(state, node, c) for node, c in enumerate(state.colours)) // 2
        return state

    def alike(self, state, node, colour):
        return sum(state.colours[other] == colour for other in self.near[node])

    def cost(self, state):
        return state.clashes

    def moves(self, state):
        for node, colour in enumerate(state.colours):
            if self.alike(state, node, colour):
                for other in range(self.k):
                    if other != colour:
                        yield node, other

    def delta(self, state, move):
        node, colour = move
        return self.alike(state, node, colour) - self.alike(state, node, state.colours[node])

    def apply(self, state, move):
        state.clashes += self.delta(state, move)
        state.colours[move[0]] = move[1]

    def solution(self, state):
        return state.colours


class Shift(NamedTuple):
    source: int
    place: int
    target: int


class Machines(LocalProblem):
    """Lists in a list that grow and shrink, a record as the move, and no `delta`."""

    def __init__(self, jobs=(7, 5, 9, 4, 6, 8, 3, 11, 2, 5), count=3):
        self.jobs, self.count = list(jobs), count

    def initial(self, rng):
        return [list(self.jobs)] + [[] for _ in range(self.count - 1)]

    def cost(self, queues):
        return sum(sum(queue) ** 2 for queue in queues)

    def propose(self, queues, rng):
        source, target = rng.sample(range(self.count), 2)
        return Shift(source, rng.randrange(len(queues[source])), target) if queues[source] else None

    def apply(self, queues, move):
        queues[move.target].append(queues[move.source].pop(move.place))


@attrs.define
class Clutter:
    queue: deque
    chosen: set
    where: dict
    counts: Counter
    name: str
    trail: tuple
    last: int | None
    pair: tuple


class Cluttered(LocalProblem):
    """Every kind of container, and much garbage. Each move gains, so the answer is the last state."""

    def initial(self, rng):
        queue, chosen, where = deque(range(12)), set(range(0, 40, 2)), {i: [i] for i in range(20)}
        return Clutter(queue, chosen, where, Counter("ab"), "start", (), None, ([0], 1))

    def cost(self, state):
        return -state.pair[0][0]

    def propose(self, state, rng):
        return [rng.randrange(40) for _ in range(rng.randint(2, 4))]

    def delta(self, state, move):
        state.queue.append(state.queue.popleft())  # this may move the items to new memory
        state.queue.appendleft(state.queue.pop())
        return -1

    def apply(self, state, move):
        state.queue.append(state.queue.popleft() + move[0])
        state.chosen ^= {move[0]}
        state.where.pop(move[0], None)
        state.where[move[1]] = move
        state.counts["abc"[move[0] % 3]] += 1
        state.name = f"n{move[0]}"
        state.trail = (*state.trail[-3:], move[1] % 3)
        state.last = move[-1]
        state.pair[0][0] += 1


class Valley(LocalProblem):
    """One float. Data chooses its mistake, so that one kernel serves every test of errors."""

    def __init__(self, start=5.0, nan_below=-math.inf, wall=math.inf, marks=1000, stuck=False):
        self.start, self.nan_below, self.wall, self.stuck = start, nan_below, wall, stuck
        self.marks = [0.0] * marks

    def initial(self, rng):
        return [self.start]

    def height(self, x):
        if x < self.nan_below:
            return math.nan
        return math.inf if x > self.wall else abs(x) + self.marks[int(abs(x - self.start))]

    def cost(self, state):
        return self.height(state[0])

    def propose(self, state, rng):
        return None if self.stuck else rng.uniform(-1, 1)

    def delta(self, state, move):
        return self.height(state[0] + move) - self.height(state[0])

    def apply(self, state, move):
        state[0] += move
