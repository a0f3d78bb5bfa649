"""Compiled caches, dicts, sets, sorts and deques beside CPython's, at three sizes.

Each job is a function that handles `size` items, and is repeated until 400,000 have been handled. CPython
calls it in a loop. Compiled, it runs once in each step of a chain, so our time includes the engine's. If the
complexity is Python's, the ratio does not fall away as the size grows.
"""

import functools
from collections import deque

import pytest

from searchcore import NotCompilable, Problem, count_solutions

ITEMS = 400_000


def scattered(i, salt):
    return (i * 2_654_435_761 + salt) % 1_000_003


@functools.cache
def collatz_steps(n):
    steps = 0
    while n > 1:
        n, steps = 3 * n + 1 if n % 2 else n // 2, steps + 1
    return steps


def cache(size, salt):
    """Every repeat asks for the same keys, so only the first misses. Each run starts with an empty cache."""
    return sum(collatz_steps(scattered(i + salt % 2, 1)) for i in range(size))


def dicts(size, salt):
    table = {}
    for i in range(size):
        table[scattered(i, salt)] = i
    return sum(table.get(scattered(2 * i, salt), 1) for i in range(size))


def sets(size, salt):
    seen = set()
    for i in range(size):
        seen.add(scattered(i, salt))
    return len(seen) + sum(1 for i in range(size) if scattered(2 * i, salt) in seen)


def sort(size, salt):
    items = [scattered(i, salt) for i in range(size)]
    items.sort()
    return items[0] + items[size // 2]


def deques(size, salt):
    queue, total = deque(), 0
    for i in range(size):
        queue.appendleft(scattered(i, salt))
    while queue:
        total = (3 * total + queue.popleft()) % 1_000_003
    return total


class Chain(Problem):
    """It has one solution if the job's results add up to `total`, and otherwise none."""

    def __init__(self, job, size, total):
        self.job, self.size, self.repeats, self.total = job, size, ITEMS // size, total

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state == (self.repeats, self.total)

    def successors(self, state):
        step, total = state
        if step < self.repeats:
            yield 0, (step + 1, total + self.job(self.size, step)), 1


@pytest.mark.parametrize("size", [10, 1_000, 100_000])
@pytest.mark.parametrize("job", [cache, dicts, sets, sort, deques])
def test_against_cpython(race, figure, job, size):
    """Counting solutions replays no path, so the job never runs in Python on our side."""

    def theirs():
        collatz_steps.cache_clear()
        return sum(job(size, step) for step in range(ITEMS // size))

    def ours():
        collatz_steps.cache_clear()
        return count_solutions(chain, backend="native").value

    work, chain = f"{job.__name__}, {size:,} items", Chain(job, size, theirs())
    try:
        answers = race(work, ours, {"CPython": theirs}, rounds=2)
    except NotCompilable as error:
        figure(work, f"steps aside: {error}")
    else:
        assert answers["searchcore"] == 1
