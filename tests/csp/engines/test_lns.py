"""`lns` on models too large for brute force: its answers, its bounds, its reports and its limits."""

import operator
import random
import sys
import threading

import pytest

from problems import job_shop
from searchcore import InputError, Limits, Problem, Status, check, compare, trace
from searchcore.csp import AllDifferent, Linear, cp_sat, lns, min_conflicts
from searchcore.csp.engines import head_start
from tests.csp.engines.schedules import Roster, checked_makespan, project, random_jobs
from tests.csp.models import model, pigeons, queens

HARD_JOBS = random_jobs(0, 15, 10)


def small_roster(seed=0):
    return Roster(seed, people=6, days=7, needed=(1, 2, 1), hours=(8, 7, 10))


def integer_program(seed):
    """Sums of both signs, some of them equations, with fractions in the objective."""
    chance, names = random.Random(seed), range(12)
    csp = model({name: chance.choice([range(2), range(-3, 4), (5, 0, 2)]) for name in names})
    inside = {name: chance.choice(sorted(values)) for name, values in csp.domains().items()}
    for relation in chance.choices(["<=", "<", ">=", ">", "=="], k=6):
        terms = {name: chance.randint(-9, 9) for name in chance.sample(names, 6)}
        room = 0 if relation == "==" else chance.randint(1, 5) * (1 if "<" in relation else -1)
        csp.add(Linear(terms, relation, sum(weight * inside[name] for name, weight in terms.items()) + room))
    csp.add(AllDifferent([0, 1], [0, 1 + inside[0] - inside[1]]))
    csp.set_objective({name: chance.randint(-20, 20) * chance.choice([3, 0.75]) for name in names})
    return csp


@pytest.mark.parametrize("objective", ["min", "max"])
def test_every_bound_holds_and_the_optimum_is_cp_sats(objective):
    sign = 1 if objective == "min" else -1
    for seed in range(15):
        csp = integer_program(seed)
        result, best = lns(csp, objective, seed, backend="native"), cp_sat(csp, objective).value
        assert (result.value, result.bound, result.optimal) == (best, best, True), seed
        assert all(sign * bound <= sign * best <= sign * value for _, value, bound in result.history), seed
        assert tuple(result.solution) == csp.variables


def test_a_roster_is_proved_optimal():
    roster = Roster(0)
    result = lns(roster, backend="native", limits=Limits(nodes=50_000))
    assert result.optimal
    assert result.value == roster.checked_cost(result.solution) == cp_sat(roster, "min").value


def test_a_large_roster_has_a_first_solution_before_any_node():
    roster, heard = Roster(0, 30, 56, (8, 7, 5)), []
    first = lns(roster, backend="native", limits=Limits(nodes=0), on_improve=heard.append)
    assert (first.status, first.stats.expanded) == (Status.LIMIT, 0)
    assert first.bound < first.value == roster.checked_cost(first.solution) == heard[0].value
    assert first.value < 0.7 * roster.checked_cost(min_conflicts(roster, backend="native").solution)
    later = lns(roster, backend="native", limits=Limits(nodes=3000))
    assert later.bound <= later.value == roster.checked_cost(later.solution) < first.value


@pytest.mark.parametrize("objective", ["min", "max"])
def test_a_repaired_start_changes_no_optimum(monkeypatch, objective):
    monkeypatch.setattr(head_start, "FEWEST_VARIABLES", 0)
    monkeypatch.setattr(sys.modules[lns.__module__], "_FAILURES", 1.0)
    for seed in range(8):
        csp = integer_program(seed)
        ours, native = (lns(csp, objective, seed, backend=backend) for backend in ("python", "native"))
        assert (ours.value, ours.optimal) == (cp_sat(csp, objective).value, True), seed
        assert (ours.solution, ours.stats.expanded) == (native.solution, native.stats.expanded), seed


def test_a_restricted_range_is_never_listed():
    csp = model(dict.fromkeys("ab", range(10**12)), Linear({"a": 1, "b": -1}, ">=", 3))
    csp.set_objective("a")
    csp = csp.restricted({"b": range(5, 10**11)})
    assert lns(csp, backend="python").value == cp_sat(csp, "min").value == 8
    found = min_conflicts(csp, backend="python").solution
    assert found["a"] - 3 >= found["b"] >= 5


def test_a_project_on_shared_resources_comes_close():
    """The resource that is most in demand cannot be used more than fully."""
    csp = project(1, 60)
    resources = csp.constraints[-2:]
    least = max(sum(map(operator.mul, r.durations, r.demands)) / r.capacity for r in resources)
    result = lns(csp, backend="native", limits=Limits(nodes=30_000))
    assert all(rule.holds(*map(result.solution.get, rule.variables)) for rule in csp.constraints)
    assert least <= result.value <= 1.15 * least


