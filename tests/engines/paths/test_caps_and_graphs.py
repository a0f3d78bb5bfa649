"""Float caps, graphs with unusual weights, lopsided spaces and unhashable states."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction

import attrs
import networkx as nx
import numpy as np
import pytest

import searchcore
from searchcore import InputError, Limits, Problem, Status, astar, bidirectional_bfs, dijkstra, dp
from searchcore.core.costs import exceeds
from tests.engines.paths.graphs import ENGINES, Graph

SEARCHES = [*ENGINES, searchcore.explore, searchcore.all_shortest, searchcore.backtrack]


def chain(*weights):
    edges = [(node, node + 1, weight) for node, weight in enumerate(weights)]
    return Graph(edges, targets=[len(weights)], dtype=np.float64)


TIED = [
    ((0.1, 0.2), 0.3),
    ((0.1, 0.1, 0.1), 0.3),
    ((0.2, 0.4, 0.3, 0.1), 1.0),
    ((1e20 / 3,) * 7, 7e20 / 3 - 1e5),
]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_cap_allows_for_rounding_and_no_more(engine, backend):
    for weights, cap in TIED:
        assert engine(chain(*weights), max_cost=cap, backend=backend).value > cap
        short = cap * (1 - 1e-11)
        result = engine(chain(*weights), max_cost=short, backend=backend)
        assert (result.status, result.bound) == (Status.UNSOLVABLE, short)


def test_surveys_have_the_same_tolerance(backend):
    for weights, cap in TIED:
        for share, reached in (1, 1), (1 - 1e-11, 0):
            options = {"max_cost": cap * share, "backend": backend}
            assert len(searchcore.explore(chain(*weights), **options)) == len(weights) + reached
            assert searchcore.all_shortest(chain(*weights), **options).count == reached


def test_exact_costs_get_no_tolerance(backend):
    for cap in 10**13, 1e13:
        result = dijkstra(Graph([(0, 1, 10**13 + 1)]), max_cost=cap, backend=backend)
        assert result.status is Status.UNSOLVABLE
    assert exceeds(1 + Fraction(1, 10**15), 1) and not exceeds(1 + 1e-15, 1) and exceeds(math.inf, 1e308)


@attrs.frozen
class Octile(Problem):
    x: int
    y: int

    def initial(self):
        return 0, 0

    def is_goal(self, cell):
        return cell == (self.x, self.y)

    def successors(self, cell):
        for dx, dy in (0, 1), (1, 0), (1, 1):
            yield (dx, dy), (cell[0] + dx, cell[1] + dy), math.hypot(dx, dy)

    def heuristic(self, cell):
        a, b = abs(self.x - cell[0]), abs(self.y - cell[1])
        return max(a, b) + (math.sqrt(2) - 1) * min(a, b)


@pytest.mark.parametrize("engine", [astar, searchcore.ida_star])
def test_every_target_is_within_its_own_cost(engine, backend):
    for problem in (Octile(x, y) for x in range(1, 21) for y in range(1, 21)):
        best = astar(problem, backend="python").value
        result = engine(problem, max_cost=best, backend=backend)
        assert result.value == pytest.approx(best, rel=1e-12)
        assert result.stats.iterations <= 2  # rounding alone starts no new pass


def test_a_weight_function_is_taken_as_in_networkx(backend):
    def length(tail, head, data):
        return None if data["length"] == 3 else data["length"] + (tail < head)

    for seed in range(10):
        graph = nx.gnm_random_graph(12, 40, seed, directed=True)
        nx.set_edge_attributes(graph, {edge: sum(edge) % 7 for edge in graph.edges}, "length")
        expected = nx.single_source_dijkstra_path_length(graph, 0, weight=length)
        assert dijkstra(
            Problem.from_graph(graph, 0, 11, weight=length), backend=backend
        ).value == expected.get(11)


def test_a_weight_function_sees_all_of_a_multigraph_s_parallel_edges():
    graph = nx.MultiGraph([(0, 1, {"km": 5}), (0, 1, {"km": 2})])
    problem = Problem.from_graph(graph, 0, 1, weight=lambda u, v, edges: min(e["km"] for e in edges.values()))
    assert dijkstra(problem).value == 2


def test_a_weight_name_that_no_edge_has_is_warned_of(recwarn):
    graph = nx.Graph([(0, 1, {"length": 5}), (1, 2, {})])
    for name in "length", "weight", None:
        Problem.from_graph(graph, 0, 2, weight=name)
    assert not recwarn
    with pytest.warns(UserWarning, match="no edge has the attribute 'lenght'") as caught:
        Problem.from_graph(graph, 0, 2, weight="lenght")
    assert caught[0].filename == __file__


NEGATIVE = {"s": {"t": 2, "a": 3}, "a": {"t": -5}}


@pytest.mark.parametrize("engine", [*SEARCHES, searchcore.count_solutions])
def test_a_negative_edge_is_refused_before_the_search(engine, backend):
    with pytest.raises(InputError, match="from 'a' has the negative weight -5"):
        engine(Problem.from_graph(NEGATIVE, "s", "t"), backend=backend, limits=Limits(nodes=0))


def test_a_negative_edge_is_refused_before_a_count_is_split():
    problem = Problem.from_graph({"s": {"t": 2}, "a": {"t": -5}}, "s", "t")
    with ThreadPoolExecutor(1) as pool, pytest.raises(InputError, match="negative weight -5"):
        searchcore.count_solutions(problem, executor=pool)


def test_a_cap_may_be_too_large_for_a_float(backend):
    assert dijkstra(chain(1.0, 2.0), max_cost=10**400, backend=backend).value == 3


def test_dp_takes_a_negative_edge(backend):
    assert dp(Problem.from_graph(NEGATIVE, "s", "t"), backend=backend).value == -2


@attrs.frozen
class Lopsided(Problem):
    """One end has an endless chain. The other has three layers of `width` states, and no more."""

    width: int
    endless_start: bool

    def initial(self):
        return 0 if self.endless_start else -1

    def goals(self):
        return [-1 if self.endless_start else 0]

    def is_goal(self, n):
        return n == (-1 if self.endless_start else 0)

    def successors(self, n):
        if n >= 0:
            yield "on", n + 1, 1
        elif n > -300:
            for k in range(self.width):
                yield "on", -100 * (-n // 100 + 1) - k, 1

    predecessors = successors


@pytest.mark.parametrize("endless_start", [True, False])
def test_an_endless_side_does_not_hide_a_finite_one(endless_start, backend):
    for width in 1, 2, 50:
        result = bidirectional_bfs(Lopsided(width, endless_start), backend=backend, limits=Limits(nodes=5000))
        assert result.status is Status.UNSOLVABLE


@dataclass(frozen=True)
class Holder:
    cells: list


def listed(problem, backend):
    return list(searchcore.iter_solutions(problem, backend=backend))


@pytest.mark.parametrize("state", [[0], (0, {1}), Holder([0])])
@pytest.mark.parametrize("engine", [*SEARCHES, searchcore.count_solutions, dp, listed])
def test_an_unhashable_state_is_told_to_be_a_tuple(engine, state):
    problem = Problem.of(state, lambda _: (), lambda _: False)
    problem.goals = problem.predecessors = lambda *_: ()
    with pytest.raises(InputError, match="use a tuple") as caught:
        engine(problem, backend="auto")
    assert isinstance(caught.value, TypeError)


def test_a_type_error_in_the_user_s_own_method_stays_as_it_is():
    with pytest.raises(TypeError, match="unhashable") as caught:
        astar(Problem.of(0, lambda state: {[state]}, bool))
    assert type(caught.value) is TypeError
