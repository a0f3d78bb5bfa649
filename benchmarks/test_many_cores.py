"""One search on two threads, beside one; and a projection to many more from the sizes of its subtrees."""

import heapq
import itertools
import random
import time
from functools import partial

import pytest

from benchmarks.plain_tiles import GOAL, Fifteen
from benchmarks.time_windows import TimeWindows, read
from searchcore import Problem, anytime_beam, backtrack, ida_star
from searchcore.engines.trees import slices, split
from searchcore.parts.python.position import Start
from searchcore.runtime.run import Run
from searchcore.runtime.workers.crew import Done
from searchcore.runtime.workers.pool import Pool
from tests.data import DATA
from tests.engines.dp.recurrences import cities


class Salesman(Problem):
    """A state is the cities visited, the last of them, and the least that entering the others can cost."""

    def __init__(self, count):
        self.distance = cities(count, seed=1)
        self.nearest = [sorted(range(count), key=row.__getitem__)[1:] for row in self.distance]
        self.least = [row[near[0]] for row, near in zip(self.distance, self.nearest, strict=True)]

    def initial(self):
        return 0, 0, sum(self.least)

    def is_goal(self, state):
        return state[0] & 1 == 1

    def successors(self, state):
        visited, last, rest = state
        for city in self.nearest[last]:
            if not visited >> city & 1 and (city or visited == (1 << len(self.least)) - 2):
                yield city, (visited | 1 << city, city, rest - self.least[city]), self.distance[last][city]

    def heuristic(self, state):
        return state[2]


def scrambled(seed):
    rng, tiles = random.Random(seed), GOAL
    for _ in range(300):
        tiles = rng.choice(list(Fifteen(GOAL).successors(tiles)))[1]
    return tiles


SEARCHES = {
    "IDA*, a plain 15-puzzle": partial(ida_star, Fifteen(scrambled(13)), backend="native"),
    "branch and bound, a plain tour": partial(backtrack, Salesman(16), objective="min", backend="native"),
}


def value_of(name):
    return SEARCHES[name]().value


@pytest.mark.parametrize("name", SEARCHES)
def test_two_threads(race, figure, name):
    """The ceiling is what this machine gains by running the whole search twice at once, in two processes."""
    search, both = SEARCHES[name], "two processes, a whole search each"
    with Pool(2) as pool:
        peers = {"one thread": lambda: search().value, both: lambda: min(pool.map(value_of, [name] * 2))}
        answers = race(f"{name}, two threads", lambda: search(threads=2).value, peers, {"one thread": 1.6}, 4)
    assert len(set(answers.values())) == 1
    if race.seconds:
        figure(
            f"{name}: the ceiling for two threads", 2 * race.seconds["one thread"] / race.seconds[both], "x"
        )


@pytest.mark.skipif(not (DATA / "tsptw").is_dir(), reason="the public instances are absent")
def test_a_beam_on_two_threads(race):
    tour = TimeWindows(*read(DATA / "tsptw" / "rc_205.3.txt"))
    search = partial(anytime_beam, tour, backend="native")
    work = "anytime_beam, time windows, two threads"
    answers = race(work, lambda: search(threads=2).value, {"one thread": lambda: search().value}, rounds=3)
    assert answers["searchcore"] == pytest.approx(answers["one thread"])


class Simulation(split.Team):
    """The real scheduler on imaginary threads. Each slice is really searched, for as many nodes as fit in it.

    A node takes `node_seconds`, and each slice holds the GIL for `serial_seconds`.
    """

    node_seconds = serial_seconds = now = 0.0
    slices = 0

    def __init__(self, *args):
        super().__init__(*args)
        self._is_cold, self._ending, self._numbers = False, [], itertools.count()

    def __len__(self):
        return len(self._ending)

    def clock(self):
        return self.now

    def submit(self, share, task):
        run, cls = Run(self._run.problem, None, None), type(self)
        run.backend, run.best = "native", slices.private_best(task.query)
        run.due = run.look_at = budget = max(1, int(task.seconds / cls.node_seconds))
        start = Start(task.piece, over=lambda: run.expanded >= budget, rival=task.query.rival, ties=task.ties)
        walked = self._work(run, task.query, start)
        cls.now, cls.slices = cls.now + cls.serial_seconds, cls.slices + 1
        done = Done(share, slices.Report(walked, walked.route, "native", None), None)
        heapq.heappush(
            self._ending, (cls.now + walked.counts[0] * cls.node_seconds, next(self._numbers), done)
        )

    def collect(self):
        cls = type(self)
        cls.now = max(cls.now, self._ending[0][0])
        while self._ending and self._ending[0][0] <= cls.now:
            yield heapq.heappop(self._ending)[2]


@pytest.mark.parametrize("name", SEARCHES)
def test_projection(figure, monkeypatch, name):
    """The tree is the one above, with each node taken to be so dear that one thread needs a minute, or ten.

    Efficiency is one thread's time over the workers' time together, so it counts nodes searched in vain. It
    leaves out what real cores lose by sharing memory and caches.
    """
    search = SEARCHES[name]
    search(threads=2)
    alone, cpu_seconds = _timed(search)

    def simulated(workers, seconds, serial_seconds):
        settings = {"node_seconds": seconds / alone.stats.expanded, "serial_seconds": serial_seconds}
        monkeypatch.setattr(split, "Team", team := type("Team", (Simulation,), settings))
        result, spent = _timed(partial(search, threads=workers))
        assert (result.value, result.actions) == (alone.value, alone.actions)
        return team, spent - cpu_seconds * result.stats.expanded / alone.stats.expanded

    team, extra = simulated(16, 60, 0)
    figure(f"{name}: the cost of handing out a slice", serial_seconds := max(0, extra) / team.slices)
    for workers, seconds in (16, 60), (256, 60), (256, 600):
        efficiency = seconds / (workers * simulated(workers, seconds, serial_seconds)[0].now)
        work = f"{name}: projected efficiency on {workers} threads, if one needs {seconds} s"
        figure(work, f"{efficiency:.0%} (a projection)")


def _timed(search):
    started = time.process_time()
    return search(), time.process_time() - started
