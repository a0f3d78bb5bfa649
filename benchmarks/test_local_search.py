"""Local search: moves a second, tours and assignments by a deadline, and large boards of queens.

Every kernel is compiled beforehand. A gap is measured from the published optimum, or the best known value.
"""

import json
import random
import signal
import sys
from statistics import median
from time import perf_counter

import numpy as np
import pytest

from benchmarks import processes
from benchmarks.local_classes import Assignment, TwoOpt
from problems import tsp
from searchcore import anneal
from tests.data import DATA

TOURS = {"berlin52": 7542, "kroA100": 21282, "ch150": 6528, "a280": 2579, "pcb442": 50778, "pr1002": 259045}
ASSIGNMENTS = {"nug12": 578, "nug20": 2570, "tai20a": 703482, "tai30b": 637117113}
SEEDS = range(3)


@pytest.fixture
def data():
    if not DATA.is_dir():
        pytest.skip("the public puzzle files are absent; set SEARCHCORE_DATA to their folder")
    return DATA


def gap(value, best):
    assert value >= best
    return 100 * (value / best - 1)


def matrix_of(path):
    cities = tsp.problem(path).cities
    return [[cities.gap(a, b) for b in range(len(cities))] for a in range(len(cities))]


def length(gaps, tour):
    assert sorted(tour) == list(range(len(gaps)))
    return TwoOpt(gaps).cost(tour)


@pytest.mark.parametrize("name", ["kroA100", "pcb442"])
def test_moves_a_second(race, data, name):
    """The same moves, budget and temperatures. simanneal is given the delta, and its quickest copy."""
    simanneal = pytest.importorskip("simanneal")
    gaps, steps = matrix_of(data / "tsp" / f"{name}.tsp"), 1_000_000
    plain, edge = TwoOpt(gaps), TOURS[name] / len(gaps)

    class Peer(simanneal.Annealer):
        copy_strategy, updates, Tmax, Tmin = "slice", 0, edge, edge / 30

        def energy(self):
            return plain.cost(self.state)

        def move(self):
            tour, n = self.state, len(gaps)
            i, j = random.randrange(1, n), random.randrange(1, n)
            if i > j:
                i, j = j, i
            a, b, c, d = tour[i - 1], tour[i], tour[j], tour[(j + 1) % n]
            tour[i : j + 1] = tour[i : j + 1][::-1]
            return gaps[a][c] + gaps[b][d] - gaps[a][b] - gaps[c][d]

    def theirs():
        handler = signal.getsignal(signal.SIGINT)
        peer = Peer(plain.initial(random))
        signal.signal(signal.SIGINT, handler)  # it takes Ctrl-C for itself
        peer.steps = steps
        return peer.anneal()[0]

    answers = race(
        f"a million 2-opt moves of a plain class, {name}",
        ours=lambda: anneal(plain, steps=steps, temperature=(edge, edge / 30), backend="native").solution,
        peers={"simanneal": theirs},
        target=50,
    )
    assert all(gap(length(gaps, tour), TOURS[name]) < 30 for tour in answers.values())


def guided_local_search(gaps, seconds):
    """The matrix is handed over whole, so OR-Tools never calls into Python. Its set-up is not timed."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    manager = pywrapcp.RoutingIndexManager(len(gaps), 1, 0)
    model = pywrapcp.RoutingModel(manager)
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(gaps))
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PATH_CHEAPEST_ARC
    settings.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    settings.time_limit.FromMilliseconds(int(1000 * seconds))
    return model.SolveWithParameters(settings).ObjectiveValue()


@pytest.mark.parametrize("name", TOURS)
def test_tours_in_two_seconds(figure, data, name):
    """The adapter's 2-opt and Or-opt moves among near neighbours, under `anneal`."""
    pytest.importorskip("ortools")
    elkai = pytest.importorskip("elkai")
    path, best = data / "tsp" / f"{name}.tsp", TOURS[name]
    gaps = matrix_of(path)
    tsp.solve(path, steps=1, backend="native")
    tours = [tsp.solve(path, seconds=2, seed=seed).solution for seed in SEEDS]
    ours = [gap(length(gaps, [city - 1 for city in tour]), best) for tour in tours]
    theirs = gap(guided_local_search(gaps, 2), best)
    started = perf_counter()
    lkh = gap(length(gaps, elkai.DistanceMatrix(gaps).solve_tsp(runs=1)[:-1]), best)
    took = perf_counter() - started
    most = 1 if len(gaps) <= 450 else 3
    figure(f"{name} in 2 s: the tsp adapter's gap, worst of {len(SEEDS)} seeds", max(ours), "%", at_most=most)
    figure(
        f"{name} in 2 s: OR-Tools' guided local search, beside our median", theirs, "%", at_least=median(ours)
    )
    figure(f"{name}: elkai (LKH), one run of {took:.2f} s", lkh, "%")


def restarts(flows, gaps, method, seconds):
    """SciPy's best from as many random starts as it can begin in the time."""
    from scipy.optimize import quadratic_assignment

    options = {"rng": np.random.default_rng(0)} | ({"P0": "randomized"} if method == "faq" else {})
    values, deadline = [], perf_counter() + seconds
    while perf_counter() < deadline:
        values.append(quadratic_assignment(flows, gaps, method, options).fun)
    return min(values)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_assignments_in_a_second(figure, data, name):
    pytest.importorskip("scipy")
    n, *numbers = map(int, (data / "qap" / f"{name}.txt").read_text().split())
    flows, gaps = np.reshape(numbers, (2, n, n))
    plain, best = Assignment(flows.tolist(), gaps.tolist()), ASSIGNMENTS[name]
    anneal(plain, steps=1, backend="native")
    answers = [anneal(plain, seconds=1, seed=seed).solution for seed in SEEDS]
    assert all(sorted(sites) == list(range(n)) for sites in answers)
    ours = [gap(int((flows * gaps[np.ix_(sites, sites)]).sum()), best) for sites in answers]
    theirs = gap(min(restarts(flows, gaps, method, 1) for method in ("faq", "2opt")), best)
    figure(f"{name} in 1 s: a plain class's gap, worst of {len(SEEDS)} seeds", max(ours), "%", at_most=0.5)
    label = f"{name} in 1 s: the better of SciPy's two restarted methods, beside our median"
    figure(label, theirs, "%", at_least=median(ours))


QUEENS = """
import json, sys, time
from problems import queens
def megabytes(field):
    with open("/proc/self/status") as file:
        return next(int(line.split()[1]) / 1024 for line in file if line.startswith(field))
queens.solve(100, backend="native")
n, before, started = int(sys.argv[1]), megabytes("VmRSS"), time.perf_counter()
columns = queens.solve(n, backend="native")
seconds, grown = time.perf_counter() - started, megabytes("VmHWM") - before
assert all(len({c + slope * r for r, c in enumerate(columns)}) == n for slope in (-1, 0, 1))
print(json.dumps([seconds, grown]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_a_million_queens(figure, tmp_path):
    """Each size in a process of its own, the best of three. Neither figure counts starting up."""

    def measured(n):
        runs = [json.loads(processes.python("-c", QUEENS, n, cache=tmp_path).output) for _ in range(3)]
        return min(seconds for seconds, _ in runs), runs[-1][1]

    (small_seconds, small_mb), (seconds, mb) = measured(100_000), measured(1_000_000)
    figure("a million queens by min-conflicts", seconds)
    figure("a million queens: memory", mb, "MB")
    figure("a million queens: time over that of 100,000", seconds / small_seconds, "x", at_most=15)
    figure("a million queens: memory over that of 100,000", mb / small_mb, "x", at_most=15)