def test_a_shop_with_too_many_pairs_to_order_gets_a_schedule_and_a_bound():
    jobs = random_jobs(0, 50, 10)
    busiest = max(sum(time for job in jobs for machine, time in job if machine == m) for m in range(10))
    result = lns(job_shop.problem(jobs), backend="native", limits=Limits(nodes=1500))
    assert busiest <= result.bound <= result.value == checked_makespan(jobs, result.solution) < 1.2 * busiest


def test_a_bound_after_a_limit_is_never_past_the_optimum():
    jobs = random_jobs(1, 8, 8)
    best = cp_sat(job_shop.problem(jobs), "min").value
    results = [
        lns(job_shop.problem(jobs), backend="native", limits=Limits(nodes=n)) for n in range(400, 4000, 300)
    ]
    assert all(r.bound <= best <= r.value == checked_makespan(jobs, r.solution) for r in results)
    assert all(r.value == best for r in results if r.optimal)
    assert results[0].bound < results[-1].bound


def test_one_seed_gives_one_search_on_every_back_end():
    def search(seed, backend, observer=None):
        result = lns(small_roster(), seed=seed, backend=backend, limits=Limits(nodes=400), observer=observer)
        return result.solution, result.bound, result.stats.pruned, result.stats.iterations

    assert search(1, "python") == search(1, "native") == search(1, "auto") != search(2, "native")


def test_each_better_solution_is_reported(backend):
    roster, heard = small_roster(), []
    result = lns(roster, "max", backend=backend, limits=Limits(nodes=300), on_improve=heard.append)
    values = [roster.checked_cost(each.solution) for each in heard]
    assert (
        values == sorted(set(values)) == [each.value for each in heard] == [v for _, v, _ in result.history]
    )
    assert len(values) > 1
    assert values[-1] == result.value <= result.bound


def test_limits(backend):
    shop, cancel = job_shop.problem(HARD_JOBS), threading.Event()
    result = lns(shop, backend=backend, limits=Limits(nodes=5))
    assert (result.status, result.solution, result.stats.expanded) == (Status.LIMIT, None, 5)
    assert lns(Roster(0), backend=backend, limits=Limits(seconds=0)).status is Status.LIMIT
    result = lns(
        small_roster(), backend=backend, limits=Limits(cancel=cancel), on_improve=lambda _: cancel.set()
    )
    assert (result.status, result.optimal) == (Status.CANCELLED, False)
    assert result.value == small_roster().checked_cost(result.solution)


def test_no_solution(backend):
    for csp in pigeons(5), model({0: []}), model({0: range(3), 1: range(3)}, Linear([0, 1], ">", 4)):
        csp.set_objective(csp.variables)
        assert lns(csp, backend=backend).status is Status.UNSOLVABLE


def test_objectives_that_are_empty_or_beyond_64_bits(backend):
    csp = queens(6)
    csp.set_objective({})
    assert lns(csp, backend=backend).optimal
    csp.set_objective({0: 2**70, 1: -1})
    result = lns(csp, backend=backend)
    assert (result.value, result.optimal) == (2**70 - 3, True)


def test_refusals():
    with pytest.raises(InputError, match="set_objective"):
        lns(queens(4))
    with pytest.raises(InputError, match="objective must be"):
        lns(small_roster(), "count")
    with pytest.raises(InputError, match="CSP"):
        lns(Problem.from_graph({0: {1: 1}}, 0, 1))


def test_an_observer_sees_rounds_of_the_users_model():
    roster, events = small_roster(), []
    result = lns(roster, limits=Limits(nodes=300), observer=events.append)
    goals = [event for event in events if event.kind == "goal"]
    assert [roster.checked_cost(roster.solution(e.state)) for e in goals] == [v for _, v, _ in result.history]
    assert (events[0].kind, events[-1].depth) == ("generate", result.stats.iterations)


def test_the_workbench_knows_the_engines():
    shop = job_shop.problem([[(0, 2), (1, 1)], [(0, 1), (1, 2)]])
    engines = ["lns", "cp_sat:objective=min", "min_conflicts"]
    ours, theirs, any_schedule = compare(shop, engines).rows
    assert ours.value == theirs.value == 4 <= any_schedule.value
    for engine in engines:
        assert not check(shop, engine=engine, max_states=20, seconds=1).findings
        assert "Solved" in trace(shop, engine).to_html()
