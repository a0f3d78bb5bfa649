"""Knapsacks against OR-Tools: through the adapter, as a plain class on `dp`, and on hard instances."""

import bisect
import functools
import random
import subprocess
import sys
from itertools import accumulate
from time import perf_counter

import pytest

from benchmarks.figures import show
from benchmarks.peers import fastest_prover
from problems import knapsack
from searchcore import Limits, Problem, Status, dp
from tests.data import DATA, ROOT


def pisinger(kind, count=10_000):
    """`(items, capacity)`: unrelated, weakly or strongly related values. Generated if the file is absent."""
    path = DATA / f"knapsack/large_scale/knapPI_{kind}_{count}_1000_1"
    if path.exists():
        rows = [tuple(map(int, line.split())) for line in path.read_text().splitlines()]
        return [(weight, value) for value, weight in rows[1 : count + 1]], rows[0][1]
    rng = random.Random(kind)
    weights = [rng.randint(1, 1000) for _ in range(count)]
    values = [(rng.randint(1, 1000), max(1, w + rng.randint(-100, 100)), w + 100)[kind - 1] for w in weights]
    return list(zip(weights, values, strict=True)), sum(weights) // 101


def or_tools_solvers(items, capacity, seconds):
    """OR-Tools' exact solvers as functions that give the optimum, or `None` if they prove none in time.

    Its MIP solvers prove nothing: they stop within a relative gap, short of the optima of types 1 and 2.
    """
    algorithms = pytest.importorskip("ortools.algorithms.python.knapsack_solver")
    weights, values = map(list, zip(*items, strict=True))

    def solve(kind):
        solver = algorithms.KnapsackSolver(getattr(algorithms.SolverType, f"KNAPSACK_{kind}_SOLVER"), kind)
        solver.set_time_limit(seconds)
        solver.init(values, [weights], [capacity])
        best = solver.solve()
        return best if solver.is_solution_optimal() else None

    kinds = ["DIVIDE_AND_CONQUER", "MULTIDIMENSION_BRANCH_AND_BOUND", "MULTIDIMENSION_CP_SAT"]
    if capacity > 10**7:  # the first is a table over the capacity, and heeds no time limit
        del kinds[0]
    return {kind: functools.partial(solve, kind) for kind in kinds}


_PEAK = """
import sys
from benchmarks.test_knapsack_speed import knapsack, pisinger
knapsack.solve(*pisinger(int(sys.argv[1])))
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_knapsack(race, figure, kind):
    """From Python lists to the proved optimum. Ours includes the chosen items; the peer's does not.

    This mostly measures the adapter's reduction, which leaves `dp` only a small core of the items. The peer
    is the quickest of three OR-Tools solvers, each given 2 s. Memory is a fresh process's peak.
    """
    items, capacity = pisinger(kind)
    result = dp(knapsack.problem(items, capacity), "max")
    solvers = or_tools_solvers(items, capacity, seconds=2)
    name = fastest_prover(solvers, result.value)
    answers = race(
        f"knapsack, 10,000 items, type {kind}, with the reduction",
        ours=lambda: knapsack.solve(items, capacity)[0],
        peers={f"OR-Tools {name.lower()}": solvers[name]},
        target=4,
        nodes=result.stats.expanded,
    )
    assert set(answers.values()) == {result.value}
    if sys.platform == "linux":
        peak = int(subprocess.check_output([sys.executable, "-c", _PEAK, str(kind)], cwd=ROOT)) / 1024
        figure(f"knapsack, 10,000 items, type {kind}: peak memory", peak, "MB", at_most=500)
        assert peak < 500


class PlainKnapsack(Problem):
    """Take or leave each item, best value for weight first, with Dantzig's bound and Pareto dominance."""

    def __init__(self, items, capacity):
        self.items, self.capacity = sorted(items, key=lambda item: item[0] / item[1]), capacity
        self.weights, self.values = ([0, *accumulate(column)] for column in zip(*self.items, strict=True))

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state[0] == len(self.items)

    def successors(self, state):
        at, used = state
        weight, value = self.items[at]
        if used + weight <= self.capacity:
            yield True, (at + 1, used + weight), value
        yield False, (at + 1, used), 0

    def stage(self, state):
        return state[0]

    def dominance(self, state):
        return 0, state[1]

    def upper_bound(self, state):
        at, used = state
        reach = self.weights[at] + self.capacity - used
        whole = bisect.bisect_right(self.weights, reach) - 1
        bound = self.values[whole] - self.values[at]
        if whole < len(self.items):
            weight, value = self.items[whole]
            bound += (reach - self.weights[whole]) * value // weight
        return bound


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_knapsack_as_a_plain_class(race, kind):
    """The same instances on the general engine, with no reduction. Sorting the items is included."""
    items, capacity = pisinger(kind)
    best = knapsack.solve(items, capacity)[0]
    solvers = or_tools_solvers(items, capacity, seconds=2)
    name = fastest_prover(solvers, best)
    answers = race(
        f"knapsack, 10,000 items, type {kind}, as a plain class",
        ours=lambda: dp(PlainKnapsack(items, capacity), "max", backend="native").value,
        peers={f"OR-Tools {name.lower()}": solvers[name]},
        rounds=2,
    )
    assert set(answers.values()) == {best}


