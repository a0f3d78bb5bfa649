"""The answers of the constraint engine, under every setting."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest

from searchcore import (
    InputError,
    Limits,
    Status,
    backtrack,
    bfs,
    count_solutions,
    dp,
    iter_solutions,
)
from searchcore.csp import (
    CSP,
    INFERENCES,
    VALUE_ORDERS,
    VARIABLE_ORDERS,
    Agree,
    AllDifferent,
    Constraint,
    Linear,
    Predicate,
    Table,
    solver,
)
from tests.csp.models import model, pigeons, queens, random_model

SETTINGS = list(itertools.product(INFERENCES, VARIABLE_ORDERS, VALUE_ORDERS))


@pytest.mark.parametrize(("inference", "variable_order", "value_order"), SETTINGS)
def test_brute_force_agrees_under_every_setting(backend, inference, variable_order, value_order):
    first = 8 * SETTINGS.index((inference, variable_order, value_order))
    for seed in range(first, first + 8):
        csp, solutions = random_model(
            seed, inference=inference, variable_order=variable_order, value_order=value_order
        )
        csp = csp.using(restarts=seed % 3 == 0, seed=seed if seed % 5 == 0 else None)
        counted, found = count_solutions(csp, backend=backend), backtrack(csp, backend=backend)
        assert (counted.value, counted.optimal, counted.backend) == (len(solutions), True, backend), seed
        assert found.solution in solutions if solutions else found.status is Status.UNSOLVABLE, seed


@pytest.mark.parametrize("inference", INFERENCES)
def test_input_order_gives_the_solutions_in_order(backend, inference):
    for seed in range(40):
        csp, solutions = random_model(seed, inference=inference, variable_order="input")
        assert list(iter_solutions(csp, backend=backend)) == solutions, seed


@pytest.mark.parametrize("inference", INFERENCES)
@pytest.mark.parametrize("objective", ["min", "max"])
def test_a_linear_objective_matches_brute_force(backend, inference, objective):
    for seed in range(30):
        csp, solutions = random_model(seed, inference=inference, restarts=seed % 2 == 0)
        chance = random.Random(seed)
        weights = {
            name: chance.choice([-3, -0.5, 0, 1, 2]) for name in csp.variables if chance.random() < 0.8
        }
        csp.set_objective(weights)
        values = [sum(w * solution[name] for name, w in weights.items()) for solution in solutions]
        result = backtrack(csp, objective=objective, backend=backend)
        if not solutions:
            assert result.status is Status.UNSOLVABLE
            continue
        best = min(values) if objective == "min" else max(values)
        assert (result.value, result.bound, result.optimal) == (best, best, True), seed
        assert values[solutions.index(result.solution)] == best


def test_a_stopped_optimisation_keeps_its_best_and_a_true_bound(backend):
    csp = queens(14)
    csp.set_objective({row: row % 3 + 1 for row in range(14)})
    result = backtrack(csp, objective="max", backend=backend, limits=Limits(nodes=300))
    assert (result.status, result.optimal, result.stats.expanded) == (Status.LIMIT, False, 300)
    assert result.value == sum((row % 3 + 1) * col for row, col in result.solution.items()) <= result.bound


def test_an_objective_must_be_set():
    with pytest.raises(InputError, match="set_objective"):
        backtrack(queens(4), objective="min")


def test_other_engines_run_a_model_as_a_problem():
    for seed in range(0, 60, 4):
        csp, solutions = random_model(seed, inference=INFERENCES[seed % 3])
        csp.set_objective(csp.variables)
        assert dp(csp, "count", backend="python").value == len(solutions)
        if solutions:
            assert bfs(csp, backend="python").solution in solutions
            assert dp(csp, "max", backend="python").value == max(sum(s.values()) for s in solutions)


@pytest.mark.parametrize("seed", range(6))
def test_colourings_match_the_chromatic_polynomial(backend, seed):
    graph = nx.gnp_random_graph(7, 0.5, seed)
    for colours in (2, 3, 4):
        # Colourings are ordered partitions into independent sets, which are the complement's cliques.
        independent = [frozenset(), *map(frozenset, nx.enumerate_all_cliques(nx.complement(graph)))]
        ways = {frozenset(): 1}
        for _ in range(colours):
            grown = {}
            for (used, count), more in itertools.product(ways.items(), independent):
                if used.isdisjoint(more):
                    grown[used | more] = grown.get(used | more, 0) + count
            ways = grown
        domains = dict.fromkeys(graph, "rgby"[:colours])
        for constraints in (
            [Predicate(lambda a, b: a != b, edge) for edge in graph.edges],
            [AllDifferent(clique) for clique in nx.find_cliques(graph)],
        ):
            counted = count_solutions(model(domains, *constraints), backend=backend).value
            assert counted == ways.get(frozenset(graph), 0)
            assert colours > 2 or bool(counted) == nx.is_bipartite(graph)


def test_the_grotzsch_graph_needs_four_colours(backend):
    graph = nx.mycielski_graph(4)
    edges = [AllDifferent(edge) for edge in graph.edges]
    assert (
        backtrack(model(dict.fromkeys(graph, range(3)), *edges), backend=backend).status is Status.UNSOLVABLE
    )
    colour = backtrack(model(dict.fromkeys(graph, range(4)), *edges), backend=backend).solution
    assert all(colour[a] != colour[b] for a, b in graph.edges)


def test_queens_by_offsets(backend):
    assert [count_solutions(queens(n), backend=backend).value for n in range(1, 9)] == [
        1,
        0,
        0,
        2,
        10,
        4,
        40,
        92,
    ]
    columns = backtrack(queens(70, variable_order="mrv", restarts=True), backend=backend).solution
    assert all(len({col + slope * row for row, col in columns.items()}) == 70 for slope in (0, 1, -1))


@pytest.mark.parametrize("as_predicate", [False, True])
def test_send_more_money(backend, as_predicate):
    weights = {"S": 1000, "E": 91, "N": -90, "D": 1, "M": -9000, "O": -900, "R": 10, "Y": -1}
    domains = {letter: range(letter in "SM", 10) for letter in weights}
    csp = model(domains, AllDifferent(weights))
    if as_predicate:
        csp = csp.given({"M": 1, "O": 0, "S": 9})
        csp.add(
            Predicate(lambda *v: sum(w * d for w, d in zip(weights.values(), v, strict=True)) == 0, weights)
        )
    else:
        csp.add(Linear(weights, "==", 0))
    assert list(iter_solutions(csp, backend=backend)) == [
        dict(zip("SENDMORY", (9, 5, 6, 7, 1, 0, 8, 2), strict=True))
    ]


def test_stronger_inference_searches_less(backend):
    nodes = [
        count_solutions(queens(7, inference=kind, variable_order="input"), backend=backend).stats.expanded
        for kind in INFERENCES
    ]
    assert nodes[0] > nodes[1] > nodes[2]


def test_hidden_singles_need_no_search(backend):
    csp = model({"a": [1, 2, 3], "b": [1, 2], "c": [1, 2]}, AllDifferent("abc"), Table("b", [(1,), (2,)]))
    assert csp.solution(csp.propagate(csp.initial())) == {"a": 3}
    assert count_solutions(csp.using(variable_order="input"), backend=backend).stats.expanded == 1


def test_restarts_stay_complete(backend, monkeypatch):
    monkeypatch.setattr(solver, "FIRST_PATIENCE", 2)
    result = backtrack(pigeons(5, restarts=True), backend=backend)
    assert result.status is Status.UNSOLVABLE
    assert result.stats.iterations > 3
    assert count_solutions(queens(8, restarts=True), backend=backend).value == 92
    csp = queens(8, restarts=True)
    csp.set_objective({0: 8, 1: 1})
    assert backtrack(csp, objective="max", backend=backend).value == 59


def test_a_seed_repeats_and_another_differs(backend):
    found = [backtrack(queens(12, seed=seed), backend=backend).solution for seed in (1, 1, 2, 3, -(10**30))]
    assert found[0] == found[1]
    assert len({tuple(solution.values()) for solution in found}) > 2


@pytest.mark.parametrize(("order", "first"), [("least_constraining", "b"), ("promise", "c"), ("score", "d")])
def test_value_orders(backend, order, first):
    csp = CSP(variable_order="input", value_order=order)
    csp.add_variable("x", "abcd", scores={"d": 2, "a": 1})
    for name, spared in (("y", (2, 9, 5, 1)), ("z", (2, 1, 4, 1))):
        csp.add_variable(name, range(9))
        csp.add(Table(["x", name], [(x, v) for x, n in zip("abcd", spared, strict=True) for v in range(n)]))
    assert backtrack(csp, backend=backend).solution["x"] == first


def test_a_sum_of_two_variables_has_a_say_in_the_value_order(backend):
    below = Linear({"x": 1, "y": -1}, ">", 0)
    csp = model(
        dict.fromkeys("xy", range(5)), below, variable_order="input", value_order="least_constraining"
    )
    assert backtrack(csp, backend=backend).solution["x"] == 4


def test_odd_models(backend):
    assert backtrack(CSP(), backend=backend).solution == {}
    assert count_solutions(model({}, Predicate(lambda: False, [])), backend=backend).value == 0
    assert (
        count_solutions(model({"a": [1]}, AllDifferent([]), Linear([], "<", 1)), backend=backend).value == 1
    )
    assert backtrack(model({"a": [], "b": [1]}), backend=backend).status is Status.UNSOLVABLE
    odd = model({None: [None, (), 0], (): [None], 0: [None, (), None]}, AllDifferent([None, (), 0]))
    assert list(iter_solutions(odd, backend=backend)) == [{None: 0, (): None, 0: ()}]
    kinds = backtrack(model({"a": [True], "b": [1.0], "c": np.arange(1, 2)}), backend=backend).solution
    assert list(map(type, kinds.values())) == [bool, float, int]


def test_sums_are_exact(backend):
    tenths = model({"a": [0.1, 0.4], "b": [0.2, 0.5]}, Linear("ab", "==", 0.3))
    assert list(iter_solutions(tenths, backend=backend)) == [{"a": 0.1, "b": 0.2}]
    huge = model(dict.fromkeys("ab", (0, 2**62, 2**70)), Linear({"a": 4, "b": 4}, "<=", 2**64))
    assert count_solutions(huge, backend=backend).value == 3


def test_wide_domains(backend):
    wide = dict.fromkeys("ab", range(1500))
    csp = model(
        wide, Linear({"a": 7, "b": -3}, "==", 5000), Agree("a", lambda v: v % 100, "b", lambda v: v % 100)
    )
    expected = [(a, (7 * a - 5000) // 3) for a in range(1500) if (7 * a - 5000) % 3 == 0]
    expected = [{"a": a, "b": b} for a, b in expected if 0 <= b < 1500 and a % 100 == b % 100]
    assert sorted(iter_solutions(csp, backend=backend), key=lambda s: s["a"]) == expected != []


def test_a_value_too_short_for_a_feature_agrees_with_nothing(backend):
    csp = model({"x": ["", "ab", "abc", "xyz"], "y": ["c", "", "zc"]}, Agree("x", 2, "y", -1))
    assert count_solutions(csp, backend=backend).value == 2


@pytest.mark.parametrize(
    "words",
    [
        ["ab", "ba", "bb"],
        ["ab", "b", "bab"],
        ["a\n", "\na", "aa"],
        ["aé", "éa"],
        ["aж", "жa"],
        ["", "a"],
        [""],
    ],
)
def test_agreement_on_letters(backend, words):
    pairs = [(x, y) for x, y in itertools.product(words, repeat=2) if x and y and x[0] == y[-1]]
    csp = model(dict.fromkeys("xy", words), Agree("x", 0, "y", -1), variable_order="input")
    assert [tuple(found.values()) for found in iter_solutions(csp, backend=backend)] == pairs


def test_a_predicate_is_never_answered_from_an_earlier_run(backend):
    wanted = [3]
    csp = model({"a": range(9)}, Predicate(lambda a: a == wanted[0], "a"))
    assert backtrack(csp, backend=backend).solution == {"a": 3}
    wanted[0] = 5
    assert backtrack(csp, backend=backend).solution == {"a": 5}


def test_an_error_in_a_users_constraint_comes_out(backend):
    class Broken(Constraint):
        def holds(self, a, b):
            return True

        def prune(self, domains):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        backtrack(model(dict.fromkeys("ab", range(3)), Broken("ab")), backend=backend)


def test_a_subclass_of_a_built_in_keeps_its_own_rule(backend):
    class Apart(AllDifferent):
        def holds(self, a, b):
            return abs(a - b) > 1

    class Mixin:
        holds = Apart.holds

    class Mixed(Mixin, AllDifferent):
        pass

    for kind, inference in [*itertools.product([Apart], INFERENCES), (Mixed, "arc")]:
        csp = model(dict.fromkeys("ab", range(3)), kind("ab"), inference=inference)
        assert count_solutions(csp, backend=backend).value == 2
