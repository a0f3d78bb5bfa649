"""A user's pattern databases. The recorded tables are named after this code, so it must not be edited."""

import dataclasses

import attrs

import searchcore
from problems import sliding
from searchcore import InputError, Limits, PatternDatabase, Problem, Status, bfs


@attrs.frozen
class Ring(Problem[int, str]):
    size: int

    def initial(self):
        return 1

    def is_goal(self, state):
        return state == 0

    def goals(self):
        yield 0

    def successors(self, state):
        yield "on", (state + 1) % self.size, 1

    def predecessors(self, state):
        yield "on", (state - 1) % self.size, 1

    def key_range(self):
        return self.size


@dataclasses.dataclass
class Entangled(Problem):
    """It names searchcore's classes and functions, and holds instances of them."""

    ring: Ring
    inner: PatternDatabase
    plain: Problem
    limits: Limits
    wanted: Status = Status.SOLVED

    def initial_states(self):
        return [1, 2]

    def is_goal(self, state):
        return bfs(self.plain, limits=self.limits).status is self.wanted and searchcore.astar(self.ring).value

    def goals(self):
        return [0]

    def successors(self, state):
        raise InputError("only the way back is known")

    def predecessors(self, state):
        return [(action, to, 1 + self.inner.distance(to)) for action, to, _ in self.ring.predecessors(state)]

    def key_range(self):
        return self.ring.size


def tables():
    """Each table's entries, and the estimates that the built-in sliding tables give."""
    ring = PatternDatabase(Ring(5), backend="python")
    plain = Problem.of(0, lambda state: [], bool)
    entangled = PatternDatabase(Entangled(Ring(5), ring, plain, Limits(nodes=9)), backend="python")
    halved = PatternDatabase(Ring(8), drop_bits=1, backend="python")
    board = sliding.problem((0, 3, 2, 1), patterns=True)
    return [*(each.table.tolist() for each in (ring, entangled, halved)), board.heuristic(board.initial())]
