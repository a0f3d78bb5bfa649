"""Dynamic programming against OR-Tools, didppy and hand-written Python."""

import bisect
import functools
import random
import subprocess
import sys
import timeit

import pytest

from problems import intervals, knapsack
from searchcore import dp
from tests.data import DATA, ROOT
from tests.dp.recurrences import (
    BandedEditDistance,
    EditDistance,
    HeldKarp,
    StagedHeldKarp,
    cities,
    levenshtein,
)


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
    return {kind: functools.partial(solve, kind) for kind in kinds}


def fastest_prover(solvers, best):
    """The name of the quickest solver that proves the optimum, from one run of each."""
    times = {}
    for name, solve in solvers.items():
        started = timeit.default_timer()
        if solve() == best:
            times[name] = timeit.default_timer() - started
    return min(times, key=times.get)


_PEAK = """
import sys
from benchmarks.test_dp import knapsack, pisinger
knapsack.solve(*pisinger(int(sys.argv[1])))
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_knapsack(race, record, kind):
    """From Python lists to the proved optimum. Ours includes the chosen items; the peer's does not.

    The peer is the quickest of three OR-Tools solvers, each given 3 s. Memory is a fresh process's peak.
    """
    items, capacity = pisinger(kind)
    result = dp(knapsack.problem(items, capacity), "max")
    solvers = or_tools_solvers(items, capacity, seconds=3)
    name = fastest_prover(solvers, result.value)
    answers = race(
        f"knapsack, 10,000 items, type {kind}",
        ours=lambda: knapsack.solve(items, capacity)[0],
        peers={f"OR-Tools {name.lower()}": solvers[name]},
        target=4,
        nodes=result.stats.expanded,
    )
    assert set(answers.values()) == {result.value}
    if sys.platform == "linux":
        peak = int(subprocess.check_output([sys.executable, "-c", _PEAK, str(kind)], cwd=ROOT)) / 1024
        record(f"knapsack, 10,000 items, type {kind}: peak memory {peak:.0f} MB (target under 500 MB)")
        assert peak < 500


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


def cached_held_karp(distance):
    n, everywhere = len(distance), (1 << len(distance)) - 1

    @functools.cache
    def rest(visited, last):
        row = distance[last]
        if visited == everywhere:
            return row[0]
        return min(
            [row[city] + rest(visited | 1 << city, city) for city in range(n) if not visited >> city & 1]
        )

    best = rest(1, 0)
    rest.cache_clear()
    return best


def didppy_held_karp(distance):
    """The same recurrence, like ours without a bound, under each of three exact solvers."""
    didppy = pytest.importorskip("didppy")
    model, n = didppy.Model(), len(distance)
    city = model.add_object_type(number=n)
    unvisited = model.add_set_var(object_type=city, target=list(range(1, n)))
    here = model.add_element_var(object_type=city, target=0)
    table = model.add_int_table(distance)
    for to in range(1, n):
        step = didppy.Transition(
            name=str(to),
            cost=table[here, to] + didppy.IntExpr.state_cost(),
            preconditions=[unvisited.contains(to)],
            effects=[(unvisited, unvisited.remove(to)), (here, to)],
        )
        model.add_transition(step)
    model.add_base_case([unvisited.is_empty()], cost=table[here, 0])
    solvers = {
        "ForwardRecursion": lambda: didppy.ForwardRecursion(model, quiet=True).search().cost,
        "BreadthFirstSearch": lambda: didppy.BreadthFirstSearch(model, quiet=True).search().cost,
        "CAASDy": lambda: didppy.CAASDy(model, quiet=True).search().cost,
    }
    return solvers


@pytest.mark.parametrize("kind", [HeldKarp, StagedHeldKarp])
def test_held_karp(race, kind):
    """18 cities, no bound on any side: the three methods alone, then with `stage`. Only ours gives the tour.

    didppy's model is built beforehand, and its solver is the quickest of three on 15 cities.
    """
    distance = cities(18, seed=0)
    result = dp(kind(distance))
    trial = cities(15, seed=0)
    fastest = fastest_prover(didppy_held_karp(trial), dp(kind(trial)).value)
    name, solvers = f"didppy {fastest}", didppy_held_karp(distance)
    answers = race(
        f"Held-Karp, 18 cities, {'with stage' if kind is StagedHeldKarp else 'no hooks'}",
        ours=lambda: dp(kind(distance)).value,
        peers={"functools.cache": lambda: cached_held_karp(distance), name: solvers[fastest]},
        target={"functools.cache": 25, name: 10},
        nodes=result.stats.expanded,
        once=[name],
    )
    assert set(answers.values()) == {result.value}


@pytest.mark.parametrize("kind", [EditDistance, BandedEditDistance])
def test_edit_distance(race, kind):
    """Two random strings of 1,500 letters. Ours includes the edits; the peer gives none."""
    source, target = ("".join(random.Random(seed).choices("acgt", k=1500)) for seed in (1, 2))
    answers = race(
        f"edit distance, {'with stage and heuristic' if kind is BandedEditDistance else 'no hooks'}",
        ours=lambda: dp(kind(source, target)).value,
        peers={"two-row table": lambda: levenshtein(source, target)},
        rounds=3,
    )
    assert len(set(answers.values())) == 1


def random_intervals(count):
    rng = random.Random(count)
    starts = [rng.randrange(10 * count) for _ in range(count)]
    return [(start, start + rng.randint(1, 100), rng.randint(1, 1000)) for start in starts]


def sort_bisect_table(rows):
    order = sorted(range(len(rows)), key=lambda index: rows[index][1])
    ends = [rows[index][1] for index in order]
    best, before = [0], []
    for place, index in enumerate(order):
        start, _, weight = rows[index]
        before.append(bisect.bisect_right(ends, start, 0, place))
        best.append(max(best[-1], best[before[-1]] + weight))
    chosen, place = [], len(rows)
    while place:
        if best[place] == best[place - 1]:
            place -= 1
        else:
            chosen.append(order[place - 1])
            place = before[place - 1]
    return best[-1], chosen[::-1]


def test_a_million_intervals(race):
    """From a list of tuples in no order to the best weight and the chosen indexes."""
    rows = random_intervals(1_000_000)
    answers = race(
        "a million intervals",
        ours=lambda: intervals.solve(rows),
        peers={"sort, bisect and table": lambda: sort_bisect_table(rows)},
        target=2,
        rounds=3,
    )
    assert len({weight for weight, _ in answers.values()}) == 1
    assert all(sum(rows[index][2] for index in chosen) == weight for weight, chosen in answers.values())


def test_intervals_scale(race):
    """One call on a million against ten calls on 100,000: a ratio of 1 is linear, and n log n gives 0.83."""
    large, small = random_intervals(1_000_000), random_intervals(100_000)
    answers = race(
        "intervals, growth from 100,000 to a million",
        ours=lambda: intervals.solve(large)[0],
        peers={"ten times 100,000": lambda: [intervals.solve(small)[0] for _ in range(10)][-1]},
        rounds=3,
    )
    assert answers["ten times 100,000"] == sort_bisect_table(small)[0]
