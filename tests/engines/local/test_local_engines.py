"""The local engines: right answers, one answer for one seed, budgets, limits and errors."""

import math
import random
import threading
from itertools import pairwise

import numpy as np
import pytest

from searchcore import (
    InputError,
    Limits,
    LocalProblem,
    NotCompilable,
    Problem,
    Status,
    anneal,
    astar,
    hill_climb,
    tabu,
)
from tests.engines.local.models import Cluttered, Colouring, Machines, Tour, Valley

ENGINES = anneal, hill_climb, tabu
each_engine = pytest.mark.parametrize("engine", ENGINES)


def story(result):
    stats = result.stats
    return result.value, result.solution, [step[1] for step in result.history], stats.pruned, stats.iterations


@pytest.mark.parametrize(
    ("engine", "problem"),
    [
        (anneal, Tour(40)),
        (hill_climb, Machines()),
        (tabu, Colouring(60, edges=150)),
        (hill_climb, Colouring(60, edges=150)),
        (anneal, Cluttered()),
    ],
)
def test_one_seed_gives_one_answer_on_both_back_ends(engine, problem):
    for seed in 0, 1:
        python, native = (engine(problem, seed=seed, steps=8000, backend=b) for b in ("python", "native"))
        assert story(python) == story(native)
        assert (native.backend, native.status, native.optimal) == ("native", Status.SOLVED, False)
        assert python.stats.generated == native.stats.generated == 8000


def test_going_native_half_way_changes_neither_the_answer_nor_the_reports(patient, monkeypatch):
    class Fresh(Tour):
        """The engine knows nothing of this class yet, so it starts in Python."""

    monkeypatch.setattr("searchcore.runtime.race.SWITCH_SECONDS", 0.01)
    seen = []
    result = anneal(Fresh(40), steps=300_000, on_improve=seen.append)
    assert result.backend == "native"
    assert story(result) == story(anneal(Fresh(40), steps=300_000, backend="native"))
    assert [each.value for each in seen] == [value for _, value, _ in result.history]
    assert all(each.value == Tour(40).cost(each.solution) for each in seen)
    assert all(a.value > b.value for a, b in pairwise(seen))


@each_engine
def test_it_finds_the_optimum_of_small_problems(engine):
    for seed in range(3):
        tour = Tour(8, seed)
        assert engine(tour, steps=4000, backend="python").value == pytest.approx(tour.optimum())
    assert engine(Machines(), steps=4000, target=1200, backend="python").value == 3 * 20**2
    graph = Colouring()
    colours = engine(graph, steps=200_000, target=0, backend="python").solution
    assert all(colours[node] != colours[other] for node, near in enumerate(graph.near) for other in near)


@each_engine
def test_the_scale_of_the_costs_plays_no_part(engine):
    tours = [engine(Tour(30, scale=2.0**k), steps=3000, backend="python").solution for k in (-60, 0, 60)]
    assert tours[0] == tours[1] == tours[2]


def test_annealing_beats_descent_with_no_tuning():
    problem = Tour(100)
    descent = hill_climb(problem, steps=100_000, backend="python").value
    assert anneal(problem, backend="native").value < 0.97 * descent


