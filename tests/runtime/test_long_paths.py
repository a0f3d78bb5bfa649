"""A long path whose replay would be slow gets its actions from a kernel, and they are Python's."""

from weakref import WeakKeyDictionary

import pytest

from searchcore import Problem, dijkstra
from searchcore.runtime import retracing

LENGTH = 1500


class Stairs(Problem):
    """The dearer step to each stair comes first. It is never taken, and only its weight is a float."""

    def initial(self):
        return 0

    def is_goal(self, stair):
        return stair == LENGTH

    def successors(self, stair):
        yield self.action(stair, "slowly"), stair + 1, 2.5
        yield self.action(stair, "quickly"), stair + 1, 1 + stair % 2

    def action(self, stair, manner):
        return {"how": manner, "from": f"stair {stair}"}


class Shared(Stairs):
    def __init__(self):
        self.orders = [[0], [1]]

    def action(self, stair, manner):
        return self.orders[stair % 2]


class Uncompiled(Stairs):
    def successors(self, stair):
        yield str(stair).title(), stair + 1, 1


@pytest.fixture
def replayed(monkeypatch):
    """Makes every long replay count as slow. It lists the steps of each that Python makes."""
    lengths, replay = [], retracing.replay

    def counted(steps, starts, pairs):
        lengths.append(len(pairs) - 1)
        return replay(steps, starts, pairs)

    for name in "_DEAR_STEP_SECONDS", "_LOAD_SECONDS", "_COMPILE_SECONDS":
        monkeypatch.setattr(retracing, name, 0)
    monkeypatch.setattr(retracing, "_owed", WeakKeyDictionary())
    monkeypatch.setattr(retracing, "replay", counted)
    return lengths


@pytest.mark.parametrize(("cls", "most"), [(Stairs, 200), (Shared, LENGTH), (Uncompiled, LENGTH)])
def test_the_path_is_python_s(replayed, cls, most):
    problem = cls()
    python, native = (dijkstra(problem, backend=name) for name in ("python", "native"))
    assert repr((native.value, native.states, native.actions)) == repr(
        (python.value, python.states, python.actions)
    )
    assert max(replayed) == most
    assert cls is not Shared or native.actions[-1] is problem.orders[1]


def test_a_replay_that_is_quick_enough_compiles_nothing(replayed, monkeypatch):
    monkeypatch.setattr(retracing, "_DEAR_STEP_SECONDS", 1)
    assert len(dijkstra(Stairs(), backend="native").actions) == max(replayed) == LENGTH
