import multiprocessing
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from hypothesis import given

from problems import queens
from searchcore import InputError, Limits, Status, count_solutions
from searchcore.csp import CSP, AllDifferent
from searchcore.engines.trees import split
from tests.engines.trees.graphs import Grid, Line, Necklace, networks


@pytest.fixture(scope="module")
def threads():
    with ThreadPoolExecutor(2) as pool:
        yield pool


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        count_solutions(queens.problem(8), executor=pool, backend="python")
        yield pool


@pytest.fixture(params=["threads", "processes"])
def pool(request):
    return request.getfixturevalue(request.param)


@given(network=networks())
def test_parts_know_the_path_above_them(backend, threads, network):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(split.Team, "slice_seconds", lambda *_: 0)
        result = count_solutions(network, executor=threads, backend=backend)
    assert (result.value, result.optimal) == (len(network.simple_paths()), True)


@pytest.mark.parametrize("problem", [Grid(5), queens.problem(9), Necklace(6)], ids=repr)
def test_the_count_and_the_work_equal_one_workers(backend, pool, problem):
    alone, shared = (count_solutions(problem, executor=e, backend=backend) for e in (None, pool))
    assert (shared.status, shared.value, shared.optimal) == (Status.SOLVED, alone.value, True)
    assert (shared.stats.expanded, shared.backend) == (alone.stats.expanded, backend)


def test_a_csp_is_split_too(pool):
    csp = CSP()
    for name in range(6):
        csp.add_variable(name, range(6))
    csp.add(AllDifferent(range(6)))
    assert count_solutions(csp, executor=pool, backend="python").value == 720


def test_the_time_limit_is_for_the_whole(backend, pool):
    result = count_solutions(Grid(9), executor=pool, backend=backend, limits=Limits(seconds=0.3))
    assert (result.status, result.optimal) == (Status.LIMIT, False)
    assert "time limit of 0.3" in result.reason
    assert result.stats.seconds < 10  # a limit for each part would take over half a minute
    assert pool.submit(abs, -1).result(timeout=60) == 1


def test_cancelling_frees_the_workers(pool):
    cancel = threading.Event()
    threading.Timer(0.2, cancel.set).start()
    result = count_solutions(Grid(9), executor=pool, backend="python", limits=Limits(cancel=cancel))
    assert result.status is Status.CANCELLED
    assert pool.submit(time.sleep, 0).result(timeout=60) is None


def test_at_most_ends_an_endless_count(pool):
    result = count_solutions(queens.problem(16), 3, executor=pool, backend="python")
    assert (result.status, result.value, result.optimal) == (Status.SOLVED, 3, False)


def test_a_node_limit_stays_exact(threads):
    result = count_solutions(Grid(9), executor=threads, backend="python", limits=Limits(nodes=1_000))
    assert (result.status, result.stats.expanded) == (Status.LIMIT, 1_000)


def test_a_tree_that_never_branches(threads):
    assert count_solutions(Line(5_000), executor=threads, backend="python").value == 1
    with pytest.raises(InputError, match="negative"):
        count_solutions(Line(5, -1), executor=threads)


def test_auto_goes_native_though_every_part_is_short(threads, patient):
    result = count_solutions(queens.problem(12), executor=threads)
    assert (result.value, result.backend) == (14_200, "native")
