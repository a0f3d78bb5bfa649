import itertools
import math
import threading

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchcore import (
    InputError,
    Limits,
    NotCompilable,
    Problem,
    SearchStopped,
    Status,
    backtrack,
    count_solutions,
    iter_solutions,
)
from searchcore.engines.trees import each
from tests.engines.trees.graphs import Grid, Line, Necklace, Network, networks

SELF_AVOIDING = {3: 12, 4: 184, 5: 8_512, 6: 1_262_816}
"""Corner to corner of a square grid: OEIS A007764."""

many = settings(max_examples=150)


def path_of(result):
    return result.value, result.states, result.actions


@many
@given(network=networks())
@pytest.mark.parametrize("memo", [False, True])
def test_backtrack_finds_the_first_simple_path(backend, memo, network):
    expected, result = network.simple_paths(), backtrack(network, memo=memo, backend=backend)
    assert result.status is (Status.SOLVED if expected else Status.UNSOLVABLE)
    assert path_of(result) == (expected[0] if expected else (None, None, None))
    assert not result.optimal


@many
@given(network=networks())
@pytest.mark.parametrize("memo", [False, True])
@pytest.mark.parametrize("best", [min, max])
def test_branch_and_bound_finds_the_first_best_path(backend, best, memo, network):
    expected = best(network.simple_paths(), key=lambda path: path[0], default=(None, None, None))
    result = backtrack(network, objective=best.__name__, memo=memo, backend=backend)
    assert path_of(result) == expected
    assert result.optimal == (expected[0] is not None)


@many
@given(network=networks())
def test_counting_and_iterating_give_every_simple_path(backend, network):
    expected, result = network.simple_paths(), count_solutions(network, backend=backend)
    assert (result.value, result.optimal) == (len(expected), True)
    assert result.status is (Status.SOLVED if expected else Status.UNSOLVABLE)
    assert [path_of(path) for path in iter_solutions(network, paths=True, backend=backend)] == expected
    assert list(iter_solutions(network, backend=backend)) == [states[-1] for _, states, _ in expected]


@given(network=networks())
@pytest.mark.parametrize("objective", [None, "min", "max"])
def test_the_back_ends_do_the_same_work(objective, network):
    for nodes in (None, 0, 3):
        options = {"objective": objective, "memo": True, "limits": Limits(nodes=nodes)}
        python, native = (backtrack(network, backend=name, **options) for name in ("python", "native"))
        assert attrs.evolve(native, stats=python.stats, backend="python") == python
        assert attrs.astuple(native.stats)[:4] == attrs.astuple(python.stats)[:4]


@given(network=networks())
@pytest.mark.parametrize("sign", [1, -1])
def test_a_stop_never_claims_a_false_bound(backend, sign, network):
    costs = [cost for cost, _, _ in network.simple_paths()]
    result = backtrack(
        network, objective="min" if sign > 0 else "max", backend=backend, limits=Limits(nodes=2)
    )
    assert result.value is None or result.value in costs
    assert result.bound is None or all(sign * result.bound <= sign * cost for cost in costs)


def test_memo_does_not_take_a_state_that_was_only_blocked_for_a_dead_end(backend):
    edges = ((0, 1, 1), (1, 2, 1), (2, 1, 1), (1, 3, 1), (0, 2, 9))
    network = Network(edges, (0,), 1 << 3, 0, (0.0,) * 4, (math.inf,) * 4)
    assert backtrack(network, objective="max", memo=True, backend=backend).states == (0, 2, 1, 3)


@pytest.mark.parametrize("objective", [None, "max"])
def test_memo_expands_each_dead_end_once(backend, objective):
    edges = tuple((node, node + 1, 1) for node in range(40) for _ in range(2))
    network = Network(edges, (0,), 0, 0, (0.0,) * 41, (math.inf,) * 41)
    result = backtrack(network, objective=objective, memo=True, backend=backend)
    assert (result.status, result.stats.expanded) == (Status.UNSOLVABLE, 41)


def test_keys_say_which_states_are_on_the_path(backend):
    assert count_solutions(Necklace(5), backend=backend).value == math.factorial(5)


