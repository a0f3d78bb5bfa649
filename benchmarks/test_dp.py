"""Dynamic programming against didppy and plain Python."""

import bisect
import functools
import random

import pytest

from benchmarks.figures import Ratio
from benchmarks.peers import fastest_prover
from problems import intervals
from searchcore import dp
from tests.engines.dp.recurrences import (
    BandedEditDistance,
    EditDistance,
    HeldKarp,
    StagedHeldKarp,
    cities,
    levenshtein,
)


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


def test_held_karp(race, rows):
    """18 cities, no bound on any side: the three methods alone, then with `stage`. Only ours gives the tour.

    didppy's model is built beforehand, and its solver is the quickest of three on 15 cities. Each peer runs
    once, and both of our classes are set against that run.
    """
    distance, trial = cities(18, seed=0), cities(15, seed=0)
    result = dp(HeldKarp(distance))
    fastest = fastest_prover(didppy_held_karp(trial), dp(HeldKarp(trial)).value)
    name, solvers = f"didppy {fastest}", didppy_held_karp(distance)
    peers = {"functools.cache": lambda: cached_held_karp(distance), name: solvers[fastest]}
    targets, work = {"functools.cache": 25, name: 10}, "Held-Karp, 18 cities, with stage"
    answers = race(
        "Held-Karp, 18 cities, no hooks",
        ours=lambda: dp(HeldKarp(distance), backend="native").value,
        peers=peers,
        target=targets,
        nodes=result.stats.expanded,
        once=peers,
    )
    theirs = race.seconds
    staged = race(work, lambda: dp(StagedHeldKarp(distance), backend="native").value, {})
    assert {*answers.values(), *staged.values()} == {result.value}
    rows += [Ratio(work, race.seconds["searchcore"], p, theirs[p], targets[p]) for p in peers if theirs]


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
        rounds=2,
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
