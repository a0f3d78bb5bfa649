"""Limits, cancelling and Ctrl-C end a search of an infinite space."""

import gc
import signal
import threading
import time

import pytest

from searchcore import Limits, Problem, SearchStopped, Status, astar, bfs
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


@pytest.fixture
def no_gc_callbacks():
    """Python drops an interrupt that lands in a callback of the garbage collector, as Hypothesis has."""
    callbacks = gc.callbacks[:]
    gc.callbacks.clear()
    yield
    gc.callbacks[:] = callbacks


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
