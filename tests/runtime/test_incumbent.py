"""The best answer so far, as parts on either back end announce it."""

import copy

import pytest

from searchcore import InputError, Limits, Status
from searchcore.parts.native.herald import Herald as NativeHerald
from searchcore.parts.python.herald import EVERY_ONE, Herald
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Halted, Run


def decode(snapshot):
    return snapshot[0], None, None, list(snapshot)


def count_down(herald, first, last):
    for value in range(first, last - 1, -1):
        herald.announce(value, 1, (first - value,), lambda: (value, -value))  # noqa: B023
    return last


def natively(line, first, last):
    return count_down(NativeHerald(line), first, last)


KERNEL = Kernel(natively)


def search(run, backend, first, last):
    if backend == "python":
        return count_down(Herald(run, decode), first, last)
    return KERNEL(run, NativeHerald.line(run, decode), first, last)


def new_run(on_improve=None):
    run = Run(None, Limits(seconds=600), None)
    run.best = Incumbent(on_improve)
    return run


@pytest.mark.parametrize("backends", [("python", "native"), ("native", "native"), ("native", "python")])
def test_a_search_that_starts_again_repeats_and_loses_nothing(backends):
    seen = []
    run = new_run(seen.append)
    search(run, backends[0], 9, 6)
    search(again := copy.copy(run), backends[1], 9, 4)
    search(again, backends[1], 9, 8)
    result = again.result(Status.LIMIT, (), 8, solution=[8, -8])
    assert [(each.value, each.solution, each.bound) for each in seen] == [
        (value, [value, -value], 1) for value in range(9, 3, -1)
    ]
    assert (result.value, result.solution, result.bound) == (4, [4, -4], 1)
    assert [entry[1:] for entry in result.history] == [(value, 1) for value in range(9, 3, -1)]


def test_a_kernel_that_is_cut_short_leaves_its_best():
    search(run := new_run(), "native", 9, 6)
    assert run.halted(Halted()).solution == [6, -6]


@pytest.mark.parametrize("backend", ["python", "native"])
def test_a_flood_of_improvements_is_thinned_and_ends_on_the_answer(backend):
    search(run := new_run(), backend, 300_000, 2)
    values = [value for _, value, _ in run.result(Status.SOLVED, (), 2, solution=[2, -2]).history]
    assert values[:EVERY_ONE] == list(range(300_000, 300_000 - EVERY_ONE, -1))
    assert values == sorted(set(values), reverse=True)
    assert values[-1] == 2
    assert len(values) < 100_000


def test_rounding_is_no_improvement():
    seen = []
    Herald(run := new_run(seen.append), decode).announce(0.1 + 0.2, None, (), lambda: (0.1 + 0.2,))
    assert [entry[1] for entry in run.result(Status.SOLVED, (), 0.3, optimal=True).history] == [0.3]
    assert len(seen) == 1


def test_on_improve_must_be_callable():
    with pytest.raises(InputError, match="on_improve"):
        Incumbent([])
