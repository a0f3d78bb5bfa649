"""Every engine for models agrees with brute force, and so with CP-SAT, on random mixed models."""

import pytest

from searchcore import Status, backtrack, count_solutions
from searchcore.csp import cp_sat, lns, min_conflicts
from tests.csp.engines.mixed import mixed

SEEDS = range(150)


def assert_is_best(result, seed, objective):
    _, solutions, values = mixed(seed)
    if not solutions:
        assert result.status is Status.UNSOLVABLE, seed
        return
    best = {"min": min, "max": max}[objective](values)
    assert (result.status, result.optimal) == (Status.SOLVED, True), seed
    assert result.value == result.bound == best == values[solutions.index(result.solution)], seed


def test_the_models_are_varied():
    models = list(map(mixed, SEEDS))
    assert 10 < sum(not model.solutions for model in models) < len(models) / 2
    assert len({type(constraint) for model in models for constraint in model.csp.constraints}) == 12


def test_counts(backend):
    for seed in SEEDS:
        assert count_solutions(mixed(seed).csp, backend=backend).value == len(mixed(seed).solutions), seed


@pytest.mark.parametrize("engine", [backtrack, lns])
def test_optima(engine, backend):
    for seed in SEEDS:
        for objective in "min", "max":
            assert_is_best(engine(mixed(seed).csp, objective=objective, backend=backend), seed, objective)


def test_cp_sat_has_the_same_counts_and_optima():
    for seed in SEEDS:
        csp, solutions, _ = mixed(seed)
        assert cp_sat(csp, "count").value == len(solutions), seed
        assert cp_sat(csp).solution in (solutions or [None]), seed
        for objective in "min", "max":
            assert_is_best(cp_sat(csp, objective), seed, objective)


def test_min_conflicts_finds_a_solution_where_there_is_one_and_the_same_on_both_back_ends():
    for seed in SEEDS:
        csp, solutions, _ = mixed(seed)
        steps = 20_000 if solutions else 100
        python, native = (min_conflicts(csp, seed, steps=steps, backend=b) for b in ("python", "native"))
        assert python.solution in (solutions or [None]), seed
        assert python.status is (Status.SOLVED if solutions else Status.LIMIT), seed
        assert (python.solution, python.partial) == (native.solution, native.partial), seed
        assert python.stats.expanded == native.stats.expanded, seed
