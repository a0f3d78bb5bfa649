"""Many queries on one graph, and `bidirectional_astar`, against networkx."""

import math
import pickle
import random
from fractions import Fraction
from itertools import pairwise, product

import networkx as nx
import pytest

import searchcore
from searchcore import (
    InputError,
    Limits,
    NotCompilable,
    Problem,
    Status,
    astar,
    bidirectional_astar,
    dijkstra,
)
from tests.engines.paths.graphs import Graph


def awkward(seed, weights=(0, 0, 1, 2, 3, 9)):
    """Directed, with loops, parallel edges, cycles of no weight and pairs that no path joins."""
    rng, graph = random.Random(seed), nx.MultiDiGraph()
    graph.add_nodes_from(nodes := list(product(range(3), range(4))))
    for _ in range(rng.randint(8, 40)):
        graph.add_edge(rng.choice(nodes), rng.choice(nodes), weight=rng.choice(weights))
    return graph


def inconsistent(rng, graph, end):
    """A bound on the weight to `end` that is exact at some nodes and 0 at their neighbours."""
    exact = nx.shortest_path_length(graph, target=end, weight="weight")
    bounds = {node: rng.choice([0.0, float(exact.get(node, math.inf))]) for node in graph}
    return lambda node: bounds[node]


def check(graph, source, target, result):
    least = nx.shortest_path_length(graph, source, weight="weight").get(target)
    assert (result.status, result.value) == (Status.UNSOLVABLE if least is None else Status.SOLVED, least)
    if least is not None:
        states = result.states
        assert (states[0], states[-1], result.actions, result.optimal) == (source, target, states[1:], True)
        assert len(set(states)) == len(states) and nx.path_weight(graph, states, "weight") == least


@pytest.mark.parametrize("engine", [dijkstra, bidirectional_astar])
def test_every_pair_of_a_graph(engine):
    for graph in map(awkward, range(12)):
        whole = Problem.from_graph(graph, (0, 0), (0, 0))
        for ends in product(graph, repeat=2):
            python, native = (engine(whole.between(*ends), backend=name) for name in ("python", "native"))
            check(graph, *ends, native)
            assert (python.states, python.value) == (native.states, native.value)
            assert python.stats.expanded == native.stats.expanded


@pytest.mark.parametrize(
    ("backend", "given"),
    [("python", "ahead"), ("python", "behind"), ("python", "ahead behind"), ("native", "ahead behind")],
)
def test_bounds_need_not_be_consistent(backend, given):
    rng, reopened = random.Random(0), 0
    for graph in map(awkward, range(60)):
        whole = Problem.from_graph(graph, (0, 0), (0, 0))
        for source, target in (rng.sample(list(graph), 2) for _ in range(20)):
            problem = whole.between(
                source,
                target,
                heuristic=inconsistent(rng, graph, target) if "ahead" in given else None,
                reverse_heuristic=inconsistent(rng, graph.reverse(False), source)
                if "behind" in given
                else None,
            )
            check(graph, source, target, result := bidirectional_astar(problem, backend=backend))
            reopened += result.stats.reopened
    assert reopened


def test_two_small_searches_replace_a_large_one():
    grid = Problem.from_graph(nx.grid_2d_graph(41, 41), (20, 14), (20, 26))
    assert bidirectional_astar(grid).stats.expanded < 0.6 * dijkstra(grid).stats.expanded


def test_a_bound_is_kept_only_for_its_own_end():
    roads = {"a": {"b": 1, "c": 5}, "b": {"c": 1}}
    to_b, from_a = {"a": 1, "b": 0, "c": math.inf}.get, {"a": 0, "b": 1, "c": 2}.get
    first = Problem.from_graph(roads, "a", "b", heuristic=to_b, reverse_heuristic=from_a)
    assert astar(first.between("a", "c")).value == 2
    assert first.between("a", "c").reverse_heuristic("c") == 2
    assert first.between("c", "b").heuristic("c") == math.inf
    assert not hasattr(first.between("c", "b"), "reverse_heuristic")
    assert (first.initial(), list(first.goals())) == ("a", ["b"])


@pytest.mark.parametrize("ends", [("z", "b"), ("a", "z"), ("a", ["b"])])
def test_the_ends_must_be_in_the_graph(ends):
    with pytest.raises(InputError, match="is not in the graph"):
        Problem.from_graph({"a": ["b"]}, "a", "b").between(*ends)


def test_queries_share_their_arrays_even_after_pickling():
    first = Problem.from_graph(awkward(1), (0, 0), (1, 1))
    for one, other in (pair := (first, first.between((2, 2), (0, 1)))), pickle.loads(pickle.dumps(pair)):
        assert one._numbered().network.forward is other._numbered().network.forward