def test_the_longest_path_and_the_best_so_far(backend):
    assert backtrack(Grid(4), objective="max", backend=backend).value == 14
    result = backtrack(Grid(9), objective="max", backend=backend, limits=Limits(nodes=500))
    assert (result.status, result.optimal, result.stats.expanded) == (Status.LIMIT, False, 500)
    assert (result.value, result.states[-1], result.partial[0]) == (len(result.actions), (8, 8), (0, 0))


@pytest.mark.parametrize(
    ("at_most", "value", "optimal"),
    [(0, 0, False), (5, 5, False), (184, 184, False), (185, 184, True), (10**30, 184, True)],
)
def test_at_most(backend, at_most, value, optimal):
    result = count_solutions(Grid(4), at_most, backend=backend)
    assert (result.status, result.value, result.optimal) == (Status.SOLVED, value, optimal)


def test_a_deep_path_needs_no_recursion(backend):
    assert len(backtrack(Line(100_000), backend=backend).actions) == 100_000


@pytest.mark.parametrize(
    "limits", [Limits(seconds=0.05), Limits(nodes=0), Limits(nodes=999), Limits(memory_mb=20)]
)
def test_an_endless_search_stops_at_each_limit(backend, limits):
    result = backtrack(Line(-1), backend=backend, limits=limits)
    assert (result.status, result.value, result.partial[0]) == (Status.LIMIT, None, 0)


def test_a_stopped_count_gives_the_count_so_far(backend):
    result = count_solutions(Grid(5), backend=backend, limits=Limits(nodes=5_000))
    assert (result.status, result.optimal) == (Status.LIMIT, False)
    assert 0 < result.value < SELF_AVOIDING[5]


def test_cancelling(backend):
    cancel = threading.Event()
    threading.Timer(0.05, cancel.set).start()
    assert count_solutions(Grid(9), backend=backend, limits=Limits(cancel=cancel)).status is Status.CANCELLED


def test_a_limit_holds_when_one_state_has_endless_successors():
    problem = Problem.of(0, lambda _: ((n, n, 1) for n in itertools.count(1)), bool)
    assert count_solutions(problem, backend="python", limits=Limits(seconds=0.02)).status is Status.LIMIT


def test_iteration_is_lazy_and_raises_at_a_limit(backend):
    assert list(itertools.islice(iter_solutions(Necklace(20), backend=backend), 3)) == [2**20 - 1] * 3
    found = []
    with pytest.raises(SearchStopped) as stop:
        found.extend(iter_solutions(Grid(5), backend=backend, limits=Limits(nodes=5_000)))
    assert len(found) == stop.value.result.value
    assert len(found) == count_solutions(Grid(5), backend="python", limits=Limits(nodes=5_000)).value


def test_two_iterations_can_be_interleaved(backend):
    pairs = zip(*(iter_solutions(Grid(4), paths=True, backend=backend) for _ in range(2)), strict=True)
    assert len({one.states for one, other in pairs if one.states == other.states}) == SELF_AVOIDING[4]


@pytest.mark.parametrize("weight", [-1.0, math.nan])
@pytest.mark.parametrize("engine", [backtrack, count_solutions])
def test_a_bad_weight_is_an_error(backend, engine, weight):
    with pytest.raises(InputError, match=r"negative|NaN"):
        engine(Line(3, weight), backend=backend)


def test_an_infinite_weight_is_no_step(backend):
    assert backtrack(Line(3, math.inf), backend=backend).status is Status.UNSOLVABLE


@pytest.mark.parametrize(
    "call",
    [
        lambda: backtrack(Grid(2), objective="most"),
        lambda: count_solutions(Grid(2), -1),
        lambda: count_solutions(Grid(2), 1.5),
        lambda: iter_solutions(Grid(2), backend="fast"),
        lambda: iter_solutions(Grid),
    ],
)
def test_bad_arguments_are_refused_at_once(call):
    with pytest.raises(InputError):
        call()


def test_none_can_be_a_state():
    problem = Problem.of(0, lambda state: [("on", None, 1)], lambda state: state is None)
    assert backtrack(problem, backend="python").states == (0, None)


def test_an_observer_sees_place_check_and_undo():
    network = Network(((0, 1, 1), (1, 2, 1), (0, 3, 1)), (0,), 1 << 3, 1 << 2, (0.0,) * 4, (0.0,) * 4)
    events = []
    assert backtrack(network, observer=events.append).backend == "python"
    assert events == [
        ("generate", 0, 0),
        ("expand", 0, 0),
        ("generate", 1, 1),
        ("expand", 1, 1),
        ("generate", 2, 2),
        ("prune", 2, 2),
        ("backtrack", 1, 1),
        ("generate", 3, 1),
        ("goal", 3, 1),
    ]


