"""Keys, dominance and bounds, on recurrences as users write them."""

import itertools
import random

import attrs
import pytest

from searchcore import Problem, dp
from tests.engines.dp.recurrences import (
    BandedEditDistance,
    EditDistance,
    HeldKarp,
    StagedHeldKarp,
    assert_real_path,
    cities,
    levenshtein,
)


@attrs.frozen
class Piles(Problem):
    """Take one or two from either of two piles. Which pile is which makes no difference."""

    size: int

    def initial(self):
        return (self.size, self.size)

    def is_goal(self, state):
        return state == (0, 0)

    def successors(self, state):
        a, b = state
        for taken in 1, 2:
            if a >= taken:
                yield taken, (a - taken, b), (a * 7 + b * 3 + taken) % 11
            if b >= taken:
                yield -taken, (a, b - taken), (b * 7 + a * 3 + taken) % 11


@attrs.frozen
class SymmetricPiles(Piles):
    def key(self, state):
        return min(state) * (self.size + 1) + max(state)


@attrs.frozen
class IndexedPiles(SymmetricPiles):
    def key_range(self):
        return (self.size + 1) ** 2


@attrs.frozen
class StagedPiles(IndexedPiles):
    def stage(self, state):
        return -sum(state)


@pytest.mark.parametrize("kind", [SymmetricPiles, IndexedPiles, StagedPiles])
def test_keys_merge_states_and_paths_stay_real(kind, backend):
    for size, objective in itertools.product(range(1, 13), ["min", "max", "count"]):
        plain, merged = (
            dp(Piles(size), objective, backend="python"),
            dp(kind(size), objective, backend=backend),
        )
        assert merged.value == plain.value
        assert merged.stats.expanded == (size + 1) * (size + 2) // 2 - 1
        if objective != "count":
            assert_real_path(kind(size), merged)


@attrs.frozen
class Deliveries(Problem):
    """The cheapest way to call at every place before its deadline. A state is (visited, last, time)."""

    price: list
    hours: list
    deadline: list

    def initial(self):
        return (1, 0, 0)

    def is_goal(self, state):
        return state[0] == (1 << len(self.price)) - 1

    def successors(self, state):
        visited, last, time = state
        for place in range(len(self.price)):
            arrival = time + self.hours[last][place]
            if not visited >> place & 1 and arrival <= self.deadline[place]:
                yield place, (visited | 1 << place, place, arrival), self.price[last][place]

    def stage(self, state):
        return state[0].bit_count()


@attrs.frozen
class EarlyDeliveries(Deliveries):
    def dominance(self, state):
        return state[0] * len(self.price) + state[1], state[2]


def test_dominance_keeps_the_answer_and_saves_work(backend):
    plain_work = work = 0
    for seed in range(12):
        rng = random.Random(seed)
        tables = cities(7, seed), cities(7, seed + 100), [rng.randint(900, 3500) for _ in range(7)]
        for objective in "min", "max":
            plain = dp(Deliveries(*tables), objective, backend="python")
            result = dp(EarlyDeliveries(*tables), objective, backend=backend)
            assert (result.status, result.value) == (plain.status, plain.value)
            plain_work, work = plain_work + plain.stats.expanded, work + result.stats.expanded
        assert dp(EarlyDeliveries(*tables), "count").value == dp(Deliveries(*tables), "count").value
    assert work < plain_work * 0.7


@pytest.mark.parametrize("kind", [EditDistance, BandedEditDistance])
def test_edit_distance(kind, backend):
    rng = random.Random(1)
    assert dp(kind("kitten", "sitting"), backend=backend).value == 3
    for length in 0, 1, 5, 30, 70:
        source, target = ("".join(rng.choices("acgt", k=rng.randint(length // 2, length))) for _ in range(2))
        result = dp(kind(source, target), backend=backend)
        assert result.value == levenshtein(source, target)
        assert_real_path(kind(source, target), result)


def test_a_bound_prunes(backend):
    class Guided(EditDistance):
        heuristic = BandedEditDistance.heuristic

    source = "".join(random.Random(2).choices("acgt", k=200))
    target = "x" + source[1:90] + "yy" + source[92:]
    for kind in Guided, BandedEditDistance:
        result = dp(kind(source, target), backend=backend)
        assert result.value == 3
        assert result.stats.pruned and result.stats.expanded < 200 * 200 / 4


def test_a_weak_bound_costs_at_most_a_few_times_the_work(backend):
    class Blind(EditDistance):
        def heuristic(self, state):
            return 0

    rng = random.Random(3)
    source, target = ("".join(rng.choices("acgt", k=60)) for _ in range(2))
    result = dp(Blind(source, target), backend=backend)
    assert result.value == levenshtein(source, target)
    assert result.stats.expanded <= 4 * 61 * 61


@pytest.mark.parametrize("kind", [HeldKarp, StagedHeldKarp])
def test_held_karp_matches_brute_force(kind, backend):
    for seed in range(3):
        distance = cities(8, seed)
        tours = ((0, *order, 0) for order in itertools.permutations(range(1, 8)))
        shortest = min(sum(distance[a][b] for a, b in itertools.pairwise(tour)) for tour in tours)
        result = dp(kind(distance), backend=backend)
        assert result.value == shortest
        assert_real_path(kind(distance), result)


@attrs.frozen
class SetDeliveries(Deliveries):
    def dominance(self, state):
        return (frozenset([i for i in range(len(self.price)) if state[0] >> i & 1]), state[1]), state[2]


def test_a_dominance_group_may_be_anything_hashable(backend):
    for seed in range(6):
        tables = cities(7, seed), cities(7, seed + 100), [3500] * 7
        by_number, by_set = (dp(kind(*tables), backend=backend) for kind in (EarlyDeliveries, SetDeliveries))
        assert (by_set.value, by_set.stats.expanded) == (by_number.value, by_number.stats.expanded)
        assert by_set.stats.expanded < dp(Deliveries(*tables), backend="python").stats.expanded
