"""Long ranges, the constraints for scheduling, and what a search does with an objective."""

import itertools
import random
import tracemalloc

import pytest

from searchcore import InputError, Limits, Status, backtrack, count_solutions, dp
from searchcore.csp import (
    AllDifferent,
    Count,
    Cumulative,
    Element,
    Implies,
    Linear,
    NoOverlap,
    Predicate,
    Regular,
    Table,
)
from tests.csp.models import model, queens, random_model


def one_machine(seed, **settings):
    """Tasks with release times and delivery times, and the least makespan over every order of them."""
    chance = random.Random(seed)
    tasks = [(chance.randint(0, 300), chance.randint(1, 90), chance.randint(0, 300)) for _ in range(6)]
    domains = {task: range(release, 2000) for task, (release, _, _) in enumerate(tasks)}
    csp = model(
        {**domains, "end": range(3000)}, NoOverlap(domains, [time for _, time, _ in tasks]), **settings
    )
    for task, (_, time, delivery) in enumerate(tasks):
        csp.add(Linear({"end": 1, task: -1}, ">=", time + delivery))
    csp.set_objective(["end"])

    def makespan(order):
        now = end = 0
        for release, time, delivery in order:
            now = max(now, release) + time
            end = max(end, now + delivery)
        return end

    return csp, min(map(makespan, itertools.permutations(tasks)))


def test_one_machine_is_scheduled_as_well_as_any_order(backend):
    for seed in range(8):
        csp, least = one_machine(seed, restarts=seed % 2 == 0)
        result = backtrack(csp, objective="min", backend=backend)
        assert (result.value, result.optimal) == (least, True), seed


def test_a_shared_resource_has_a_schedule_before_any_dead_end(backend):
    chance = random.Random(0)
    durations, demands = ([chance.randint(1, 9) for _ in range(25)] for _ in range(2))
    csp = model(dict.fromkeys([*range(25), "end"], range(250)), Cumulative(range(25), durations, demands, 18))
    for task, following in [*((task, "end") for task in range(25)), *((t, t + 5) for t in range(20))]:
        csp.add(Linear({following: 1, task: -1}, ">=", durations[task]))
    csp.set_objective(["end"])
    better = []
    backtrack(csp, objective="min", backend=backend, limits=Limits(nodes=26), on_improve=better.append)
    assert (better[0].stats.pruned, better[0].value) == (
        0,
        max(better[0].solution[t] + durations[t] for t in range(25)),
    )


