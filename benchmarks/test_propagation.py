"""Propagation: a Golomb ruler beside NuCS and CP-SAT, a user's propagator, large models, and limits."""

import random
from itertools import combinations
from time import perf_counter

import pytest

from searchcore import Limits, Status, backtrack, count_solutions
from searchcore.csp import CSP, AllDifferent, Constraint, Linear, NoOverlap

SHORTEST = [0, 0, 1, 3, 6, 11, 17, 25, 34, 44, 55]
"""The published length of the shortest ruler with so many marks."""


def distances(marks):
    """The range of the distance between each two marks, as in NuCS's own example."""
    pairs = list(combinations(range(marks), 2))
    longest = sum(range(len(pairs) - marks + 1, len(pairs) + 1))
    return {
        (i, j): range(SHORTEST[j - i + 1] if j - i < marks - 1 else len(pairs), longest + 1) for i, j in pairs
    }


def rules(marks):
    """The sums of that example: distances add up, leave room for the other marks, and are not mirrored."""
    length = 0, marks - 1
    for i, j in combinations(range(marks), 2):
        if i:
            yield {(0, i): 1, (i, j): 1, (0, j): -1}, "==", 0
        if (i, j) != length:
            yield {(i, j): 1, length: -1}, "<=", -sum(range(marks - (j - i)))
    yield {(0, 1): 1, (marks - 2, marks - 1): -1}, "<=", -1


def golomb(marks, strength="bounds"):
    csp = CSP(variable_order="input")
    for pair, values in distances(marks).items():
        csp.add_variable(pair, values)
    for rule in rules(marks):
        csp.add(Linear(*rule))
    csp.add(AllDifferent(csp.variables, strength=strength))
    csp.set_objective([(0, marks - 1)])
    return csp


def by_searchcore(marks):
    result = backtrack(golomb(marks), objective="min", backend="native")
    assert result.optimal
    return [0, *(result.solution[0, mark] for mark in range(1, marks))]


def by_cp_sat(marks):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    distance = {
        pair: model.new_int_var(values[0], values[-1], "") for pair, values in distances(marks).items()
    }
    for terms, relation, total in rules(marks):
        left = sum(weight * distance[pair] for pair, weight in terms.items())
        model.add(left == total if relation == "==" else left <= total)
    model.add_all_different(distance.values())
    model.minimize(distance[0, marks - 1])
    places = [distance[0, mark] for mark in range(1, marks)]
    model.add_decision_strategy(places, cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 0
    solver.parameters.search_branching = cp_model.FIXED_SEARCH
    assert solver.solve(model) == cp_model.OPTIMAL
    return [0, *map(solver.value, places)]


def nucs_solver():
    from nucs.examples.golomb.golomb_problem import GolombProblem, golomb_consistency_algorithm
    from nucs.solvers.backtrack_solver import BacktrackSolver
    from nucs.solvers.consistency_algorithms import register_consistency_algorithm

    algorithm = register_consistency_algorithm(golomb_consistency_algorithm)

    def solve(marks):
        problem = GolombProblem(marks)
        solver = BacktrackSolver(problem, consistency_algorithm=algorithm, log_level="ERROR")
        return [0, *solver.minimize(problem.length_idx, mode="PRUNE")[: marks - 1].tolist()]

    return solve


def test_golomb_ruler(race, marks=10):
    """All three get the model of NuCS's example, build it, and prove the optimum, on one core.

    NuCS also has that example's special pruning algorithm for rulers. Ours has only built-in constraints.
    """
    pytest.importorskip("nucs")
    pytest.importorskip("ortools")
    by_nucs = nucs_solver()
    by_nucs(6)  # Numba compiles
    answers = race(
        f"the shortest Golomb ruler of {marks} marks, proved",
        ours=lambda: by_searchcore(marks),
        peers={"NuCS, with its special pruning": lambda: by_nucs(marks), "CP-SAT": lambda: by_cp_sat(marks)},
        target=2,
        once=["CP-SAT"],
    )
    for ruler in answers.values():
        gaps = [b - a for a, b in combinations(ruler, 2)]
        assert (ruler[-1], len(set(gaps))) == (SHORTEST[marks], len(gaps))


class Peaceful(Constraint):
    """Two queens, so many rows apart, do not attack each other."""

    def __init__(self, upper, lower):
        super().__init__([upper, lower])
        self.apart = lower - upper

    def holds(self, a, b):
        return abs(a - b) not in (0, self.apart)

    def propagate(self, store):
        for me in 0, 1:
            if store.size(me) == 1:
                for step in -self.apart, 0, self.apart:
                    store.remove(1 - me, store.min(me) + step)


def test_a_users_propagator(race):
    """Counting 9-queens, with every constraint a user's class. Both sides run the same search."""
    csp = CSP()
    for row in range(9):
        csp.add_variable(row, range(9))
    for rows in combinations(range(9), 2):
        csp.add(Peaceful(*rows))
    answers = race(
        "count 9-queens with a user's propagator",
        ours=lambda: count_solutions(csp, backend="native"),
        peers={"the Python back end": lambda: count_solutions(csp, backend="python")},
        target=25,
    )
    assert {(result.value, result.reason) for result in answers.values()} == {(352, None)}


def test_a_sparse_colouring(figure):
    """Five colours and three edges a node need almost no backtracking. Preparing the model is included."""
    seconds = {}
    for nodes in 100, 2500, 10_000, 40_000:
        chance, csp = random.Random(1), CSP()
        for node in range(nodes):
            csp.add_variable(node, range(5))
        edges = [chance.sample(range(nodes), 2) for _ in range(3 * nodes)]
        for edge in edges:
            csp.add(AllDifferent(edge))
        result = backtrack(csp, backend="native")
        assert all(result.solution[a] != result.solution[b] for a, b in edges)
        seconds[nodes] = result.stats.seconds
    for nodes in 2500, 10_000, 40_000:
        figure(f"colour a sparse graph of {nodes:,} nodes", seconds[nodes])


@pytest.mark.parametrize("backend", ["python", "native"])
def test_how_soon_a_propagator_stops(figure, backend):
    """One run of edge finding on 30,000 tasks takes billions of steps."""
    for tasks in range(3), range(30_000):
        csp = CSP()
        for task in tasks:
            csp.add_variable(task, range(10**6))
        csp.add(NoOverlap(tasks, [1] * len(tasks)))
        started = perf_counter()
        result = backtrack(csp, backend=backend, limits=Limits(seconds=1))
    assert result.status is Status.LIMIT
    figure(
        f"the wait after a time limit inside one propagator, {backend}",
        perf_counter() - started - 1,
        at_most=0.2,
    )
