"""Native code that is slower than Python, or needs far more memory; and what keeps its memory small."""

import functools

import pytest

from searchcore import Limits, NotCompilable, Problem, Status, bfs, dp, explore
from searchcore.compiler.link import scratch
from searchcore.runtime import race, trial


class Line(Problem):
    def __init__(self, end, size=0):
        self.end, self.size = end, size

    def initial(self):
        return 0

    def is_goal(self, n):
        return n == self.end

    def successors(self, n):
        yield "on", n + 1, self.weight(n)


@pytest.fixture
def eager(monkeypatch, patient):
    monkeypatch.setattr(race, "SWITCH_SECONDS", 0.01)


@functools.cache
def toll(size):
    n = 0
    for i in range(size):
        n = (n * 31 + i) % 1_000_003
    return 1 + (n < 0)


def test_slower_code_is_given_up(eager, monkeypatch):
    """Python's cache is full from earlier, and the kernel has to fill its own."""

    class Tolls(Line):
        def weight(self, n):
            return toll(self.size)

    monkeypatch.setattr(race, "_TRIAL_SECONDS", 0.001)
    monkeypatch.setattr(race, "_RETRIAL", 1e9)
    # One pause in Python's first few nodes would make it look slow, so its usual pace is given.
    monkeypatch.setattr(race, "_TRIAL_SHARE", 0)
    monkeypatch.setattr(race, "Pace", lambda _, size: trial.Pace(2e-6, size))
    toll(6_000_000)
    result = bfs(Tolls(100_000, 6_000_000))
    assert (result.value, result.backend, result.reason) == (100_000, "python", trial.SLOWER)


def test_it_is_taken_up_again_if_python_slows_down_too(eager):
    class Dearer(Line):
        def weight(self, n):
            for i in range(self.size if n > 50_000 else 0):
                n = (n * 31 + i) % 1_000_003
            return 1 + (n < 0)

    result = bfs(Dearer(-1, 20_000), limits=Limits(nodes=54_000))
    assert (result.backend, result.reason) == ("native", "nodes limit of 54000 reached")


class Litter(Line):
    """Python frees each list at once, and a kernel only when the step ends."""

    def weight(self, n):
        return 1 + (n == self.end - 1 and sum(([i] * 10_000)[n % 9] for i in range(self.size)) < 0)


def test_scratch_memory_grows_and_is_given_back():
    assert bfs(Litter(9, 1000), backend="native").value == 9
    assert {space.size for space in scratch.idle} == {scratch.FIRST_BYTES}


def test_scratch_memory_counts_towards_the_limit(eager):
    limits = Limits(memory_mb=60)
    result = bfs(Litter(9, 5000), backend="native", limits=limits)
    assert (result.status, result.reason) == (Status.LIMIT, "memory limit of 60 MB reached")
    result = bfs(Litter(30_000, 5000), limits=limits)
    assert (result.value, result.backend) == (30_000, "python")
    assert result.reason in (trial.LARGER, trial.SLOWER)


def test_scratch_memory_has_an_end(monkeypatch):
    monkeypatch.setattr(scratch, "MOST_BYTES", scratch.FIRST_BYTES)
    with pytest.raises(NotCompilable, match="scratch memory"):
        bfs(Litter(9, 1000), backend="native")


class FewLong(Problem):
    """All the rows of bits up to a depth. Two of the last lead to one very long state."""

    def __init__(self, depth, copies):
        self.depth, self.copies = depth, copies

    def initial(self):
        return ()

    def is_goal(self, row):
        return row == (1, 0, 1) * self.depth

    def successors(self, row):
        if len(row) < self.depth:
            yield 0, (*row, 0), 1
            yield 1, (*row, 1), 1
        elif len(row) == self.depth and sum(row[1:]) == self.depth - 1:
            yield 2, (1, 0, 1) * self.copies, 1
        elif len(row) > 3 * self.depth:
            yield 3, row[: 3 * self.depth], 1


def test_one_long_state_does_not_widen_the_others():
    result = bfs(FewLong(17, 10_000), backend="native", limits=Limits(memory_mb=80))
    assert (result.value, len(result.states[-2]), result.stats.stored) == (19, 30_000, 2**18 + 1)


@pytest.mark.parametrize("copies", [7, 500])
def test_long_states_are_found_again(copies):
    problem = FewLong(6, copies)
    assert dp(problem, "count", backend="native").value == 2
    native, python = (dict(explore(problem, backend=name).items()) for name in ("native", "python"))
    assert native == python
