"""One search on many threads or workers gives what one thread gives, however the tree is cut."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import attrs
import pytest
from hypothesis import given

from searchcore import InputError, Limits, Problem, Status, backtrack, count_solutions, ida_star
from searchcore.csp import CSP, AllDifferent
from searchcore.engines.trees import slices, split
from searchcore.runtime.run import Run
from searchcore.runtime.workers.pool import Pool
from tests.engines.trees.graphs import Line, networks

MANY = 24
CALLS = {
    "count": count_solutions,
    "first": backtrack,
    "min": lambda problem, **options: backtrack(problem, objective="min", **options),
    "max": lambda problem, **options: backtrack(problem, objective="max", max_cost=90, **options),
    "ida_star": ida_star,
}


@pytest.fixture(scope="module")
def pool():
    with ThreadPoolExecutor(5) as executor:
        yield executor


@pytest.fixture
def workers(backend, pool):
    """Threads need compiled code, so the Python parts get an executor."""
    return {"backend": backend, **({"threads": MANY} if backend == "native" else {"executor": pool})}


@pytest.fixture
def finely(monkeypatch):
    """Every piece pauses after one expansion."""
    monkeypatch.setattr(split.Team, "slice_seconds", lambda *_: 0)
    monkeypatch.setattr(Run, "_next_stride", lambda *_: 1)


def answer(result):
    return result.status, result.value, result.optimal, result.bound, result.states, result.actions


@attrs.frozen
class Comb(Problem):
    """A lopsided tree: all but the last child at each depth of its `spine` are leaves, and a bush ends it.

    A state is its depth and its number, which outgrows any first packing. It raises an error at `trap`.
    """

    spine: int
    bush: int
    rarity: int = 7
    trap: int = -1

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state[0] == self.spine + self.bush and state[1] % self.rarity == self.rarity - 1

    def successors(self, state):
        depth, number = state
        if number == self.trap:
            raise KeyError(number)
        if depth < self.spine and number == 0:
            yield "leaf", (depth + 1, -2), 0
            yield "on", (depth + 1, 0), 0
        elif number >= 0 and depth < self.spine + self.bush:
            for way in range(3):
                yield way, (depth + 1, 3 * number + way), (number * 5 + way * 3 + depth) % 11 + 1


@pytest.mark.parametrize("name", ["count", "first", "min", "ida_star"])
@given(network=networks())
def test_random_graphs_cut_everywhere(name, workers, finely, network):
    alone, shared = CALLS[name](network, backend="python"), CALLS[name](network, **workers)
    assert answer(shared) == answer(alone)
    if name == "count":
        assert attrs.astuple(shared.stats)[:2] == attrs.astuple(alone.stats)[:2]


@pytest.mark.parametrize("name", CALLS)
def test_a_lopsided_tree(name, workers, monkeypatch):
    monkeypatch.setattr(split.Team, "slice_seconds", lambda *_: 0)
    monkeypatch.setattr(Run, "_next_stride", lambda *_: 200)
    problem = Comb(100, 9 if workers["backend"] == "native" else 7, 1009)
    alone, shared = CALLS[name](problem, backend="python"), CALLS[name](problem, **workers)
    assert answer(shared) == answer(alone)
    assert (shared.status, shared.backend) == (Status.SOLVED, workers["backend"])


def test_a_lopsided_tree_keeps_every_worker_busy(pool, monkeypatch):
    sizes = []

    def measured(walker, *args):
        report = slices.walk_slice(walker, *args)
        sizes.append(report.walked.counts[0])
        return report

    monkeypatch.setattr(slices, "_runner", lambda walker: slices.Runner(partial(measured, walker)))
    monkeypatch.setattr(split.Team, "slice_seconds", lambda *_: 0)
    monkeypatch.setattr(Run, "_next_stride", lambda *_: 100)
    busy, submit = [], split.Team.submit
    monkeypatch.setattr(
        split.Team, "submit", lambda team, *task: (busy.append(len(team)), submit(team, *task))
    )
    result = count_solutions(Comb(200, 8), executor=pool, backend="python")
    assert sum(sizes) == result.stats.expanded
    assert max(sizes) <= 200 and max(busy) == 4


def test_improvements_come_in_order_to_the_calling_thread(workers, finely):
    seen = []
    problem = Comb(3, 4)
    result = backtrack(
        problem,
        objective="min",
        on_improve=lambda r: seen.append((r.value, threading.get_ident())),
        **workers,
    )
    values = [value for _, value, _ in result.history]
    assert seen == [(value, threading.get_ident()) for value in values]
    assert values == sorted(set(values), reverse=True) and values[-1] == result.value


@pytest.mark.parametrize("name", ["count", "min", "ida_star"])
def test_a_limit_ends_every_thread(name, workers):
    before, cancel = threading.active_count(), threading.Event()
    endless = Comb(5, 38, 2**62)
    result = CALLS[name](endless, limits=Limits(seconds=0.1), **workers)
    assert (result.status, result.reason) == (Status.LIMIT, "time limit of 0.1 seconds reached")
    timer = threading.Timer(0.1, cancel.set)
    timer.start()
    assert CALLS[name](endless, limits=Limits(cancel=cancel), **workers).status is Status.CANCELLED
    timer.join()
    assert "executor" in workers or threading.active_count() <= before


def test_ctrl_c_ends_every_thread():
    count_solutions(Comb(5, 12), threads=MANY, backend="native")
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        count_solutions(Comb(5, 38), threads=MANY, backend="native")
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("searchcore")]


def test_an_error_is_raised_only_if_one_thread_would_meet_it(workers, finely):
    with pytest.raises(KeyError, match="25"):
        count_solutions(Comb(2, 5, 50, trap=25), **workers)
    with pytest.raises(KeyError, match="4"):
        backtrack(Comb(2, 5, 200, trap=4), **workers)
    late = Comb(2, 5, 50, trap=60)
    assert answer(backtrack(late, **workers)) == answer(backtrack(late, backend="python"))


@attrs.frozen
class Fatal(Comb):
    """The first worker to reach a certain state dies there."""

    marker: str = ""

    def is_goal(self, state):
        if state == (self.spine + 5, 100) and not os.path.exists(self.marker):
            open(self.marker, "w").close()
            os._exit(1)
        return Comb.is_goal(self, state)


@pytest.mark.parametrize(
    "make", [Pool, lambda n: ProcessPoolExecutor(n, multiprocessing.get_context("spawn"))]
)
def test_a_dead_workers_share_is_done_again(make, tmp_path):
    with make(2) as processes:
        result = count_solutions(
            Fatal(3, 7, marker=str(tmp_path / "died")), executor=processes, backend="python"
        )
    assert (tmp_path / "died").exists()
    assert answer(result) == answer(count_solutions(Comb(3, 7), backend="python"))


def test_processes_give_the_same_paths():
    with Pool(2) as processes:
        for name in "first", "min", "ida_star":
            shared = CALLS[name](Comb(20, 7, 1009), executor=processes, backend="python")
            assert answer(shared) == answer(CALLS[name](Comb(20, 7, 1009), backend="python"))


def test_a_tree_too_deep_to_pause(pool):
    assert backtrack(Line(20_000), executor=pool, backend="python").value == 20_000


def test_a_model_is_shared_too(workers):
    csp = CSP()
    for name in range(6):
        csp.add_variable(name, range(6))
    csp.set_objective({name: name * name % 5 - 2 for name in range(6)})
    csp.add(AllDifferent(range(6)))
    for objective in "min", "max":
        alone, shared = (
            backtrack(csp, objective=objective, **how) for how in ({"backend": "python"}, workers)
        )
        assert answer(shared)[:4] == answer(alone)[:4]
    assert sorted(backtrack(csp, **workers).solution.values()) == list(range(6))
    assert count_solutions(csp, **workers).value == 720


def test_what_keeps_a_search_on_one_thread(monkeypatch):
    monkeypatch.setattr(split, "Team", None)
    problem = Comb(3, 5)
    for options in (
        {"backend": "python"},
        {"observer": id},
        {"limits": Limits(nodes=10**6), "backend": "native"},
    ):
        assert count_solutions(problem, threads=0, **options).value == 3**5 // 7


@pytest.mark.parametrize("options", [{"threads": -1}, {"threads": 1.5}, {"executor": 2}])
def test_bad_arguments(options):
    for engine in count_solutions, backtrack, ida_star:
        with pytest.raises(InputError, match=next(iter(options))):
            engine(Comb(1, 1), **options)