def test_splitting_finds_a_value_in_a_long_range_in_few_steps(backend):
    csp = model(
        {"a": range(10**15), "b": range(-(10**15), 0)}, Linear({"a": 3, "b": 7}, "==", 1), value_order="split"
    )
    csp.set_objective(["a"])
    result = backtrack(csp, objective="max", backend=backend, limits=Limits(nodes=200))
    a = next(a for a in range(10**15 - 1, 0, -1) if (3 * a - 1) % 7 == 0)
    assert (result.solution, result.optimal) == ({"a": a, "b": (1 - 3 * a) // 7}, True)


def test_long_ranges_take_no_memory_and_act_as_sets(backend):
    csp = model({v: range(v, 10**9, 1 + v % 2) for v in range(50)}, Linear(range(50), "==", 10**10))
    backtrack(csp, backend=backend)
    tracemalloc.start()
    result = backtrack(csp.restricted({0: range(5, 10**8), 2: [7, 8, "x"]}), backend=backend)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20
    assert (sum(result.solution.values()), result.solution[0], result.solution[2]) == (10**10, 5, 7)
    domain = result.states[0].domains[1]
    assert (len(domain), 3.0 in domain, 4 in domain, "x" in domain) == (5 * 10**8, True, False, False)


def test_holes_in_a_long_range(backend):
    csp = model({"a": range(5000), "b": range(9000, 0, -3)}, Linear("ab", "==", 4002))
    assert count_solutions(csp, backend=backend).value == 1334
    assert count_solutions(csp.restricted({"a": [0, 1, 3, 3000]}), backend=backend).value == 3
    assert sum(count_solutions(part, backend=backend).value for part in csp._split_tree(5)) == 1334
    assert dp(csp.restricted({"b": [3, 9]}), "count", backend="python").value == 2


@pytest.mark.parametrize("objective", [None, "min", "max"])
def test_max_cost_and_threads(backend, objective):
    for seed in range(8):
        csp, solutions = random_model(seed)
        csp.set_objective(dict.fromkeys(csp.variables, 0.5 if seed % 2 else -1))
        costs = sorted(sum(s.values()) * (0.5 if seed % 2 else -1) for s in solutions)
        cap = costs[len(costs) // 2] if costs else 0
        fitting = [cost for cost in costs if cost <= cap]
        result = backtrack(csp, objective=objective, max_cost=cap, backend=backend, threads=1 + seed // 6)
        assert result.value in (
            {None: fitting, "min": fitting[:1], "max": fitting[-1:]}[objective] or [None]
        ), seed


@pytest.mark.parametrize("weight", [1, 0.123456789012345678e-5, 2**70])
def test_each_better_solution_is_reported(backend, weight):
    """The last two objectives do not fit in a word."""
    csp, better = queens(6), []
    csp.set_objective({1: weight, 2: -3 * weight, 3: 1000})
    result = backtrack(csp, objective="min", backend=backend, on_improve=better.append)
    rows = (1, 3, 5, 0, 2, 4), (2, 5, 1, 4, 0, 3), (3, 0, 4, 1, 5, 2), (4, 2, 0, 5, 3, 1)
    assert result.value == pytest.approx(min(weight * (r[1] - 3 * r[2]) + 1000 * r[3] for r in rows))
    values = [each.value for each in better]
    assert values == [value for _, value, _ in result.history] == sorted(set(values), reverse=True)


def test_an_observer_is_told_what_was_guessed_and_what_failed():
    apart, events = NoOverlap("abc", [2, 2, 2]), []
    csp = model(dict.fromkeys("abc", range(5)), apart, never := Predicate(lambda a, b: a > b + 9, "ab"))
    backtrack(csp, observer=events.append)
    assert [(event.kind, event.details) for event in events] == [
        ("generate", {}),
        ("prune", {"constraint": never}),
    ]
    events.clear()
    solution = backtrack(model(dict.fromkeys("abc", range(5)), apart), observer=events.append).solution
    choices = [event.details for event in events if event.kind == "generate" and event.depth]
    assert {choice["relation"] for choice in choices} == {"before"}
    assert all(solution[choice["variable"]] < solution[choice["value"]] for choice in choices)


@pytest.mark.parametrize(
    "constraint",
    [
        Predicate(lambda a, b: pow(a + 3, 10**40 + b, 10**80 + 1) == 1, "ab"),
        Table("ab", itertools.product(range(300), repeat=2)),
    ],
)
def test_a_cancel_holds_while_a_model_is_prepared(backend, constraint):
    class Soon:
        looks = 0

        def is_set(self):
            self.looks += 1
            return self.looks > 1

    csp = model(dict.fromkeys("ab", range(500)), constraint)
    result = backtrack(csp, backend=backend, limits=Limits(cancel=Soon()))
    assert (result.status, result.stats.expanded, csp._model.lowered) == (Status.CANCELLED, 0, {})


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: NoOverlap("ab", [1, -2]), "the duration of 'b' must be a whole number, 0 or more; got -2"),
        (lambda: NoOverlap("ab", {"a": 1}), "the duration of 'b'"),
        (lambda: NoOverlap("ab", [1]), "2 tasks but 1 duration"),
        (lambda: NoOverlap("az", [1, 1]), "there is no variable 'z'"),
        (lambda: NoOverlap("aw", [1, 1]), "NoOverlap needs whole numbers.*'w'"),
        (lambda: Cumulative("ab", [1, 1], [1, 0.5], 2), "the demand of 'b'"),
        (lambda: Cumulative("ab", [1, 1], [1, 1], -1), "the capacity"),
        (lambda: Regular("ab", {"p": {0: "q"}}, "p", ["p"]), "next state 'q' is missing"),
        (lambda: Regular("ab", {"p": {0: "p"}}, "s", ["p"]), "start state 's' is missing"),
        (lambda: Regular("ab", {("p", 0): "q"}, "p", ["r"]), "accepting state 'r' is missing"),
        (lambda: Regular("ab", [("p", 0, "p")], "p", ["p"]), "transitions must be"),
        (lambda: Element("a", ["b", "z"], "b", named=True), "there is no variable 'z'"),
        (lambda: Element("a", 5, "b"), "a sequence or a mapping"),
        (lambda: Count("ab", 0, "=", 1), "the relation must be"),
        (lambda: Implies("a", 0, True), "a Constraint"),
        (lambda: Implies("a", 0, Linear("z", "<", 1)), "there is no variable 'z'"),
        (lambda: AllDifferent("ab", strength="domain"), "singles, bounds or matching"),
        (lambda: Table(["a", "long"], [(0, 0)]), "at most 10,000,000 values"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(InputError, match=message):
        backtrack(model({"a": range(3), "b": range(3), "w": "xy", "long": range(10**9)}, mistake()))
