"""The native priority queues, against `heapq`."""

import heapq
import math
import random
from array import array

import pytest

from searchcore.parts.native.queues import queue_for
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run


def play(priorities, pops):
    """Push each priority, and then pop so many times."""
    queue, order = queue_for(priorities[0]), []
    for node in range(len(priorities)):
        queue.push(priorities[node], node)
        for _ in range(min(pops[node], len(queue))):
            order.append(queue.pop())
    return order


PLAY = Kernel(play)
STEPS = {
    "ties": lambda rng: rng.choice([0, 0, 1, 2]),
    "octile": lambda rng: rng.randrange(3) + rng.randrange(3) * 1.4140625,
    "spread": lambda rng: rng.expovariate(1) ** 5,
    "falling at times": lambda rng: rng.choice([0, 1, 2.5, -1, -1e-9]),
    "extremes": lambda rng: rng.choice([0, 5e-324, 1e18, -3, 70_000]),
}


def compare(code, step, count, counts):
    rng, waiting, least = random.Random(count), [], 0
    priorities, pops, expected = array(code), array("q"), []
    for node in range(count):
        priority = least + step(rng)
        priorities.append(int(priority) % 2**62 - 2 if code == "q" else priority)
        pops.append(count if node == count - 1 else rng.choice(counts))
        heapq.heappush(waiting, (priorities[-1], -node))
        for _ in range(min(pops[-1], len(waiting))):
            least, newest = heapq.heappop(waiting)
            expected.append((least, -newest))
    assert PLAY(Run(None, None, None), priorities, pops) == expected


@pytest.mark.parametrize("code", "qd")
@pytest.mark.parametrize("step", STEPS)
def test_the_least_priority_comes_first_and_then_the_newest(code, step):
    for counts in (0, 0, 1, 2), (0, 1, 3):
        compare(code, STEPS[step], 4000, counts)


def test_infinite_priorities():
    compare("d", lambda rng: rng.choice([math.inf, 0.0, 1.0]), 300, (0, 0, 0, 0, 1))


def test_more_floats_than_the_radix_heap_lists():
    compare("d", STEPS["octile"], 300_000, (0,) * 20 + (1,))
