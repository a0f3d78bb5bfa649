"""A search in Python that stores its states is spared the garbage collector's full passes."""

import gc
import itertools

import pytest

from searchcore import Limits, Problem, backtrack, bfs
from searchcore.runtime import collector


class Watching(Problem):
    """An endless line. It notes the collector's thresholds at each step."""

    def __init__(self, last=None):
        self.thresholds, self.last = set(), last

    def initial(self):
        return 0

    def is_goal(self, n):
        return False

    def successors(self, n):
        self.thresholds.add(gc.get_threshold())
        yield "on", n + 1 + 0 // (n != self.last), 1


class Flat(Watching):
    """Endlessly many dead ends, one step from the start."""

    def successors(self, n):
        self.thresholds.add(gc.get_threshold())
        return () if n else (("on", end, 1) for end in itertools.count(1))


@pytest.fixture(autouse=True)
def watchful(monkeypatch):
    monkeypatch.setattr("searchcore.runtime.run._LOOK_SECONDS", 0)
    monkeypatch.setattr(collector, "_LEAST_BLOCKS", 500)


@pytest.mark.parametrize("engine", [bfs, backtrack])
def test_they_are_put_off_until_the_search_ends_in_any_way(engine):
    usual, stopped, failing = gc.get_threshold(), Watching(), Watching(20_000)
    engine(stopped, backend="python", limits=Limits(nodes=20_000))
    assert gc.get_threshold() == usual
    with pytest.raises(ZeroDivisionError):
        engine(failing, backend="python")
    assert gc.get_threshold() == usual
    if usual[2]:  # an incremental collector has no full passes
        assert (*usual[:2], 2**31 - 1) in stopped.thresholds & failing.thresholds


def test_a_search_that_stores_little_leaves_the_collector_alone():
    problem = Flat()
    backtrack(problem, backend="python", limits=Limits(nodes=20_000))
    assert problem.thresholds == {gc.get_threshold()}
