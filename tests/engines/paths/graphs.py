"""An explicit graph as a problem, with the same types for every graph, so that one compile serves."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

import searchcore
from searchcore import Problem

ENGINES = [
    searchcore.bfs,
    searchcore.bidirectional_bfs,
    searchcore.bidirectional_astar,
    searchcore.astar,
    searchcore.dijkstra,
    searchcore.ida_star,
    searchcore.greedy,
    searchcore.beam,
    searchcore.dfs,
    searchcore.iterative_deepening,
]
OPTIMAL = [searchcore.astar, searchcore.dijkstra, searchcore.ida_star]


class Graph(Problem):
    """`edges` are `(tail, head, weight)`; an action is an edge's position."""

    def __init__(self, edges, starts=(0,), targets=(1,), estimates=None, dtype=np.int64):
        self.edges, self.starts, self.targets = list(edges), list(starts), list(targets)
        self.ends = np.array([edge[:2] for edge in edges], np.int64).reshape(-1, 2)
        self.weights = np.array([edge[2] for edge in edges], dtype)
        self.wanted = np.array(targets, np.int64)
        self.estimates = np.zeros(16, dtype)
        for node, estimate in (estimates or {}).items():
            self.estimates[node] = estimate

    def initial_states(self):
        return self.starts

    def goals(self):
        return self.targets

    def is_goal(self, node):
        return node in self.wanted

    def heuristic(self, node):
        return self.estimates[node]

    def successors(self, node):
        for i in range(len(self.weights)):
            if self.ends[i, 0] == node:
                yield i, self.ends.item(i, 1), self.weights[i]

    def predecessors(self, node):
        for i in range(len(self.weights)):
            if self.ends[i, 1] == node:
                yield i, self.ends.item(i, 0), self.weights[i]


def distances_to_goal(edges, targets, weight="weight"):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(targets)
    graph.add_weighted_edges_from((head, tail, cost) for tail, head, cost in edges)
    return nx.multi_source_dijkstra_path_length(graph, set(targets), weight=weight or (lambda *_: 1))


def distance(problem, weight="weight"):
    """The oracle: the least weight (or steps) from a start to a goal, or None."""
    found = distances_to_goal(problem.edges, problem.targets, weight)
    return min((found[start] for start in problem.starts if start in found), default=None)


@st.composite
def graphs(draw, floats=False):
    """Directed, with loops, parallel edges, zero weights and a heuristic that is only admissible."""
    nodes = st.integers(0, 7)
    weights = st.sampled_from(draw(st.sampled_from([[1], [0, 1, 2, 3, 9], [2, 3, 2**20]])))
    scale = 0.25 if floats else 1
    edges = draw(st.lists(st.tuples(nodes, nodes, weights.map(lambda w: w * scale)), min_size=6, max_size=18))
    starts, targets = (draw(st.lists(nodes, min_size=1, max_size=2)) for _ in range(2))
    exact = distances_to_goal(edges, targets)
    estimates = {node: draw(st.sampled_from([0, left // 2, left])) for node, left in exact.items()}
    if floats:
        estimates |= {node: np.inf for node in range(8) if node not in exact and draw(st.booleans())}
    return Graph(edges, starts, targets, estimates, np.float64 if floats else np.int64)


def check_path(problem, result):
    """The path is made of real edges, from a start to its first goal, and weighs `value`."""
    taken = [problem.edges[action] for action in result.actions]
    assert result.states[0] in problem.starts
    assert [state in problem.targets for state in result.states] == [False] * len(taken) + [True]
    assert [edge[:2] for edge in taken] == list(zip(result.states, result.states[1:], strict=False))
    assert result.value == sum(edge[2] for edge in taken)
    assert type(result.value) in (int, float)
