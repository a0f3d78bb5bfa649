"""Among equal paths under "auto", both back ends choose the same one, or the kernel says that it may not."""

import random

import numpy as np
import pytest

from searchcore import Problem, anytime_beam, dp
from searchcore.engines.dp import natively
from searchcore.runtime import dispatch


class Tangle(Problem):
    """A state is `(level, place, used)`. Weights of 0 or 1 make many paths tie, and any level has goals."""

    def __init__(self, seed, stride=1, unit=1):
        rng = np.random.default_rng(seed)
        self.depth, self.unit, width = int(rng.integers(2, 9)), unit, int(rng.choice([3, 20, 150]))
        shape = self.depth + stride, width, 4
        self.onward, self.rises = rng.integers(0, width, shape), rng.integers(1, stride + 1, shape)
        self.weights, self.uses = rng.integers(0, 2, shape), rng.integers(0, 3, shape)
        self.ends = rng.random(shape[:2]) < rng.choice([0, 0.02, 0.2])
        self.slack, self.starts = rng.integers(0, 2, shape[:2]), rng.integers(0, width, 3)

    def initial_states(self):
        return [(0, int(place), 0) for place in self.starts]

    def is_goal(self, state):
        return state[0] >= self.depth or bool(self.ends[state[0], state[1]])

    def successors(self, state):
        level, place, used = state
        for k in range(4):
            rise, there = int(self.rises[level, place, k]), int(self.onward[level, place, k])
            child = level + rise, there, (used + int(self.uses[level, place, k])) % 3
            yield k, child, int(self.weights[level, place, k]) * self.unit


class Bounded(Tangle):
    def upper_bound(self, state):
        return (self.depth - state[0] + int(self.slack[state[0], state[1]])) * self.unit


class Staged(Tangle):
    def stage(self, state):
        return state[0]


class StagedBounded(Staged, Bounded):
    pass


class Dominated(StagedBounded):
    def dominance(self, state):
        return 2 - state[1], state[2]


class Thrifty(Staged):
    def dominance(self, state):
        return (state[1], 1), state[2]


class StagedKeyed(Staged):
    def key(self, state):
        return state[:2]


class Keyed(Tangle):
    key = StagedKeyed.key


class Rounded(Staged):
    def upper_bound(self, state):
        return self.depth - state[0] + 0.5


@pytest.fixture
def runs(monkeypatch):
    """Every run that is begun. A depth-first kernel soon gives way to one that goes by depth."""
    monkeypatch.setattr(natively, "TRIAL_NODES", 30)
    monkeypatch.setattr(dispatch, "_QUICK_SECONDS", 60)
    begun, begin = [], dispatch.begin
    monkeypatch.setattr(dispatch, "begin", lambda *args: begun.append(begin(*args)) or begun[-1])
    return begun


CASES = [
    (dp, Tangle, 1),
    (dp, Bounded, 1),
    (dp, Staged, 0.1),
    (dp, StagedKeyed, 1),
    (dp, Dominated, 1),
    (dp, Thrifty, 1),
    (anytime_beam, Bounded, 1),
    (anytime_beam, StagedBounded, 1),
]


@pytest.mark.parametrize(("engine", "kind", "unit"), CASES)
def test_the_back_ends_choose_the_same_path(runs, engine, kind, unit):
    for seed in range(120):
        problem = kind(seed, random.Random(seed).choice([1, 1, 3]), unit)
        python, _, native = (engine(problem, "max", backend=name) for name in ("python", "native", "auto"))
        assert native.backend == "native"
        assert (native.value, native.states, native.actions) == (python.value, python.states, python.actions)
        assert runs[-1][0].same_order


@pytest.mark.parametrize("kind", [Keyed, Rounded])
def test_a_kernel_that_may_choose_another_says_so(runs, kind):
    dp(kind(1), "max", backend="native")
    assert runs[-1][0].same_order is False