def test_a_small_state_is_cooled_more_than_once():
    events = []
    anneal(Valley(), steps=200_000, observer=events.append)
    heats = {event.depth // 10_000: event.details.get("temperature", 0) for event in events}
    assert heats[0] > 10 * heats[8] < heats[10]


def test_given_temperatures_fall_from_the_first_to_the_last():
    events = []
    anneal(Tour(20), steps=3000, temperature=(8, 2), observer=events.append)
    heats = [event.details["temperature"] for event in events if "temperature" in event.details]
    assert heats == sorted(heats, reverse=True)
    assert (heats[0], heats[-1]) == pytest.approx((8, 2), rel=0.03)


def test_it_starts_hot_again_after_each_cooling():
    events = []
    anneal(Tour(20), steps=3500, temperature=(8, 2), cooling=1000, observer=events.append)
    heats = [event.details["temperature"] for event in events if "temperature" in event.details]
    assert sum(later > earlier for earlier, later in pairwise(heats)) == 2


def test_tabu_makes_no_move_again_within_its_tenure_unless_for_a_new_best():
    events = []
    tabu(Tour(8), steps=5000, tenure=5, observer=events.append)
    recent, climbs = [], 0
    for before, event in pairwise(event for event in events if event.kind != "goal"):
        now, best = event.details, before.details["best"]
        if event.kind == "generate":
            recent = []
            continue
        assert now["action"] not in recent[-5:] or now["cost"] < best + 1e-9
        recent.append(now["action"])
        climbs += now["cost"] > before.details["cost"]
    assert climbs > 20


@each_engine
def test_events_follow_the_state_and_do_not_change_the_answer(engine):
    problem, costs = Tour(12), []

    def observer(event):
        assert event.details["cost"] == pytest.approx(problem.cost(event.state))
        costs.append(event.details["cost"])

    result = engine(problem, steps=2000, observer=observer)
    assert result.value == pytest.approx(min(costs))
    assert story(result) == story(engine(problem, steps=2000, backend="python"))


@each_engine
def test_the_value_is_the_cost_of_the_solution_even_if_delta_is_wrong(engine):
    class Boastful(Tour):
        def delta(self, tour, move):
            return super().delta(tour, move) - 0.2

    result = engine(Boastful(), steps=2000, target=1, backend="python")
    assert result.value == Tour().cost(result.solution)
    assert result.stats.generated == 2000


def test_it_stops_at_the_target(backend):
    result = anneal(Tour(40), target=12, backend=backend)
    assert result.status is Status.SOLVED
    assert 11 < result.value <= 12
    assert anneal(Tour(40), target=1000, backend=backend).stats.generated == 0


def test_a_budget_in_seconds_is_spent(backend):
    result = anneal(Tour(40), seconds=0.05, backend=backend)
    assert result.status is Status.SOLVED
    assert result.stats.seconds >= 0.05
    assert result.value < result.history[0][1]


def test_a_long_budget_in_seconds_goes_native_at_once(patient, monkeypatch):
    class Fresh(Tour):
        """The engine knows nothing of this class yet, so it starts in Python."""

    def stop_once_native(result):
        if result.backend == "native" or result.stats.generated > 5000:
            cancel.set()

    monkeypatch.setattr("searchcore.runtime.race.SWITCH_SECONDS", 100)
    cancel = threading.Event()
    result = anneal(Fresh(40), seconds=1000, on_improve=stop_once_native, limits=Limits(cancel=cancel))
    assert result.backend == "native"


def test_a_limit_or_a_cancel_leaves_the_best_so_far(backend):
    problem, cancel = Tour(40), threading.Event()
    limited = anneal(problem, steps=10**12, limits=Limits(nodes=500), backend=backend)
    assert (limited.status, limited.stats.generated) == (Status.LIMIT, 500)
    late = anneal(problem, steps=10**12, limits=Limits(seconds=0.03), backend=backend)
    assert late.status is Status.LIMIT
    cancelled = anneal(
        problem,
        steps=10**12,
        limits=Limits(cancel=cancel),
        on_improve=lambda result: result.value < 18 and cancel.set(),
        backend=backend,
    )
    assert cancelled.status is Status.CANCELLED
    for result in limited, late, cancelled:
        assert result.value == problem.cost(result.solution) < result.history[0][1]


def test_a_state_that_the_problem_holds_is_left_alone():
    class Held(Tour):
        def initial(self, rng):
            return self.start

    problem = Held()
    problem.start = list(range(9))
    for engine in ENGINES:
        engine(problem, steps=1000, backend="python")
    assert problem.start == list(range(9))


def test_it_neither_reads_nor_disturbs_the_random_module():
    before = random.getstate()
    hill_climb(Tour(), steps=2000, backend="python")
    assert random.getstate() == before


def test_a_state_that_holds_one_list_twice_steps_aside():
    class Shared(Machines):
        def initial(self, rng):
            return [list(self.jobs), *[[]] * 2]

    with pytest.raises(NotCompilable, match="two places"):
        hill_climb(Shared(), backend="native")


def test_an_array_as_the_state_runs_in_python():
    class Arrayed(Tour):
        def initial(self, rng):
            return np.array(super().initial(rng))

    assert anneal(Arrayed(), steps=3000, backend="python").value == pytest.approx(Tour().optimum())
    with pytest.raises(NotCompilable, match="tolist"):
        anneal(Arrayed(), backend="native")


def test_a_move_that_makes_the_state_hold_one_list_twice_steps_aside():
    class Sharing(Machines):
        def apply(self, queues, move):
            queues[1] = queues[0]

    with pytest.raises(NotCompilable, match="two places"):
        anneal(Sharing(jobs=(0, 0)), steps=100, backend="native")


def test_it_walks_out_of_states_that_are_not_allowed(backend):
    assert anneal(Valley(wall=4.0), steps=3000, backend=backend).value < 0.1


def test_mistakes_in_the_problem_get_clear_errors(backend):
    with pytest.raises(InputError, match="cost gives NaN"):
        anneal(Valley(nan_below=9.0), backend=backend)
    with pytest.raises(InputError, match="delta gives NaN"):
        anneal(Valley(nan_below=3.0), backend=backend)
    with pytest.raises(InputError, match="Valley gave no move in 500 tries"):
        anneal(Valley(stuck=True), steps=500, backend=backend)
    with pytest.raises(IndexError):
        anneal(Valley(marks=2), backend=backend)


class Still(LocalProblem):
    def initial(self, rng):
        return [0]

    def cost(self, state):
        return 0

    def apply(self, state, move):
        pass


@each_engine
def test_a_class_that_cannot_be_searched_gets_a_clear_error(engine):
    def variant(**methods):
        return type("Variant", (Still,), {"moves": lambda self, state: []} | methods)()

    for problem, message in [
        (Still(), r"Still has no move; define propose\(state, rng\) or moves\(state\)"),
        (variant(), "gave no move"),
        (variant(cost=lambda self, state: None), "cost gives None, which is no number"),
        (variant(initial=lambda self, rng: (1, 2)), "cannot change in place"),
        (Problem.of(0, iter, bool), "LocalProblem subclass.* is a Problem: use .*astar"),
    ]:
        with pytest.raises(InputError, match=message):
            engine(problem, steps=200, backend="python")


def test_a_path_engine_names_the_engines_for_a_local_problem():
    with pytest.raises(InputError, match="is a LocalProblem: use anneal, tabu, hill_climb"):
        astar(Tour())


@pytest.mark.parametrize(
    ("engine", "name", "values"),
    [
        (anneal, "steps", [0, -1, 2.5, True, "9", math.inf, math.nan]),
        (hill_climb, "seconds", [0, -1, math.inf, math.nan, "1"]),
        (tabu, "target", [math.nan, "low"]),
        (tabu, "seed", [None, 0.5]),
        (anneal, "cooling", [0, 1.5]),
        (tabu, "tenure", [0, 1.5]),
        (anneal, "temperature", [0, (1, 0), (1, 2, 3), math.inf, "hot"]),
    ],
)
def test_a_bad_argument_is_named(engine, name, values):
    for value in values:
        with pytest.raises(InputError, match=f"^{name} must be"):
            engine(Tour(), **{name: value})
