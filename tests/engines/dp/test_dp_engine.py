import math
import random
import threading
from fractions import Fraction

import attrs
import networkx as nx
import numpy as np
import pytest

from searchcore import InputError, Limits, NotCompilable, Problem, Status, dp
from tests.engines.dp.recurrences import (
    BoundedDag,
    Dag,
    Lattice,
    StagedBoundedDag,
    StagedDag,
    StagedLattice,
    assert_real_path,
    distances_to,
    random_dag,
)

LATTICES = pytest.mark.parametrize("lattice", [Lattice, StagedLattice])
DAGS = pytest.mark.parametrize("kind", [Dag, StagedDag])


def graph_of(*edges):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(1 + max(max(edge[:2]) for edge in edges)))
    graph.add_weighted_edges_from(edges)
    return graph


def with_bounds(problem, graph, goals, seed):
    """Admissible, but noisy enough to be inconsistent. Some dead ends are marked, and some are not."""
    rng = random.Random(seed)
    for name, sign in ("least", 1), ("most", -1):
        exact = distances_to(graph, goals, sign)
        dead = [rng.choice([0, sign * math.inf]) for _ in graph]
        bounds = [exact.get(node, dead[node]) - sign * rng.choice([0, 0, 0.5, 3, 20]) for node in graph]
        setattr(problem, name, np.array(bounds, dtype=float))
    problem.level = problem.level * rng.choice([1, 1, 5]) - 7
    return problem


@pytest.mark.parametrize("kind", [Dag, StagedDag, BoundedDag, StagedBoundedDag])
def test_best_paths_match_networkx(kind, backend):
    for seed in range(120):
        graph, starts, goals = random_dag(seed, 60)
        problem = with_bounds(kind(graph, starts, goals), graph, goals, seed)
        for objective, best, sign in ("min", min, 1), ("max", max, -1):
            exact = distances_to(graph, goals, sign)
            expected = best((exact[start] for start in starts if start in exact), default=None)
            result = dp(problem, objective, backend=backend)
            assert (result.value, result.backend) == (expected, backend)
            if expected is None:
                assert (result.status, result.states) == (Status.UNSOLVABLE, None)
            else:
                assert (result.status, result.optimal, result.bound) == (Status.SOLVED, True, expected)
                assert type(result.value) is int
                assert_real_path(problem, result)


def test_longest_path_matches_networkx(backend):
    for seed in range(20):
        graph = nx.DiGraph(random_dag(seed)[0])
        for edge in graph.edges.values():
            edge["weight"] = abs(edge["weight"])
        expected, end = nx.dag_longest_path_length(graph), len(graph)
        graph.add_weighted_edges_from((node, end, 0) for node in range(end))
        assert dp(Dag(graph, range(end), {end}), "max", backend=backend).value == expected


@DAGS
def test_counts_and_sums_match_the_listed_paths(kind, backend):
    for seed in range(60):
        graph, starts, goals = random_dag(seed, 12)
        paths = [path for start in starts for path in nx.all_simple_edge_paths(graph, start, goals)]
        products = [math.prod(graph.edges[edge]["weight"] for edge in path) for path in paths]
        for objective, expected in ("count", len(paths)), ("sum", sum(products)):
            result = dp(kind(graph, starts, goals), objective, backend=backend)
            assert (result.value, type(result.value), result.states) == (expected, int, None)
            assert result.status is (Status.SOLVED if paths else Status.UNSOLVABLE)


@LATTICES
def test_probabilities_add_up(lattice, backend):
    result = dp(lattice(40, 0.5), "sum", backend=backend)
    assert result.value == pytest.approx(math.comb(80, 40) / 2**80, rel=1e-12)


@LATTICES
def test_each_state_is_expanded_once(lattice, backend):
    assert dp(lattice(20), "count", backend=backend).stats.expanded == 21 * 21 - 1


def test_stages_keep_little(backend):
    assert dp(StagedLattice(30), "count", backend=backend).stats.stored <= 2 * 31
    assert dp(StagedLattice(30), "min", backend=backend).stats.stored <= 2 * 31


@LATTICES
def test_numbers_stay_exact_beyond_64_bits(lattice):
    assert dp(lattice(150), "count").value == math.comb(300, 150)
    assert dp(lattice(150, 3), "sum").value == math.comb(300, 150) * 3**300
    assert dp(lattice(150, 2**62 + 1), "max").value == 300 * (2**62 + 1)
    assert dp(lattice(3, 10**400), "min").value == 6 * 10**400
    assert dp(lattice(3, Fraction(1, 3)), "sum").value == Fraction(20, 3**6)


@LATTICES
@pytest.mark.parametrize("objective", ["max", "min"])
def test_native_refuses_to_wrap_a_cost(lattice, objective):
    with pytest.raises(NotCompilable, match="64"):
        dp(lattice(40, 2**62), objective, backend="native")


@DAGS
def test_a_float_bound_does_not_round_a_huge_cost(kind):
    class Huge(kind):
        def heuristic(self, state):
            return 0.0

    graph = graph_of((0, 3, 2**60), (0, 1, 2**60 - 1), (1, 2, 0), (2, 3, 0))
    for backend in "python", "native":
        assert dp(Huge(graph, [0], {3}), backend=backend).value == 2**60 - 1


@DAGS
def test_narrow_numpy_weights_do_not_wrap(kind):
    problem = kind(graph_of((0, 1, 200), (1, 2, 200)), [0], {2}, np.uint8)
    assert [dp(problem, objective).value for objective in ("min", "max", "sum")] == [400, 400, 40_000]


