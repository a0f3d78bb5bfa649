"""Engines that improve their answer: right at the end, and honest at every stop."""

import itertools
import random
import threading
from fractions import Fraction

import attrs
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchcore import (
    InputError,
    Limits,
    Problem,
    Status,
    anytime_astar,
    anytime_beam,
    backtrack,
    dijkstra,
    dp,
)
from searchcore.runtime import race
from tests.engines.dp.recurrences import (
    BoundedDag,
    Dag,
    StagedBoundedDag,
    StagedDag,
    assert_real_path,
    cities,
    distances_to,
    random_dag,
)
from tests.engines.dp.test_dp_engine import graph_of, with_bounds
from tests.engines.dp.test_dp_hooks import Deliveries, EarlyDeliveries, SetDeliveries
from tests.engines.paths.graphs import Graph, check_path, distance, graphs
from tests.engines.trees.graphs import networks


def watched(engine, problem, sign=1, **options):
    """The result, after checking that `on_improve` and `history` tell one story that ends on it."""
    seen = []
    result = engine(problem, on_improve=seen.append, **options)
    values = [each.value for each in seen]
    assert [(value, bound) for _, value, bound in result.history] == [
        (each.value, each.bound) for each in seen
    ]
    assert all(sign * earlier > sign * later for earlier, later in itertools.pairwise(values))
    assert values[-1:] == [result.value] * (result.value is not None)
    times = [0, *(seconds for seconds, _, _ in result.history), result.stats.seconds]
    assert times == sorted(times)
    return result, seen


