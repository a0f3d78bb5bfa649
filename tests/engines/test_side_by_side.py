"""`threads=` on the engines that run a whole loop on each thread."""

import signal
import sys
import threading

import pytest

from searchcore import InputError, Limits, Status, anneal, anytime_beam, dp, hill_climb, mcts, tabu
from searchcore.csp import lns
from searchcore.runtime.workers.side_by_side import seed_of
from tests.csp.engines.test_lns import integer_program, small_roster
from tests.engines.dp.recurrences import (
    BoundedDag,
    StagedBoundedDag,
    assert_real_path,
    cities,
    distances_to,
    random_dag,
)
from tests.engines.dp.test_dp_engine import with_bounds
from tests.engines.dp.test_dp_hooks import EarlyDeliveries
from tests.engines.games.samples import Nim, random_graph, textbook
from tests.engines.local.models import Tour
from tests.engines.test_anytime import watched

MANY = {"threads": 12, "backend": "native"}


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("searchcore")]


@pytest.mark.parametrize("engine", [anneal, hill_climb, tabu])
def test_local_search_gives_the_best_of_its_seeds(engine):
    tour, seen = Tour(40), []
    alone = [engine(tour, seed=seed_of(7, number), steps=3000, backend="native") for number in range(12)]
    result = engine(
        tour, seed=7, steps=3000, on_improve=lambda r: seen.append((r.value, threading.get_ident())), **MANY
    )
    best = min(alone, key=lambda each: each.value)
    assert (result.status, result.value, result.solution) == (Status.SOLVED, best.value, best.solution)
    assert result.stats.generated == sum(each.stats.generated for each in alone)
    assert seen == [(value, threading.get_ident()) for _, value, _ in result.history]
    assert seen == sorted(set(seen), reverse=True) and seen[-1][0] == result.value


def test_a_target_or_a_limit_ends_every_thread():
    tour, endless = Tour(40), {"steps": 10**12, **MANY}
    reached = hill_climb(tour, target=6.5, **endless)
    assert reached.status is Status.SOLVED and reached.value <= 6.5
    stopped = anneal(tour, limits=Limits(seconds=0.1), **endless)
    assert (stopped.status, stopped.reason) == (Status.LIMIT, "time limit of 0.1 seconds reached")
    assert stopped.value == tour.cost(stopped.solution)
    threading.Timer(0.1, (cancel := threading.Event()).set).start()
    assert anneal(tour, limits=Limits(cancel=cancel), **endless).status is Status.CANCELLED
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        anneal(tour, **endless)


def test_an_error_in_one_thread_is_raised(monkeypatch):
    def only_here(tour, rng, initial=Tour.initial):
        if threading.current_thread() is not threading.main_thread():
            raise KeyError("elsewhere")
        return initial(tour, rng)

    monkeypatch.setattr(Tour, "initial", only_here)
    with pytest.raises(KeyError, match="elsewhere"):
        anneal(Tour(40), steps=10**12, **MANY)


def test_mcts_adds_up_its_trees():
    result = mcts(Nim((7, 8, 9)), simulations=6001, **MANY)
    assert (result.status, result.stats.iterations) == (Status.SOLVED, 6001)
    assert sum(move.visits for move in result.moves) == 6001
    assert result.actions == mcts(Nim((7, 8, 9)), simulations=6001, **MANY).actions
    stopped = mcts(Nim((17, 18, 19)), simulations=None, limits=Limits(seconds=0.2), **MANY)
    assert stopped.status is Status.LIMIT and stopped.actions


@pytest.mark.parametrize("simulations", [40, 100_000])
def test_what_the_trees_prove_is_true(simulations):
    proofs = 0
    for seed in range(40):
        game = random_graph(seed, cycles=False)
        result = mcts(game, simulations=simulations, threads=5, backend="native")
        proofs += result.optimal
        assert not result.optimal or result.value == textbook(game, 0) == textbook(game, result.states[1])
    assert proofs == 40 or 0 < proofs < 40 == simulations


def test_lns_proves_what_one_thread_proves():
    for seed, objective in enumerate(["min", "max"] * 3):
        alone, shared = (
            lns(integer_program(seed), objective, **how) for how in ({"backend": "native"}, MANY)
        )
        assert (shared.status, shared.value, shared.bound) == (alone.status, alone.value, alone.bound)
    roster, cancel = small_roster(), threading.Event()
    result = lns(roster, "max", on_improve=lambda _: cancel.set(), limits=Limits(cancel=cancel), **MANY)
    assert result.history[-1][1] == result.value == roster.checked_cost(result.solution) <= result.bound


def test_python_has_one_thread_and_bad_counts_are_refused():
    one, many = (anneal(Tour(), steps=500, threads=count, backend="python") for count in (1, 0))
    assert (many.solution, many.stats.generated) == (one.solution, one.stats.generated)
    for call in lambda: anneal(Tour(), threads=-2), lambda: mcts(Nim((1,)), threads="all"):
        with pytest.raises(InputError, match="threads"):
            call()


@pytest.fixture
def at_once(monkeypatch):
    """Threads take over from the second sweep."""
    monkeypatch.setattr(sys.modules[anytime_beam.__module__], "WIDEST_ALONE", 1)


@pytest.mark.parametrize(("kind", "objective"), [(BoundedDag, "max"), (StagedBoundedDag, "min")])
def test_a_shared_beam_matches_networkx(kind, objective, at_once):
    sign = 1 if objective == "min" else -1
    for seed in range(40):
        graph, starts, goals = random_dag(seed, 60)
        exact = distances_to(graph, goals, sign)
        problem = with_bounds(kind(graph, starts, goals), graph, goals, seed)
        result, seen = watched(
            anytime_beam, problem, sign, objective=objective, threads=2 + seed % 7, backend="native"
        )
        optimum = min((exact[s] for s in starts if s in exact), key=lambda x: sign * x, default=None)
        assert (result.value, result.optimal) == (optimum, optimum is not None)
        for each in seen:
            assert_real_path(problem, each)
            assert each.bound is None or sign * each.bound <= sign * optimum


def test_a_shared_beam_with_dominance_and_a_packing_that_it_outgrows(at_once):
    for size in 6, 9, 12:
        problem = EarlyDeliveries(
            cities(size, 0), cities(size, 1), [300 * size + 100 * i for i in range(size)]
        )
        alone, shared = dp(problem, backend="python"), anytime_beam(problem, **MANY)
        assert (shared.status, shared.value, shared.bound) == (alone.status, alone.value, alone.bound)
    endless = EarlyDeliveries(cities(40, 0), cities(40, 1), [10**9] * 40)
    stopped = anytime_beam(endless, limits=Limits(seconds=0.3), **MANY)
    assert (stopped.status, stopped.reason) == (Status.LIMIT, "time limit of 0.3 seconds reached")
    assert_real_path(endless, stopped)
