"""`min_conflicts` on models too large for brute force, and under limits."""

import itertools
import random
import threading

import pytest

from searchcore import InputError, Limits, Status
from searchcore.csp import Element, Linear, NoOverlap, Predicate, Regular, min_conflicts
from tests.csp.engines.schedules import Roster
from tests.csp.models import model, pigeons, queens


def test_queens(backend):
    n = 1000 if backend == "native" else 60
    result = min_conflicts(queens(n), backend=backend)
    assert (result.backend, result.optimal) == (backend, False)
    assert all(len({col + slope * row for row, col in result.solution.items()}) == n for slope in (0, 1, -1))


def test_a_roster(backend):
    roster = Roster(0)
    result = min_conflicts(roster, backend=backend)
    assert result.value == roster.checked_cost(result.solution)


def test_a_shared_predicate_is_asked_once_about_each_pair_of_values(backend):
    asked, chance = [], random.Random(0)

    def differ(a, b):
        asked.append((a, b))
        return a != b

    edges = [pair for pair in (chance.sample(range(300), 2) for _ in range(700)) if (pair[0] - pair[1]) % 3]
    csp = model(dict.fromkeys(range(300), "rgb"), *(Predicate(differ, edge) for edge in edges))
    colours = min_conflicts(csp, backend=backend).solution
    assert all(colours[a] != colours[b] for a, b in edges)
    assert len(asked) == 9


def test_constraints_too_large_for_tables(backend):
    letters, wide = range(30), range(10**6)
    csp = model(
        dict.fromkeys(letters, "ab") | {"x": wide, "y": wide},
        Regular(letters, {0: {"a": 1}, 1: {"b": 0}}, 0, [0]),
        Linear({"x": 1, "y": 1}, "==", 123_457),
        NoOverlap(["x", "y"], [1000, 1000]),
    )
    found = min_conflicts(csp, backend=backend).solution
    assert "".join(map(found.get, letters)) == "ab" * 15
    assert found["x"] + found["y"] == 123_457
    assert abs(found["x"] - found["y"]) >= 1000


def test_sums_beyond_64_bits_are_exact(backend):
    csp = model({"a": range(5), "b": range(5)}, Linear({"a": 2**70, "b": 1}, "==", 2**71 + 3))
    assert min_conflicts(csp, backend=backend).solution == {"a": 2, "b": 3}


def test_the_seed_decides():
    answers = [min_conflicts(queens(12), seed).solution for seed in (1, 1, 2)]
    assert answers[0] == answers[1] != answers[2]


def test_it_gives_up_without_claiming_a_proof(backend):
    result = min_conflicts(pigeons(3), steps=500, backend=backend)
    assert (result.status, result.solution, result.stats.expanded) == (Status.LIMIT, None, 500)
    assert "500 steps" in result.reason
    assert len(pigeons(3).solution(result.partial[-1])) == 4


def test_it_ends_by_default():
    assert min_conflicts(pigeons(3), backend="native").stats.expanded == 100_000


def test_limits(backend):
    assert min_conflicts(pigeons(3), backend=backend, limits=Limits(nodes=77)).stats.expanded == 77
    assert "time limit" in min_conflicts(pigeons(3), backend=backend, limits=Limits(seconds=0.05)).reason
    cancel, calls = threading.Event(), itertools.count()
    never = Predicate(lambda *_: next(calls) == 100 and cancel.set(), range(30))
    csp = model(dict.fromkeys(range(30), range(9)), never)
    assert min_conflicts(csp, backend=backend, limits=Limits(cancel=cancel)).status is Status.CANCELLED
    assert next(calls) == 101


def test_a_predicates_exception_gets_out(backend):
    with pytest.raises(ZeroDivisionError):
        min_conflicts(model({"a": [0]}, Predicate(lambda a: 1 / a, "a")), backend=backend)


def test_trivial_models(backend):
    assert min_conflicts(model({}), backend=backend).solution == {}
    assert min_conflicts(model({"a": []}), backend=backend).status is Status.UNSOLVABLE
    assert min_conflicts(model({}, Linear([], "==", 1)), backend=backend).status is Status.UNSOLVABLE
    csp = model({"i": range(3), "v": "xyz"}, Element("i", "abz", "v"))
    assert min_conflicts(csp, backend=backend).solution == {"i": 2, "v": "z"}


@pytest.mark.parametrize("arguments", [{"steps": -1}, {"steps": 1.5}, {"seed": "x"}])
def test_bad_arguments(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        min_conflicts(queens(4), **arguments)


def test_an_observer_sees_each_step_of_the_same_search():
    events, csp = [], queens(10)
    result = min_conflicts(csp, observer=events.append)
    assert result.solution == min_conflicts(csp).solution == csp.solution(events[-1].state)
    assert [e.depth for e in events if e.kind == "expand"] == list(range(1, result.stats.expanded + 1))
    costs = [event.details["cost"] for event in events if event.kind == "goal"]
    assert costs == sorted(set(costs), reverse=True)
    assert costs[-1] == 0
