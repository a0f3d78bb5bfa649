import itertools
import multiprocessing
import os
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from searchcore import InputError, Limits, Problem, Status, astar, bfs, solve_all
from searchcore.runtime.workers import pipeline
from searchcore.runtime.workers.batch import ordered_map
from searchcore.runtime.workers.pool import Pool
from tests.cli.jugs import Jugs
from tests.cli.running import wait_until

EXECUTORS = {
    "threads": ThreadPoolExecutor,
    "processes": lambda workers: ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")),
    "pool": Pool,
}


@pytest.fixture(scope="module", params=["none", *EXECUTORS])
def executor(request):
    if request.param == "none":
        yield None
    else:
        with EXECUTORS[request.param](2) as executor:
            yield executor


def test_results_come_in_input_order(executor):
    targets = [900, *range(60), 700, 3]
    results = solve_all((Jugs(1, 999, target) for target in targets), astar, executor, backend="python")
    assert [result.value for result in results] == [2 * target for target in targets]


def test_no_problems(executor):
    assert list(solve_all([], bfs, executor)) == []


def test_an_engine_by_name_with_arguments_and_limits(executor):
    problems = [Jugs(3, 5, 4), Jugs(1, 999, 900), Jugs(3, 5, 3)]
    results = solve_all(problems, "astar", executor, limits=Limits(nodes=100), max_cost=7)
    assert [result.status for result in results] == [Status.UNSOLVABLE, Status.UNSOLVABLE, Status.SOLVED]
    results = solve_all(problems, "astar", executor, limits=Limits(nodes=100))
    assert [result.status for result in results] == [Status.SOLVED, Status.LIMIT, Status.SOLVED]


def test_a_local_class_and_a_lambda_travel(executor):
    class Shifted(Jugs):
        def is_goal(self, state):
            return state.large == self.target + shift

    shift = 1
    assert [each.value for each in solve_all([Shifted(3, 5, 3)], lambda p: bfs(p), executor)] == [8]


class Lookup:
    def __init__(self):
        self.words = [str(number) for number in range(10_000)]
        self.uses = 0


def test_a_worker_keeps_one_copy_of_a_large_attribute_between_tasks():
    def use(problem):
        problem.small.uses += 1
        return problem.small.uses

    lookup = Lookup()
    with Pool(1) as pool:
        assert list(ordered_map(use, [Jugs(lookup, 0, n) for n in range(4)], pool, batch=1)) == [1, 2, 3, 4]


def test_an_endless_input_is_read_only_a_bounded_way_ahead(executor):
    numbers = itertools.count()
    results = ordered_map(lambda n: time.sleep(0.3 * (n == 0)) or n, numbers, executor, batch=5)
    assert list(itertools.islice(results, 3)) == [0, 1, 2]
    results.close()
    assert next(numbers) <= 5 * (2 * pipeline.TASKS_AHEAD + 3)


def test_an_error_is_raised_in_its_turn(executor):
    def broken_reader():
        yield from [Jugs(3, 5, 4)] * 50
        raise InputError("torn", 51)

    for problems, words in [
        (broken_reader(), "line 51: torn"),
        ([Jugs(3, 5, 4)] * 50 + ["oops"] * 9, "oops"),
    ]:
        results = solve_all(problems, bfs, executor)
        assert [result.value for result in itertools.islice(results, 50)] == [8] * 50
        with pytest.raises(InputError, match=words):
            next(results)


def test_a_task_that_turns_slow_is_split_and_keeps_its_order(monkeypatch):
    monkeypatch.setattr(pipeline, "TASK_SECONDS", 0.001)
    with ThreadPoolExecutor(2) as threads:
        results = ordered_map(lambda n: time.sleep(0.005 * (n % 500 < 10)) or n, range(3000), threads)
        assert list(results) == list(range(3000))


def test_workers_share_one_compile(tmp_path, monkeypatch):
    def together(problem):
        dump = os.environ["SEARCHCORE_DUMP"] = str(tmp_path / f"{os.getpid()}.ll")  # written by a compile
        (tmp_path / f"ready-{os.getpid()}").touch()
        wait_until(lambda: len(list(tmp_path.glob("ready-*"))) == 2)
        return bfs(problem, backend="native").value, os.path.exists(dump)

    monkeypatch.setenv("SEARCHCORE_CACHE_DIR", str(tmp_path / "cache"))
    with Pool(2) as pool:
        assert sorted(ordered_map(together, [Jugs(3, 5, 4)] * 2, pool)) == [(8, False), (8, True)]


class Endless(Problem):
    def initial(self):
        return 0

    def is_goal(self, state):
        return False

    def successors(self, state):
        time.sleep(0.001)
        yield "on", state + 1, 1


def test_cancel_reaches_the_workers(executor):
    cancel = threading.Event()
    problems = [Jugs(3, 5, 4)] + [Endless()] * 9
    results = solve_all(problems, bfs, executor, backend="python", limits=Limits(seconds=100, cancel=cancel))
    assert next(results).value == 8
    threading.Timer(0.1, cancel.set).start()
    assert [result.status for result in results] == [Status.CANCELLED] * 9
    if executor is not None:
        assert executor.submit(abs, -1).result(timeout=30) == 1
