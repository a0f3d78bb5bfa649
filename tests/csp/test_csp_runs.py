"""Reusing a model, limits, iterating, observing, and mistakes."""

import itertools
import os
import pickle
import random
import subprocess
import sys
import threading

import numpy as np
import pytest

from searchcore import (
    InputError,
    Limits,
    SearchStopped,
    Status,
    backtrack,
    count_solutions,
    iter_solutions,
)
from searchcore.csp import (
    Agree,
    AllDifferent,
    Linear,
    Predicate,
    Table,
    solver,
)
from tests.csp.models import Increasing, model, pigeons, queens, random_model


def test_copies_share_nothing_that_changes(backend):
    csp = model(dict.fromkeys("abc", range(4)))
    assert count_solutions(csp, backend=backend).value == 64
    twin = csp.given({"a": 1})
    twin.add(Increasing("abc"))
    csp.add(AllDifferent("ab"))
    assert count_solutions(twin, backend=backend).value == 1
    assert count_solutions(pickle.loads(pickle.dumps(csp)), backend=backend).value == 48
    assert count_solutions(csp.given({"a": 9}), backend=backend).value == 0
    assert (
        count_solutions(csp.restricted({"c": [0, 1]}).restricted({"c": [1, 2]}), backend=backend).value == 12
    )


def test_a_restriction_may_be_a_range_of_any_length():
    csp = model({"a": (7, -1, "x", 2.0, 2.5), "b": range(20, 0, -5)})
    kept = csp.restricted({"a": range(10**30), "b": range(10, 10**12)}).domains()
    assert kept == {"a": {7, 2.0}, "b": {10, 15, 20}}


def test_many_sets_of_givens(backend):
    for seed in range(24):
        csp, solutions = random_model(seed, variable_order="mrv")
        chance, domains = random.Random(seed), csp.domains()
        givens = [
            {n: chance.choice([*sorted(domains[n]), 999]) for n in domains if chance.random() < 0.4}
            for _ in range(5)
        ]
        for given, answer in zip(givens, csp.solve_many(givens, backend=backend), strict=True):
            fitting = [solution for solution in solutions if given.items() <= solution.items()]
            assert answer in fitting if fitting else answer is None, seed


@pytest.mark.parametrize("seed", range(12))
def test_rows_of_all_different_models_match_brute_force(backend, seed):
    chance, names, width = random.Random(seed), range(7), 3 + seed % 2
    groups = [chance.sample(names, chance.randint(2, width)) for _ in range(chance.randint(1, 5))]
    csp = model(dict.fromkeys(names, range(width)), *map(AllDifferent, groups), variable_order="mrv")
    csp = csp.restricted({0: range(1, width)})
    grid = np.array(list(itertools.product(range(1, width + 1), repeat=7)))
    grid = grid[grid[:, 0] > 1]
    for a, b in (pair for group in groups for pair in itertools.combinations(group, 2)):
        grid = grid[grid[:, a] != grid[:, b]]
    rows = np.array([[chance.randint(1, width) * (chance.random() < 0.3) for _ in names] for _ in range(40)])
    found = csp.solve_rows(rows, at_most=30, backend=backend)
    for row, count, solution in zip(rows, found.counts, found.solutions.tolist(), strict=True):
        fitting = grid[((grid == row) | (row == 0)).all(axis=1)].tolist()
        assert count == min(len(fitting), 30)
        assert solution in (fitting or [[0] * 7])


@pytest.mark.parametrize("rows", [[[1, 2]], [[0, 0, 0, 5]], [[0, 0, -1, 0]], [[0.5] * 4], [[0] * 4, [0]], 3])
def test_bad_rows_are_refused(rows):
    with pytest.raises(InputError):
        queens(4).solve_rows(rows)


def test_limits(backend):
    hard = pigeons(14, variable_order="mrv")
    for nodes in (0, 50):
        result = backtrack(hard, backend=backend, limits=Limits(nodes=nodes))
        assert (result.status, result.stats.expanded, result.value) == (Status.LIMIT, nodes, None)
        assert result.partial[0] == hard.initial()
    assert count_solutions(hard, backend=backend, limits=Limits(seconds=0.05)).status is Status.LIMIT
    cancel = threading.Event()
    threading.Timer(0.05, cancel.set).start()
    assert backtrack(hard, backend=backend, limits=Limits(cancel=cancel)).status is Status.CANCELLED
    for limits in (Limits(nodes=50), Limits(seconds=0.05)):
        with pytest.raises(SearchStopped):
            list(iter_solutions(hard, backend=backend, limits=limits))
        with pytest.raises(SearchStopped):
            hard.solve_many([{}] * 9, backend=backend, limits=limits)
    assert all(queens(6).solve_many([{}] * 100, backend=backend, limits=Limits(nodes=30)))


