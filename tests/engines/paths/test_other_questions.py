import itertools
import math
from collections.abc import Mapping

import attrs
import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchcore import (
    InputError,
    Limits,
    Problem,
    SearchStopped,
    Status,
    all_shortest,
    astar,
    backtrack,
    bfs,
    bidirectional_bfs,
    dijkstra,
    explore,
)
from tests.corpus import CORPUS
from tests.engines.trees.graphs import Grid, Line, Necklace, networks


class EightPuzzle(Problem):
    def initial(self):
        return (1, 2, 3, 4, 5, 6, 7, 8, 0)

    def is_goal(self, board):
        return True

    def successors(self, board):
        blank = board.index(0)
        for step in (-3, 3, -1, 1):
            tile = blank + step
            if 0 <= tile < 9 and (abs(step) == 3 or tile // 3 == blank // 3):
                after = list(board)
                after[blank], after[tile] = after[tile], 0
                yield step, tuple(after), 1


@attrs.frozen
class Diagonals(Problem):
    """Steps across and aslant, whose float sums depend on their order."""

    width: int
    height: int

    def initial(self):
        return 0, 0

    def is_goal(self, cell):
        return cell == (self.width, self.height)

    def successors(self, cell):
        yield "across", (cell[0] + 1, cell[1]), 0.1
        yield "aslant", (cell[0] + 1, cell[1] + 1), math.sqrt(2)


caps = st.none() | st.integers(0, 6)


@settings(max_examples=150)
@given(network=networks(barred=False), cap=caps)
def test_explore_agrees_with_networkx(backend, network, cap):
    graph = network.graph(goals_end_paths=False)
    expected = nx.multi_source_dijkstra_path_length(graph, set(network.starts), cutoff=cap)
    distances = explore(network, cap, backend=backend)
    assert (dict(distances), dict(distances.items()), distances.backend) == (expected, expected, backend)
    assert list(distances.values()) == sorted(expected.values())
    assert distances.farthest()[1] == max(expected.values())
    assert [node for node in graph if node in distances] == [node for node in graph if node in expected]
    for node, cost in expected.items():
        path = distances.path_to(node)
        edges = [network.edges[index] for index in path.actions]
        assert [edge[:2] for edge in edges] == list(itertools.pairwise(path.states))
        assert path.states[0] in network.starts
        assert (path.states[-1], path.value, sum(edge[2] for edge in edges)) == (node, cost, cost)


@given(network=networks(barred=False))
def test_the_back_ends_explore_in_the_same_order(network):
    python, native = (explore(network, backend=name) for name in ("python", "native"))
    assert list(python) == list(native)
    assert [python.path_to(node).actions for node in python] == [
        native.path_to(node).actions for node in native
    ]


@pytest.mark.parametrize("name", ["frogs", "taxi", "vault"])
def test_strings_records_and_sets_are_found_again_when_packed(name):
    problem = next(entry for entry in CORPUS if entry.name == name).problem()
    python, native = (explore(problem, 9, backend=backend) for backend in ("python", "native"))
    assert list(native.items()) == list(python.items())
    assert [native.get(state) for state in explore(problem, 10, backend="python")] == [
        python.get(state) for state in explore(problem, 10, backend="python")
    ]


def test_the_whole_eight_puzzle(backend):
    distances = explore(EightPuzzle(), backend=backend)
    board, moves = distances.farthest()
    assert (len(distances), moves, len(distances.path_to(board).actions)) == (181_440, 31, 31)
    assert distances[8, 6, 7, 2, 5, 4, 3, 0, 1] == 31


@pytest.mark.parametrize(
    "stranger", [(9, 9), (0, -1), (2**40, 0), (2**70, 0), (0,), (0, 0, 0), "ab", None, 3]
)
def test_a_state_that_was_not_reached_is_missing(backend, stranger):
    distances = explore(Grid(3), backend=backend)
    assert stranger not in distances
    with pytest.raises(KeyError):
        distances.path_to(stranger)


def test_the_mapping_is_read_only_and_outlives_later_searches(backend):
    distances = explore(Grid(4), backend=backend)
    explore(Grid(30), backend=backend)
    assert isinstance(distances, Mapping)
    assert distances == {(r, c): r + c for r in range(4) for c in range(4)}
    assert type(distances[3, 3]) is int
    with pytest.raises(TypeError):
        distances[0, 0] = 1


def test_states_with_equal_keys_share_an_entry(backend):
    distances = explore(Necklace(5), backend=backend)
    assert (len(distances), distances[0b10101]) == (6, 3)


def test_a_stopped_exploration_keeps_what_it_settled(backend):
    assert len(explore(Line(-1), 20, backend=backend)) == 21
    with pytest.raises(SearchStopped) as stop:
        explore(Line(-1), backend=backend, limits=Limits(nodes=10))
    assert stop.value.result.status is Status.LIMIT
    assert stop.value.result.solution == {n: n for n in range(10)}


@settings(max_examples=300)
@given(network=networks(barred=False), cap=caps)
def test_all_shortest_agrees_with_networkx(backend, network, cap):
    paths = [path for path in network.simple_paths() if cap is None or path[0] <= cap]
    least = min((cost for cost, _, _ in paths), default=None)
    expected = [path for path in paths if path[0] == least]
    found = all_shortest(network, max_cost=cap, backend=backend)
    assert (found.value, found.count, bool(found)) == (least, len(expected), bool(expected))
    assert found.status is (Status.SOLVED if expected else Status.UNSOLVABLE)
    assert found.states == {state for _, states, _ in expected for state in states}
    assert [(path.value, path.states, path.actions) for path in found] == expected


def test_a_huge_count_is_exact_and_its_paths_are_lazy(backend):
    found = all_shortest(Grid(60), backend=backend)
    assert (found.count, len(found.states), found.backend) == (math.comb(118, 59), 3_600, backend)
    assert len(next(iter(found)).actions) == 118


def test_rounding_does_not_break_ties(backend):
    found = all_shortest(Diagonals(12, 5), backend=backend)
    assert found.count == sum(1 for _ in found) == math.comb(12, 5)


def test_all_shortest_counts_symmetric_paths_apart(backend):
    found = all_shortest(Necklace(4), backend=backend)
    assert (found.count, len(found.states)) == (24, 16)


@pytest.mark.parametrize("engine", [explore, all_shortest])
def test_limits_and_bad_weights(backend, engine):
    for limits in Limits(seconds=0.02), Limits(nodes=0), Limits(memory_mb=20):
        with pytest.raises(SearchStopped):
            engine(Line(-1), backend=backend, limits=limits)
    with pytest.raises(InputError, match="negative"):
        engine(Line(3, -1), backend=backend)


def test_a_limit_holds_inside_a_tangle_of_free_steps():
    graph = nx.complete_graph(30)
    nx.set_edge_attributes(graph, 0, "weight")
    with pytest.raises(SearchStopped):
        all_shortest(Problem.from_graph(graph, 0, 29), backend="python", limits=Limits(seconds=0.05))


def doubling(target):
    def steps(n):
        yield "+1", n + 1, 1
        yield "x2", n * 2, 1

    return Problem.of(1, steps, lambda n: n == target, heuristic=lambda n: 0 if n <= target else math.inf)


@pytest.mark.parametrize("target", [1, 37, 1000])
def test_functions_lambdas_and_closures(backend, target):
    result = astar(doubling(target), backend=backend)
    assert (result.value, result.backend) == (target.bit_length() + target.bit_count() - 2, backend)


def test_lambdas_on_one_line_are_told_apart(backend):
    problem = Problem.of(0, lambda n: [(d, n + d, 1) for d in (3, 5)], lambda n: n == 19)
    assert bfs(problem, backend=backend).actions == (3, 3, 3, 5, 5)


@given(seed=st.integers(0, 999), kind=st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]))
def test_from_graph_agrees_with_networkx(backend, seed, kind):
    rng, graph = nx.utils.create_py_random_state(seed), kind()
    graph.add_nodes_from("abcdefgh")
    graph.add_edges_from((*rng.sample("abcdefgh", 2), {"km": rng.randint(0, 9)}) for _ in range(12))
    by_km, by_steps = Problem.from_graph(graph, "a", "h", weight="km"), Problem.from_graph(graph, "a", "h")
    for engine, problem, weight in (dijkstra, by_km, "km"), (bidirectional_bfs, by_steps, None):
        result = engine(problem, backend=backend)
        assert result.value == nx.shortest_path_length(graph, "a", weight=weight).get("h")
        assert result.states is None or (
            nx.is_path(graph, result.states) and result.actions == result.states[1:]
        )


def test_the_longest_simple_path_of_a_networkx_graph(backend):
    graph = nx.grid_2d_graph(3, 4)
    longest = max(map(len, nx.all_simple_paths(graph, (0, 0), (1, 1)))) - 1
    assert (
        backtrack(Problem.from_graph(graph, (0, 0), (1, 1)), objective="max", backend=backend).value
        == longest
    )


@pytest.mark.parametrize(
    ("graph", "cost"),
    [
        ({"a": ["b"], "b": ["c"]}, 2),
        ({"a": {"b": 2, "c": 9}, "b": {"c": 3}}, 5),
        ({"a": {"b": {"weight": 2.5}}, "b": {"c": {}}}, 3.5),
    ],
)
def test_plain_mappings_are_graphs(backend, graph, cost):
    assert dijkstra(Problem.from_graph(graph, "a", "c"), backend=backend).value == cost


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: Problem.from_graph({"a": []}, "a", "z"), "target 'z'"),
        (lambda: Problem.from_graph([("a", "b")], "a", "b"), "expected a networkx graph"),
        (lambda: Problem.of(0, lambda n: [], 5), "is_goal must be a function"),
    ],
)
def test_bad_arguments_are_named(call, complaint):
    with pytest.raises(InputError, match=complaint):
        call()
