"""The random generator: one stream on both back ends, and methods that draw fairly."""

import random
from collections import Counter
from statistics import fmean, stdev

import pytest

from searchcore import InputError
from searchcore.parts.native import random as native
from searchcore.parts.python.random import Random, checked_seed
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run


def draws(rng, n):
    found = []
    for _ in range(40):
        deck = list(range(n))
        rng.shuffle(deck)
        whole = [rng.randrange(n), rng.randrange(3, n), rng.randrange(n, -4, -3), rng.randint(-n, n)]
        whole += [rng.choice(deck), rng.getrandbits(5), rng.getrandbits(62), *rng.sample(range(n), 2)]
        whole += rng.sample(deck, 12) + rng.choices(deck, k=2) + rng.choices((1, 2, 3), (5, 0, 1), k=2)
        real = rng.random(), rng.uniform(-1, n), rng.gauss(1, 2), rng.expovariate(3)
        found.append((tuple(deck + whole), real))
    return found


def native_draws(seed, n):
    return draws(native.Random(seed), n)


def test_both_back_ends_draw_the_same_numbers():
    kernel = Kernel(native_draws)
    for seed in (0, 1, 2**32 - 1, 2**32, 2**63 - 1):
        assert kernel(Run(None, None, None), seed, 20) == draws(Random(seed), 20)


def test_it_is_pythons_own_generator():
    assert Random(7).random() == random.Random(7).random()
    assert 0 < Random(7).betavariate(2, 3) < 1


def shuffled(rng):
    deck = [0, 1, 2]
    rng.shuffle(deck)
    return tuple(deck)


@pytest.mark.parametrize(
    ("draw", "outcomes"),
    [
        (lambda rng: rng.randrange(2, 11, 3), 3),
        (lambda rng: rng.randint(1, 6), 6),
        (lambda rng: rng.randrange(2**70) >> 68, 4),
        (lambda rng: rng.getrandbits(34) >> 31, 8),
        (lambda rng: tuple(rng.sample("abc", 2)), 6),
        (lambda rng: rng.sample(range(10), 10)[-1], 10),
        (lambda rng: rng.choices("abc", [2, 0, 2])[0], 2),
        (shuffled, 6),
    ],
)
def test_every_outcome_is_as_likely(draw, outcomes):
    rng = Random(0)
    counts = Counter(draw(rng) for _ in range(600 * outcomes))
    assert len(counts) == outcomes
    assert all(500 < count < 700 for count in counts.values())


def test_gauss_has_its_mean_and_deviation():
    rng = Random(0)
    sample = [rng.gauss(5, 2) for _ in range(5000)]
    assert (fmean(sample), stdev(sample)) == pytest.approx((5, 2), abs=0.1)


@pytest.mark.parametrize(
    ("draw", "error"),
    [
        (lambda rng: rng.randrange(0), ValueError),
        (lambda rng: rng.randrange(2.5), TypeError),
        (lambda rng: rng.randint(3, 2), ValueError),
        (lambda rng: rng.choice([]), IndexError),
        (lambda rng: rng.sample([1], 2), ValueError),
        (lambda rng: rng.choices([1, 2], [0, 0]), ValueError),
        (lambda rng: checked_seed("a"), InputError),
    ],
)
def test_bad_arguments_are_refused(draw, error):
    with pytest.raises(error):
        draw(Random(0))