def test_a_limit_holds_inside_one_long_propagation(backend):
    wide = dict.fromkeys("ab", range(10**15))
    csp = model(wide, Linear({"a": 1, "b": -1}, "<", 0), Linear({"a": 1, "b": -1}, ">", 0))
    assert backtrack(csp, backend=backend, limits=Limits(seconds=0.1)).status is Status.LIMIT


def test_an_iterator_does_not_look_far_ahead(backend):
    csp = model({"easy": [True, False], **dict.fromkeys(range(15), range(14))}, variable_order="input")
    csp.add(Predicate(lambda easy, last: not easy or last < 2, ["easy", 14]))
    for a, b in itertools.combinations(range(15), 2):
        csp.add(Predicate(lambda easy, x, y: x == 0 if easy else x != y, ["easy", a, b]))
    solutions = iter_solutions(csp, backend=backend, limits=Limits(nodes=20_000))
    assert [next(solutions)[14] for _ in range(2)] == [0, 1]


def test_a_search_as_deep_as_the_model_is_long(backend):
    length = 1200 if backend == "python" else 20_000
    chain = [AllDifferent([v, v + 1]) for v in range(length - 1)]
    csp = model(dict.fromkeys(range(length), "rgb"), *chain, variable_order="input")
    assert "".join(backtrack(csp, backend=backend).solution.values()) == "rg" * (length // 2)


def test_counting_stops_at_most(backend):
    result = count_solutions(model(dict.fromkeys(range(40), range(9))), 1000, backend=backend)
    assert (result.status, result.value, result.optimal) == (Status.SOLVED, 1000, False)


def test_auto_changes_back_end_in_the_middle_of_an_iteration(monkeypatch):
    count_solutions(queens(4), backend="native")  # Python would go on during a compile
    monkeypatch.setattr(solver, "SWITCH_WORK", 30_000)
    results = list(iter_solutions(queens(8), paths=True))
    assert len({tuple(result.solution.values()) for result in results}) == len(results) == 92
    assert (results[0].backend, results[-1].backend) == ("python", "native")


def test_the_parts_of_a_split_share_out_the_solutions():
    parts = queens(7)._split_tree(9)
    assert len(parts) >= 9
    assert sum(count_solutions(part, backend="python").value for part in parts) == 40


def test_an_observer_sees_each_choice_undone():
    events = []
    result = count_solutions(queens(5), observer=events.append)
    kinds = [event.kind for event in events]
    assert (kinds.count("goal"), result.backend) == (10, "python")
    assert kinds.count("expand") == kinds.count("backtrack") == result.stats.expanded


def test_no_answer_depends_on_the_hash_seed():
    script = """if True:
        import sys
        from searchcore import backtrack
        from searchcore.csp import CSP, AllDifferent
        csp = CSP(value_order="promise")
        for name in "wxyz":
            csp.add_variable(name, {"red", "green", "blue", "cyan", ("a", "b")})
        csp.add(AllDifferent(set("wxyz")))
        print(backtrack(csp).solution, "llvmlite" in sys.modules, "numpy" in sys.modules)
    """
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(outputs) == 1
    assert outputs.pop().split()[-2:] == [b"False", b"False"]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda csp: csp.add_variable("a", [1]),
        lambda csp: csp.add_variable("c", [[1]]),
        lambda csp: csp.add_variable("c", 5),
        lambda csp: csp.add_variable("c", range(10**30)),
        lambda csp: csp.add(AllDifferent("az")),
        lambda csp: csp.add(AllDifferent("aa")),
        lambda csp: csp.add(AllDifferent([["a"], ["b"]])),
        lambda csp: csp.add(AllDifferent("ab", [1])),
        lambda csp: csp.add(Table("ab", [(1,)])),
        lambda csp: csp.add(Linear("ab", "=<", 1)),
        lambda csp: csp.add(Linear("ab", "<", float("nan"))),
        lambda csp: csp.add(Predicate("ab", max)),
        lambda csp: csp.add(max),
        lambda csp: csp.using(inference="magic"),
        lambda csp: csp.using(order="mrv"),
        lambda csp: csp.given({"z": 1}),
        lambda csp: csp.set_objective("z"),
        lambda csp: csp.add(AllDifferent(5)),
        lambda csp: csp.add(Table("a", [1, 2])),
        lambda csp: csp.add(Table("a", [([1],)])),
        lambda csp: csp.given({"a": [1]}),
        lambda csp: csp.restricted({"a": 1}),
        lambda csp: csp.solve_many([{"a": [1]}]),
        lambda csp: backtrack(model(csp.domains(), Agree("a", 0, "b", 0))),
    ],
)
def test_mistakes_are_input_errors(mistake):
    with pytest.raises(InputError):
        mistake(model(dict.fromkeys("ab", range(3))))