def test_nodes_of_any_class_compile():
    a, b, c = object(), Fraction(1, 3), frozenset("c")
    result = dijkstra(Problem.from_graph({a: {b: 1, c: 3}, b: {c: 1}}, a, c), backend="native")
    assert result.states == (a, b, c)


def test_a_rule_that_was_replaced_is_heeded():
    problem = Problem.from_graph({0: {1: 1}, 1: {2: 1}}, 0, 2)
    problem.is_goal = lambda node: node == 1
    assert dijkstra(problem, backend="native").states == (0, 1)


def test_weights_keep_their_classes():
    whole = Problem.from_graph({0: {1: 2, 2: 0.5}}, 0, 1)
    assert [repr(dijkstra(whole.between(0, end), backend="native").value) for end in (1, 2)] == ["2", "0.5"]
    thirds = Problem.from_graph({0: {1: Fraction(1, 3)}}, 0, 1)
    assert bidirectional_astar(thirds).value == Fraction(1, 3)
    with pytest.raises(NotCompilable, match="Fraction"):
        dijkstra(thirds, backend="native")


def test_a_bad_bound_is_blamed_on_the_node_and_not_its_number(backend):
    graph = nx.MultiDiGraph([((0, 0), (0, 1)), ((0, 1), (0, 2))])
    whole, rng = Problem.from_graph(graph, (0, 0), (0, 2)), random.Random(0)
    ahead, behind = inconsistent(rng, graph, (0, 2)), inconsistent(rng, graph.reverse(), (0, 0))
    behind.__closure__[0].cell_contents[0, 2] = math.nan
    with pytest.raises(InputError, match=r"the reverse_heuristic of \(0, 2\) is NaN"):
        bidirectional_astar(
            whole.between((0, 0), (0, 2), heuristic=ahead, reverse_heuristic=behind), backend=backend
        )


def test_a_limit_after_the_meeting_gives_the_best_path_so_far(backend):
    problem = Graph([(0, 1, 9), *((a, b, 1) for a, b in pairwise([0, 2, 3, 4, 1]))])
    result = bidirectional_astar(problem, backend=backend, limits=Limits(nodes=1))
    assert (result.status, result.value, result.states, result.optimal) == (Status.LIMIT, 9, (0, 1), False)
    assert result.bound <= 4 == bidirectional_astar(problem, backend=backend).value


def test_floats_are_added_from_the_start_on():
    chain = Problem.from_graph({n: {n + 1: 0.1} for n in range(10)}, 0, 10)
    assert bidirectional_astar(chain).value == dijkstra(chain).value != 1


class Flips(Problem):
    """States long enough to live in scratch memory, which the two sides share."""

    def __init__(self, stack):
        self.stack = stack

    def initial(self):
        return self.stack

    def goals(self):
        return [tuple(sorted(self.stack))]

    def is_goal(self, stack):
        return stack == tuple(sorted(self.stack))

    def successors(self, stack):
        for count in range(2, len(stack) + 1):
            yield count, stack[:count][::-1] + stack[count:], count

    predecessors = successors


def test_long_states():
    for seed in range(4):
        problem = Flips(tuple(random.Random(seed).sample(range(7), 7)))
        python, native = (bidirectional_astar(problem, backend=name) for name in ("python", "native"))
        assert (native.value, native.actions) == (dijkstra(problem, backend="python").value, python.actions)


def test_it_needs_a_way_back():
    with pytest.raises(InputError, match="bidirectional_astar needs Functions to define goals"):
        bidirectional_astar(Problem.of(0, lambda n: (), bool))


def test_an_observer_hears_both_sides():
    problem, told = Problem.from_graph(nx.path_graph(5), 0, 4), []
    result = bidirectional_astar(problem, observer=told.append)
    expanded = [(event.state, "backward" in event.details) for event in told if event.kind == "expand"]
    assert expanded == [(0, False), (4, True), (1, False), (3, True)]
    assert (result.stats.expanded, told[-1]) == (4, ("goal", 4, 4))


def test_check_finds_a_reverse_heuristic_that_overestimates():
    def report(bound):
        return searchcore.check(
            Problem.from_graph(nx.path_graph(4), 0, 3, reverse_heuristic=bound), native=False
        )

    assert report(lambda node: node).ok
    (finding,) = report(lambda node: 2 * node).findings
    assert finding.message == "reverse_heuristic(1) is 2, but a start reaches it for 1"
