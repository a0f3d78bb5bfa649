"""Recurrences written as a user would write them, for the tests and the benchmarks."""

import math
import random

import attrs
import networkx as nx
import numpy as np

from searchcore import Problem


class Dag(Problem):
    """A networkx graph on 0..n-1 as flat arrays, so that all graphs have the same types."""

    def __init__(self, graph, starts, goals, kind=np.int64):
        edges = [edge for node in range(len(graph)) for edge in graph.out_edges(node, data="weight")]
        self.first = np.cumsum([0] + [graph.out_degree(node) for node in range(len(graph))])
        self.head = np.array([edge[1] for edge in edges], dtype=np.int64)
        self.weight = np.array([edge[2] for edge in edges], dtype=kind)
        self.ends = np.array([node in goals for node in range(len(graph))])
        self.starts = np.array(starts, dtype=np.int64)
        self.level = np.arange(len(graph))
        self.least = self.most = np.zeros(len(graph))

    def initial_states(self):
        for start in self.starts:
            yield int(start)

    def is_goal(self, state):
        return bool(self.ends[state])

    def successors(self, state):
        for edge in range(self.first[state], self.first[state + 1]):
            yield edge, int(self.head[edge]), self.weight[edge]


class Staged:
    def stage(self, state):
        return int(self.level[state])


class Bounded:
    def heuristic(self, state):
        return self.least[state]

    def upper_bound(self, state):
        return self.most[state]


class StagedDag(Staged, Dag):
    pass


class BoundedDag(Bounded, Dag):
    pass


class StagedBoundedDag(Staged, Bounded, Dag):
    pass


def random_dag(seed, most_nodes=24):
    """`(graph, starts, goals)`. Edges run upwards, some twice, and none leaves a goal."""
    rng = random.Random(seed)
    size = rng.randint(1, most_nodes)
    goals = set(rng.sample(range(size), rng.randint(0, min(size, 2)))) | ({size - 1} if seed % 7 else set())
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(size))
    for tail in set(range(size - 1)) - goals:
        for _ in range(rng.randint(0 if tail else 1, 4)):
            graph.add_edge(tail, rng.randint(tail + 1, min(size - 1, tail + 6)), weight=rng.randint(-9, 9))
    return graph, rng.sample(range(min(size, 3)), rng.randint(1, min(size, 2))), goals


def distances_to(graph, goals, sign):
    """The best weight from each node that reaches a goal, by networkx. `sign` is -1 for the heaviest."""
    back = graph.reverse()
    back.add_node("end")
    back.add_edges_from((("end", goal) for goal in goals), weight=0)
    lengths = nx.single_source_bellman_ford_path_length(
        back, "end", weight=lambda _, __, edges: min(sign * edge["weight"] for edge in edges.values())
    )
    return {node: sign * length for node, length in lengths.items()}


@attrs.frozen
class EditDistance(Problem):
    source: str
    target: str

    def initial(self):
        return (0, 0)

    def is_goal(self, state):
        return state == (len(self.source), len(self.target))

    def successors(self, state):
        i, j = state
        if i < len(self.source) and j < len(self.target):
            yield "change", (i + 1, j + 1), int(self.source[i] != self.target[j])
        if i < len(self.source):
            yield "delete", (i + 1, j), 1
        if j < len(self.target):
            yield "insert", (i, j + 1), 1


@attrs.frozen
class BandedEditDistance(EditDistance):
    def stage(self, state):
        return state[0] + state[1]

    def heuristic(self, state):
        return abs(len(self.source) - state[0] - len(self.target) + state[1])


def levenshtein(source, target):
    row = list(range(len(target) + 1))
    for i, a in enumerate(source, 1):
        above, row = row, [i]
        for j, b in enumerate(target, 1):
            row.append(min(above[j - 1] + (a != b), above[j] + 1, row[-1] + 1))
    return row[-1]


@attrs.frozen
class HeldKarp(Problem):
    """The shortest round trip. A state is the set of cities visited, and the last of them."""

    distance: list

    def initial(self):
        return (1, 0)

    def is_goal(self, state):
        return state == ((1 << len(self.distance)) - 1, 0)

    def successors(self, state):
        visited, last = state
        n = len(self.distance)
        if visited == (1 << n) - 1:
            yield 0, (visited, 0), self.distance[last][0]
        for city in range(n):
            if not visited >> city & 1:
                yield city, (visited | 1 << city, city), self.distance[last][city]


@attrs.frozen
class StagedHeldKarp(HeldKarp):
    def stage(self, state):
        return state[0].bit_count()


def cities(count, seed):
    rng = random.Random(seed)
    places = [(rng.randrange(1000), rng.randrange(1000)) for _ in range(count)]
    return [[round(math.dist(a, b)) for b in places] for a in places]


@attrs.frozen
class Lattice(Problem):
    """Paths across a square, right or down, each step of the same weight."""

    side: int
    weight: float = 1

    def initial(self):
        return (0, 0)

    def is_goal(self, state):
        return state == (self.side, self.side)

    def successors(self, state):
        x, y = state
        if x < self.side:
            yield "right", (x + 1, y), self.weight
        if y < self.side:
            yield "down", (x, y + 1), self.weight


@attrs.frozen
class StagedLattice(Lattice):
    def stage(self, state):
        return state[0] + state[1]


def assert_real_path(problem, result):
    """The result's path is made of the problem's own steps, and weighs its value."""
    assert result.states[0] in list(problem.initial_states())
    assert [problem.is_goal(state) for state in result.states] == [False] * len(result.actions) + [True]
    total = 0
    for state, action, child in zip(result.states, result.actions, result.states[1:], strict=False):
        (weight,) = {w for a, c, w in problem.successors(state) if (a, c) == (action, child)}
        total += weight
    assert total == result.value