def check_stops(engine, problem, optimum, is_real, sign=1, **options):
    """Run it to the end, and to a few limits on the way. Gives the number of improvements."""
    whole, seen = watched(engine, problem, sign, **options)
    assert (whole.value, whole.optimal) == (optimum, optimum is not None)
    assert whole.status is (Status.UNSOLVABLE if optimum is None else Status.SOLVED)
    assert [entry[1] for entry in engine(problem, **options).history[-1:]] == [optimum] * bool(seen)
    nodes = range(0, whole.stats.expanded, 1 + whole.stats.expanded // 6)
    stops = [watched(engine, problem, sign, limits=Limits(nodes=count), **options)[0] for count in nodes]
    assert all(stop.status is Status.LIMIT and not stop.optimal for stop in stops)
    for result in (whole, *seen, *stops):
        if result.value is not None:
            is_real(problem, result)
            assert sign * optimum <= sign * result.value
        if result.bound is not None and optimum is not None:
            assert sign * result.bound <= sign * optimum
    return len(seen)


@pytest.mark.parametrize(
    ("engine", "kind"),
    [
        *((anytime_beam, kind) for kind in (Dag, BoundedDag, StagedBoundedDag)),
        (dp, BoundedDag),
        (dp, StagedDag),
    ],
)
def test_acyclic_graphs_match_networkx(engine, kind, backend):
    improvements = []
    objectives = [("min", 1), ("max", -1)][: 1 + (backend == "python" or kind is BoundedDag)]
    for seed, (objective, sign) in itertools.product(range(20), objectives):
        graph, starts, goals = random_dag(seed, 60)
        problem, exact = (
            with_bounds(kind(graph, starts, goals), graph, goals, seed),
            distances_to(graph, goals, sign),
        )
        optimum = min(
            (exact[start] for start in starts if start in exact), key=lambda x: sign * x, default=None
        )
        options = {"objective": objective, "backend": backend}
        improvements.append(check_stops(engine, problem, optimum, assert_real_path, sign, **options))
    assert max(improvements) > 1


@pytest.mark.parametrize("engine", [anytime_beam, anytime_astar])
@given(problem=graphs())
def test_graphs_with_cycles_match_networkx(engine, backend, problem):
    check_stops(engine, problem, distance(problem), check_path, backend=backend)


@given(problem=graphs(floats=True), weight=st.sampled_from([1, 1.3, 3, 1e9]))
def test_the_first_path_is_within_the_weight(problem, weight):
    result, seen = watched(anytime_astar, problem, weight=weight, backend="python")
    assert result.value == distance(problem)
    assert not seen or seen[0].value <= weight * result.value


@given(network=networks(), objective=st.sampled_from(["min", "max"]))
def test_branch_and_bound_tells_of_each_better_path(backend, network, objective):
    sign, costs = 1 if objective == "min" else -1, [cost for cost, _, _ in network.simple_paths()]
    records = [cost for i, cost in enumerate(costs) if all(sign * cost < sign * old for old in costs[:i])]
    result, seen = watched(backtrack, network, sign, objective=objective, backend=backend)
    assert [each.value for each in seen] == records
    assert all(
        (each.value, each.states, each.actions) in network.simple_paths()
        for each in (*seen, result)[: len(seen)]
    )


@pytest.mark.parametrize(
    ("backend", "objective", "memo"),
    [("python", None, True), ("python", "min", False), ("python", "max", True), ("native", "min", True)],
)
@given(network=networks(), cap=st.integers(0, 9))
def test_backtracking_under_a_cap(backend, objective, memo, network, cap):
    within = [path for path in network.simple_paths() if path[0] <= cap]
    sign = {None: 0, "min": 1, "max": -1}[objective]
    result = backtrack(network, objective=objective, memo=memo, max_cost=cap, backend=backend)
    expected = min(within, key=lambda path: sign * path[0], default=(None, None, None))
    assert (result.value, result.states, result.actions) == expected
    assert result.status is (Status.SOLVED if within else Status.UNSOLVABLE)


def test_a_dead_end_under_a_cap_may_lead_on_by_a_cheaper_way():
    roads = Problem.from_graph({0: {1: 5, 2: 1}, 1: {2: 0, 3: 2}, 2: {1: 0}}, 0, 3)
    assert backtrack(roads, max_cost=3, memo=True).states == (0, 2, 1, 3)


def test_dominance_keeps_the_optimum(backend):
    for seed in range(8):
        rng = random.Random(seed)
        tables = cities(8, seed), cities(8, seed + 100), [rng.randint(1500, 4500) for _ in range(8)]
        optimum = dp(Deliveries(*tables), backend="python").value
        check_stops(anytime_beam, SetDeliveries(*tables), optimum, assert_real_path, backend=backend)


def test_staged_dp_has_an_answer_long_before_its_proof(backend):
    problem = EarlyDeliveries(cities(30, 0), cities(30, 1), [10**6] * 30)
    result = dp(problem, backend=backend, limits=Limits(nodes=500))
    assert result.status is Status.LIMIT
    assert_real_path(problem, result)


def test_a_cycle_that_gains_is_an_error(backend):
    with pytest.raises(InputError, match="ever lighter"):
        anytime_beam(Dag(graph_of((0, 1, 1), (1, 0, -2), (1, 2, 1)), [0], {2}), backend=backend)
    assert anytime_beam(Dag(graph_of((0, 1, 2), (1, 0, -2), (1, 2, 1)), [0], {2}), backend=backend).value == 3


@attrs.frozen
class Lure(Problem):
    """The cheap step leads away for ever."""

    def initial(self):
        return 0

    def is_goal(self, number):
        return number == -2

    def successors(self, number):
        yield "away", number + 1, 1
        if number <= 0:
            yield "home", number - 1, 50

    def heuristic(self, number):
        return 0


def test_a_narrow_beam_does_not_wander_for_ever(backend):
    assert anytime_beam(Lure(), backend=backend).value == 100


@attrs.frozen
class Swamp(Problem):
    """A grid of uneven cost. Its numbers grow fast, so that a kernel outgrows its packing again and again."""

    side: int

    def initial(self):
        return 0, 0

    def is_goal(self, cell):
        return cell[0] == cell[1] == self.side**4

    def successors(self, cell):
        x, y = round(cell[0] ** 0.25), round(cell[1] ** 0.25)
        for i, j in (x + 1, y), (x, y + 1):
            if max(i, j) <= self.side:
                yield (i, j), (i**4, j**4), 3 + (i * 7919 + j * j * 104_729) % 23

    def heuristic(self, cell):
        return 6 * (2 * self.side - round(cell[0] ** 0.25) - round(cell[1] ** 0.25)) // 2


@pytest.mark.parametrize("engine", [anytime_astar, anytime_beam])
def test_nothing_is_lost_or_repeated_when_the_back_end_changes(engine, patient, monkeypatch):
    monkeypatch.setattr(race, "SWITCH_SECONDS", 1e-9)
    monkeypatch.setattr("searchcore.runtime.dispatch.has_time_to_switch", lambda run: bool(run.best.history))
    result, seen = watched(engine, Swamp(170), **({"weight": 9} if engine is anytime_astar else {}))
    assert (result.value, result.backend) == (dijkstra(Swamp(170), backend="python").value, "native")
    assert {each.backend for each in seen} == {"python", "native"}
    for each in seen:
        assert_real_path(Swamp(170), each)


@pytest.mark.parametrize("engine", [anytime_astar, anytime_beam])
def test_on_improve_may_cancel_or_raise(engine, backend):
    cancel = threading.Event()
    result = engine(
        Swamp(170), on_improve=lambda _: cancel.set(), limits=Limits(cancel=cancel), backend=backend
    )
    assert result.status is Status.CANCELLED or backend == "native"
    assert result.bound <= result.value == result.history[-1][1]
    with pytest.raises(ZeroDivisionError):
        engine(Swamp(170), on_improve=lambda _: 1 // 0, backend=backend)


@pytest.mark.parametrize("engine", [anytime_astar, anytime_beam])
def test_exact_numbers_and_observers(engine):
    grid = nx.grid_2d_graph(4, 4)
    for number, edge in enumerate(grid.edges.values()):
        edge["weight"] = Fraction(1 + number * 7 % 5, 3)
    events = []
    result = engine(Problem.from_graph(grid, (0, 0), (3, 3), heuristic=lambda *_: 0), observer=events.append)
    assert result.value == nx.dijkstra_path_length(grid, (0, 0), (3, 3))
    assert [event.kind for event in events].count("expand") == result.stats.expanded
    assert min(event.details["g"] for event in events if event.kind == "goal") == result.value


def test_bad_arguments():
    problem = Graph([(0, 1, 1)])
    for call, cause in (
        (lambda: anytime_beam(problem, "count"), "objective"),
        (lambda: anytime_astar(problem, weight=0.5), "weight"),
        (lambda: anytime_astar(problem, on_improve=[]), "on_improve"),
        (lambda: dp(problem, "count", on_improve=print), "on_improve"),
        (lambda: backtrack(problem, max_cost=-1), "max_cost"),
    ):
        with pytest.raises(InputError, match=cause):
            call()