@attrs.frozen
class Numerals(Problem):
    """Five digits in base 3, which outgrow the widest int or raise part of the way through the tree."""

    scale: int
    bad: int

    def initial(self):
        return 0, 0

    def is_goal(self, state):
        return state[0] == 5

    def successors(self, state):
        length, number = state
        for digit in range(3):
            yield digit, (length + 1, 3 * number + digit * self.scale), 1

    def propagate(self, state):
        if state[1] == self.bad:
            raise KeyError(state)
        return state


@pytest.fixture
def early_switch(patient, monkeypatch):
    monkeypatch.setattr("searchcore.runtime.ties.NODES", 2)
    monkeypatch.setattr(each, "_NODES_A_PATH", 0)


@many
@given(network=networks())
def test_auto_changes_back_end_without_losing_its_place(early_switch, network):
    expected = network.simple_paths()
    assert [path_of(result) for result in iter_solutions(network, paths=True)] == expected
    assert list(iter_solutions(network)) == [states[-1] for _, states, _ in expected]


@pytest.mark.parametrize("paths", [False, True])
def test_auto_goes_back_to_python_when_numbers_outgrow_the_widest_int(early_switch, paths):
    found = list(iter_solutions(Numerals(2**632, -1), paths=paths))
    assert [item.solution if paths else item for item in found] == [(5, n << 632) for n in range(3**5)]
    if paths:
        assert (found[0].backend, found[-1].backend, found[-1].actions) == ("native", "python", (2,) * 5)
    with pytest.raises(NotCompilable, match="bits"):
        list(iter_solutions(Numerals(2**632, -1), paths=paths, backend="native"))


def test_an_exception_comes_after_the_solutions_before_it(backend):
    found = []
    with pytest.raises(KeyError):
        found.extend(iter_solutions(Numerals(1, 100), backend=backend))
    assert found == [(5, n) for n in range(100)]


def test_auto_stays_lazy_over_endless_successors(early_switch):
    def steps(state):
        for n in itertools.count() if state == (0, 0) else [state[1]]:
            yield n, (state[0] + 1, n), 1

    solutions = iter_solutions(Problem.of((0, 0), steps, lambda state: state[0] == 2))
    assert list(itertools.islice(solutions, 5)) == [(2, n) for n in range(5)]


class Spelled(Line):
    def path_solution(self, actions):
        return " ".join(actions)


def test_a_solution_may_be_decoded_from_the_path(backend):
    assert list(iter_solutions(Spelled(2), backend=backend)) == ["on on"]


def test_no_start_means_no_solution(backend):
    network = Network(((0, 1, 1),), (), 2, 0, (0.0,) * 2, (0.0,) * 2)
    assert backtrack(network, backend=backend).status is Status.UNSOLVABLE
    assert count_solutions(network, backend=backend).value == 0
    assert list(iter_solutions(network, backend=backend)) == []


@many
@given(network=networks(), at_most=st.none() | st.integers(1, 4), nodes=st.none() | st.integers(0, 9))
def test_a_count_that_ends_early_is_the_same_on_both_back_ends(network, at_most, nodes):
    limits = None if nodes is None else Limits(nodes=nodes)
    python, native = (
        count_solutions(network, at_most, backend=b, limits=limits) for b in ("python", "native")
    )
    assert attrs.evolve(native, stats=python.stats, backend="python") == python
    assert attrs.astuple(native.stats)[:4] == attrs.astuple(python.stats)[:4]


def test_a_goal_is_not_counted_again_by_way_of_a_cycle(backend):
    network = Network(((0, 2, 1), (0, 1, 1), (1, 0, 1)), (0,), 1 << 2, 0, (0.0,) * 3, (0.0,) * 3)
    assert count_solutions(network, 2, backend=backend).value == 1


def test_counting_a_deep_tree_and_one_that_raises(backend):
    assert count_solutions(Line(1_000), backend=backend).value == 1
    with pytest.raises(KeyError):
        count_solutions(Numerals(1, 100), backend=backend)
