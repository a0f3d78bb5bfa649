"""Random graphs as one problem class, and networkx's view of them."""

import math

import attrs
import networkx as nx
from hypothesis import strategies as st

from searchcore import Problem

END = -1


@attrs.frozen(eq=False)
class Network(Problem):
    """`edges` holds `(from, to, weight)`; an action is an edge's index. `ends` and `barred` are bit sets."""

    edges: tuple
    starts: tuple
    ends: int
    barred: int
    least: tuple
    most: tuple

    def initial_states(self):
        return self.starts

    def is_goal(self, node):
        return self.ends >> node & 1 == 1

    def successors(self, node):
        for index, (source, target, weight) in enumerate(self.edges):
            if source == node:
                yield index, target, weight

    def propagate(self, node):
        return None if self.barred >> node & 1 else node

    def heuristic(self, node):
        return self.least[node]

    def upper_bound(self, node):
        return self.most[node]

    def graph(self, goals_end_paths=True):
        graph = nx.MultiDiGraph()
        graph.add_nodes_from([END, *range(len(self.least))])
        for index, (source, target, weight) in enumerate(self.edges):
            if not (goals_end_paths and self.is_goal(source)) and self.propagate(target) is not None:
                graph.add_edge(source, target, key=index, weight=weight)
        if goals_end_paths:
            graph.add_edges_from(
                (node, END, END, {"weight": 0}) for node in graph if node >= 0 and self.is_goal(node)
            )
        return graph

    def simple_paths(self, starts=None):
        """`(cost, states, actions)` for every path to a goal, in the order of a depth-first search."""
        graph, found = self.graph(), []
        for start in self.starts if starts is None else starts:
            if self.propagate(start) is not None:
                paths = [path[:-1] for path in nx.all_simple_edge_paths(graph, start, END)]
                for path in sorted(paths, key=lambda path: [index for _, _, index in path]):
                    actions = tuple(index for _, _, index in path)
                    cost = sum(self.edges[index][2] for index in actions)
                    found.append((cost, (start, *(target for _, target, _ in path)), actions))
        return found


@st.composite
def networks(draw, barred=True):
    """Small graphs with loops, parallel edges and free steps, whose bounds are valid but not consistent."""
    rng, size = draw(st.randoms(use_true_random=False)), draw(st.integers(2, 8))
    nodes = range(size)
    weights = rng.choice([(1,), (0, 1), (0, 0, 1, 2), (1, 2, 3, 7)])
    edges = tuple((rng.choice(nodes), rng.choice(nodes), rng.choice(weights)) for _ in range(3 * size))
    starts = tuple(rng.sample(nodes, rng.choice([1, 1, 2])))
    ends = 1 << rng.choice(nodes) | (rng.random() < 0.3) << rng.choice(nodes)
    closed = (barred and rng.random() < 0.3) << rng.choice(nodes)
    plain = Network(edges, starts, ends, closed, (0.0,) * size, (0.0,) * size)
    costs = [[cost for cost, _, _ in plain.simple_paths([node])] for node in nodes]
    least = tuple(float(rng.randint(0, min(c))) if c else rng.choice([0.0, math.inf]) for c in costs)
    most = tuple(max(c, default=0) + rng.choice([0.0, 2.0, math.inf]) for c in costs)
    return attrs.evolve(plain, least=least, most=most)


@attrs.frozen
class Grid(Problem):
    """An open square, crossed from corner to corner."""

    size: int

    def initial(self):
        return 0, 0

    def is_goal(self, cell):
        return cell == (self.size - 1, self.size - 1)

    def successors(self, cell):
        r, c = cell
        for way, (y, x) in enumerate(((r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1))):
            if 0 <= y < self.size and 0 <= x < self.size:
                yield way, (y, x), 1


@attrs.frozen
class Line(Problem):
    """The numbers in order; endless if `end` is negative."""

    end: int
    weight: float = 1

    def initial(self):
        return 0

    def is_goal(self, number):
        return number == self.end

    def successors(self, number):
        yield "on", number + 1, self.weight


@attrs.frozen
class Necklace(Problem):
    """Beads turned on one at a time, where only the number that are on matters."""

    beads: int

    def initial(self):
        return 0

    def is_goal(self, on):
        return on.bit_count() == self.beads

    def successors(self, on):
        for bead in range(self.beads):
            yield bead, on ^ 1 << bead, 1

    def key(self, on):
        return on.bit_count()