@DAGS
def test_infinite_and_nan_weights(kind, backend):
    def solve(weight, objective):
        graph = graph_of((0, 1, weight), (1, 2, 1.0), (0, 2, 2.5))
        return dp(kind(graph, [0], {2}, float), objective, backend=backend).value

    assert solve(math.inf, "min") == solve(-math.inf, "max") == 2.5
    with pytest.raises(InputError, match="no best path"):
        solve(math.inf, "max")
    for objective in "min", "sum":
        with pytest.raises(InputError, match="from 0 has a NaN weight"):
            solve(math.nan, objective)


@pytest.mark.parametrize("objective", ["min", "max", "count", "sum"])
def test_a_cycle_is_named(objective, backend):
    graph = graph_of((0, 1, 1), (1, 2, 1), (2, 4, 1), (2, 3, 1), (3, 1, 1))
    with pytest.raises(InputError, match=r"cycle 1 -> 2 -> 3 -> 1$"):
        dp(Dag(graph, [0], {4}), objective, backend=backend)
    with pytest.raises(InputError, match=r"cycle 0 -> 0$"):
        dp(Dag(graph_of((0, 0, 1), (0, 1, 1)), [0], {1}), objective, backend=backend)
    with pytest.raises(InputError, match=r"from 3 \(stage 3\) to 1 \(stage 1\)"):
        dp(StagedDag(graph, [0], {4}), objective, backend=backend)


def test_a_long_cycle_is_named_in_short(backend):
    ring = graph_of(*((node, (node + 1) % 1000, 1) for node in range(1000)))
    with pytest.raises(InputError, match=r"cycle 0 -> 1 .* 10 -> \(989 more\) -> 0$"):
        dp(Dag(ring, [0], set()), backend=backend)


def test_usage_errors():
    with pytest.raises(InputError, match="objective must be"):
        dp(Lattice(2), "most")
    with pytest.raises(InputError, match="no number"):
        dp(Lattice(2, "1"))

    class Unstaged(Lattice):
        def dominance(self, state):
            return 0, 0

    with pytest.raises(InputError, match="define stage"):
        dp(Unstaged(2))


@attrs.frozen
class Chain(Problem):
    length: int

    def initial(self):
        return 0

    def is_goal(self, state):
        return state == self.length

    def successors(self, state):
        yield state % 3, state + 1, 2


@attrs.frozen
class StagedChain(Chain):
    def stage(self, state):
        return state


@pytest.mark.parametrize("chain", [Chain, StagedChain])
def test_no_recursion_limit(chain, backend):
    length = 50_000 if backend == "python" else 1_000_000
    result = dp(chain(length), backend=backend)
    assert (result.value, result.states) == (2 * length, tuple(range(length + 1)))
    assert result.actions == tuple(step % 3 for step in range(length))
    assert dp(chain(length), "count", backend=backend).value == 1


@pytest.mark.parametrize("state", [None, 0, ()])
@pytest.mark.parametrize("staged", [False, True])
def test_false_states(state, staged):
    class Short(Problem):
        def initial(self):
            return "start"

        def is_goal(self, at):
            return at == "end"

        def successors(self, at):
            return [("in", state, 1)] if at == "start" else [("out", "end", 2)]

    if staged:
        Short.stage = lambda self, at: int(at != "start")
    assert dp(Short()).states == ("start", state, "end")
    assert dp(Short(), "sum").value == 2


@pytest.mark.parametrize("kind", [BoundedDag, StagedBoundedDag])
def test_a_stop_gives_a_real_path_and_a_true_bound(kind, backend):
    found = 0
    for seed in range(40):
        graph, starts, goals = random_dag(seed, 60)
        problem = with_bounds(kind(graph, starts, goals), graph, goals, seed)
        for objective, sign in ("min", 1), ("max", -1):
            whole = dp(problem, objective, backend=backend)
            for nodes in range(0, whole.stats.expanded, 3):
                result = dp(problem, objective, backend=backend, limits=Limits(nodes=nodes))
                assert (result.status, result.optimal, result.stats.expanded) == (Status.LIMIT, False, nodes)
                assert result.partial[0] in starts
                if result.bound is not None and whole.value is not None:
                    assert sign * result.bound <= sign * whole.value
                if result.value is not None:
                    found += 1
                    assert_real_path(problem, result)
    assert found > 50


def test_a_stopped_count_is_the_count_so_far(backend):
    counts = [
        dp(Lattice(9), "count", backend=backend, limits=Limits(nodes=n)).value for n in range(0, 99, 14)
    ]
    assert counts == sorted(counts) and counts[0] == 0 < counts[-1] <= math.comb(18, 9)


@LATTICES
@pytest.mark.parametrize("objective", ["min", "count"])
def test_limits_end_an_endless_search(lattice, objective, backend):
    endless, cancel = lattice(10**9), threading.Event()
    if objective == "count" and lattice is StagedLattice:
        endless, objective = lattice(10**9, 0.5), "sum"
    assert "time" in dp(endless, objective, backend=backend, limits=Limits(seconds=0.05)).reason
    assert "nodes" in dp(endless, objective, backend=backend, limits=Limits(nodes=5000)).reason
    cancel.set()
    assert dp(endless, objective, backend=backend, limits=Limits(cancel=cancel)).status is Status.CANCELLED


def test_a_memory_limit_holds(backend):
    result = dp(Lattice(10**9), backend=backend, limits=Limits(memory_mb=10, seconds=30))
    assert result.status is Status.LIMIT and "memory" in result.reason


@LATTICES
@pytest.mark.parametrize("objective", ["min", "count"])
def test_an_observer_sees_every_step(lattice, objective):
    events = []
    result = dp(lattice(3), objective, observer=events.append)
    kinds = [event.kind for event in events]
    assert (kinds.count("expand"), kinds.count("generate")) == (result.stats.expanded, result.stats.generated)
    assert "goal" in kinds and all(event.depth == sum(event.state) for event in events)
