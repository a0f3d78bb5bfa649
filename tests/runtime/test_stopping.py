"""Limits, cancelling and Ctrl-C end a search of an infinite space."""

import signal
import threading
import time

import pytest

from searchcore import Limits, Problem, SearchStopped, Status, astar, bfs, count_solutions
from searchcore.core.result import PARTIAL_STATES
from tests.engines.paths.graphs import ENGINES

PATIENCE = 5
"""Seconds: these tests check that a search ends, and the benchmarks how soon."""


class Endless(Problem):
    def __init__(self, branches=2):
        self.branches = branches

    def initial(self):
        return 0, 0

    def goals(self):
        return [(-1, -1)]

    def is_goal(self, state):
        return state == (-1, -1)

    def successors(self, state):
        x, y = state
        for turn in range(self.branches):
            yield turn, (x + 1, y + turn), 1

    def predecessors(self, state):
        yield 0, (state[0] - 1, state[1]), 1


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("limits", "word"),
    [
        (Limits(nodes=0), "nodes"),
        (Limits(nodes=1000), "nodes"),
        (Limits(seconds=0), "time"),
        (Limits(seconds=0.05), "time"),
        (Limits(memory_mb=0), "memory"),
    ],
)
def test_each_limit(engine, limits, word, backend):
    result = engine(Endless(), backend=backend, limits=limits)
    assert (result.status, result.value, result.states) == (Status.LIMIT, None, None)
    assert word in result.reason
    assert result.partial[0] == (0, 0)
    assert limits.nodes in (None, result.stats.expanded)
    assert result.stats.seconds < PATIENCE
    with pytest.raises(SearchStopped, match=word) as caught:
        result.raise_if_stopped()
    assert caught.value.result is result


@pytest.mark.parametrize("engine", ENGINES)
def test_cancelling_from_another_thread(engine, backend):
    engine(Endless(), backend=backend, limits=Limits(nodes=1))
    cancel = threading.Event()
    threading.Timer(0.05, cancel.set).start()
    result = engine(Endless(), backend=backend, limits=Limits(cancel=cancel, seconds=PATIENCE))
    assert result.status is Status.CANCELLED


@pytest.mark.parametrize("engine", ENGINES)
def test_ctrl_c(engine, backend, no_gc_callbacks):
    engine(Endless(), backend=backend, limits=Limits(nodes=1))
    started = time.perf_counter()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        engine(Endless(), backend=backend, limits=Limits(seconds=2 * PATIENCE))
    assert time.perf_counter() - started < PATIENCE
    assert engine(Endless(), backend=backend, limits=Limits(nodes=5)).stats.expanded == 5


@pytest.mark.parametrize("engine", [bfs, astar])
def test_a_very_long_partial_path_is_cut(engine, backend):
    result = engine(Endless(branches=1), backend=backend, limits=Limits(nodes=PARTIAL_STATES + 10))
    assert result.partial == tuple((x, 0) for x in range(PARTIAL_STATES))


class Dearer(Problem):
    """Its steps are cheap at first. Then each is `size` times as dear, in one of several ways."""

    def __init__(self, way, size, cheap=200):
        self.way, self.size, self.cheap, self.row = way, size, cheap, tuple(range(200_000))

    def initial(self):
        return 0

    def is_goal(self, n):
        return False

    def successors(self, n):
        yield "on", n + 1, 1 + (n > self.cheap and self.work(n) == -1)

    def work(self, n):
        if self.way == 0:
            for i in range(self.size):
                n = (n * 31 + i) % 1_000_003
        elif self.way == 1:
            while n >= 0:
                n = (n * n + 1) % 1_000_003
        elif self.way == 2:
            n = sum((a ^ b) % 7 for a in self.row for b in self.row)
        elif self.way == 3:
            n = sum(1 for a in range(99_999) for b in range(99_999) if (a * b + n) % 7)
        elif self.way == 4:
            n = self.branch(80, n)
        return n

    def branch(self, depth, n):
        return n if not depth else (self.branch(depth - 1, n + 1) + self.branch(depth - 1, n * 3 % 7)) % 11


@pytest.mark.parametrize("engine", [bfs, count_solutions])
def test_steps_that_become_dearer_still_report(engine):
    result = engine(Dearer(0, 200_000, 200_000), backend="native", limits=Limits(seconds=0.3))
    assert (result.status, result.partial[0]) == (Status.LIMIT, 0)
    assert result.stats.seconds < PATIENCE


@pytest.mark.parametrize("way", range(5))
def test_a_limit_within_one_endless_call(way):
    result = bfs(Dearer(way, 2**60), backend="native", limits=Limits(seconds=0.1))
    assert (result.status, result.reason) == (Status.LIMIT, "time limit of 0.1 seconds reached")
    assert result.stats.seconds < PATIENCE


def test_ctrl_c_within_one_endless_call(no_gc_callbacks):
    bfs(Dearer(1, 0), backend="native", limits=Limits(nodes=1))
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        bfs(Dearer(1, 0, cheap=0), backend="native")