def jooken(capacity, groups):
    """One of Jooken, Leyman and De Causmaecker's hard instances of 400 items, and its published optimum."""
    name, folder = f"n_400_c_{capacity}_g_{groups}_f_0.1_eps_0.0001_s_100", DATA / "knapsack" / "jooken"
    if not folder.is_dir():
        pytest.skip("the hard knapsack instances are absent")
    lines = [line.split() for line in (folder / f"{name}.in").read_text().splitlines()[1:401]]
    optima = dict(line.split(",")[:2] for line in (folder / "optima.csv").read_text().splitlines())
    return [(int(weight), int(value)) for _, value, weight in lines], int(optima[name])


@pytest.mark.parametrize(("capacity", "groups"), [(10**6, 10), (10**8, 6), (10**10, 10)])
def test_hard_knapsack(figure, give_up, capacity, groups):
    """Instances made to defeat reductions. Each solver runs once, warm, and may well not finish."""
    items, best = jooken(capacity, groups)

    def ours():
        result = dp(
            knapsack.problem(items, capacity), "max", backend="native", limits=Limits(seconds=give_up)
        )
        return result.value if result.status is Status.SOLVED else None

    def outcome(solve):
        started = perf_counter()
        value, seconds = solve(), perf_counter() - started
        assert value in (best, None)
        return "no proof" if value is None else show(seconds)

    dp(knapsack.problem(items, capacity), "max", backend="native", limits=Limits(nodes=10))
    solvers = {"searchcore": ours, **or_tools_solvers(items, capacity, give_up)}
    outcomes = "; ".join(f"{name.lower()}: {outcome(solve)}" for name, solve in solvers.items())
    figure(f"hard knapsack, 400 items, capacity {capacity:,}, at {give_up:g} s, beside OR-Tools", outcomes)


def textbook_knapsack(items, capacity):
    table = [[0] * (capacity + 1) for _ in range(len(items) + 1)]
    for row, (weight, value) in enumerate(items, 1):
        for room in range(capacity + 1):
            table[row][room] = table[row - 1][room]
            if weight <= room:
                table[row][room] = max(table[row][room], table[row - 1][room - weight] + value)
    chosen, room = [], capacity
    for row in range(len(items), 0, -1):
        if table[row][room] != table[row - 1][room]:
            chosen.append(row - 1)
            room -= items[row - 1][0]
    return table[-1][capacity], chosen[::-1]


def test_four_items(race):
    """A thousand calls each, value and chosen items. The target is at most three times the peer's time."""
    items = [(4, 8), (5, 10), (8, 15), (3, 4)]

    def repeated(solve):
        return lambda: [solve(items, 11) for _ in range(1000)][-1]

    peers = {"textbook table": repeated(textbook_knapsack)}
    answers = race("knapsack, four items", ours=repeated(knapsack.solve), peers=peers, target=1 / 3)
    assert list(answers.values()) == [(19, [2, 3])] * 2
