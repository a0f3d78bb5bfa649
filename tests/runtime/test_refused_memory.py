"""When the system refuses a kernel memory, every engine reports a limit in its own way."""

from functools import partial

import pytest

import searchcore
from searchcore import PatternDatabase, Problem, SearchStopped, Status
from searchcore.csp import CSP, AllDifferent
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import OutOfMemory
from tests.engines.paths.graphs import ENGINES


class Line(Problem):
    def initial(self):
        return 0

    def is_goal(self, state):
        return state == 3

    def goals(self):
        return [3]

    def successors(self, state):
        yield "on", state + 1, 1

    def predecessors(self, state):
        if state:
            yield "on", state - 1, 1

    def key_range(self):
        return 4


def pair():
    csp = CSP()
    for name in "ab":
        csp.add_variable(name, range(3))
    csp.add(AllDifferent(["a", "b"]))
    return csp


@pytest.fixture(autouse=True)
def refusing(monkeypatch):
    def refuse(*args, **constants):
        raise OutOfMemory

    monkeypatch.setattr(Kernel, "call", refuse)


@pytest.mark.parametrize(
    ("engine", "problem"),
    [
        *((engine, Line()) for engine in (*ENGINES, searchcore.dp)),
        *((e, each) for e in (searchcore.backtrack, searchcore.count_solutions) for each in (Line(), pair())),
    ],
)
def test_an_engine_with_a_result_gives_a_limit(engine, problem):
    result = engine(problem, backend="native")
    assert (result.status, result.value) == (Status.LIMIT, None)
    assert "refused the search more memory" in result.reason


@pytest.mark.parametrize(
    "call",
    [
        partial(searchcore.explore, Line()),
        partial(searchcore.all_shortest, Line()),
        partial(PatternDatabase, Line(), store=False),
        partial(pair().solve_many, [{"a": 0}]),
        partial(pair().solve_rows, [[1, 0]]),
        lambda backend: list(searchcore.iter_solutions(Line(), backend=backend)),
        lambda backend: list(searchcore.iter_solutions(pair(), backend=backend)),
    ],
)
def test_the_others_raise(call):
    with pytest.raises(SearchStopped, match="refused the search more memory") as caught:
        call(backend="native")
    assert caught.value.result.status is Status.LIMIT
