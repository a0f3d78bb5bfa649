"""Mistakes that recur in search libraries."""

import math
from fractions import Fraction

import attrs
import numpy as np
import pytest

from searchcore import (
    InputError,
    Limits,
    Problem,
    Status,
    astar,
    beam,
    bfs,
    bidirectional_bfs,
    dijkstra,
    ida_star,
)
from tests.engines.paths.graphs import ENGINES, OPTIMAL, Graph


@attrs.frozen
class Unordered:
    x: int
    y: int


class Lattice(Problem):
    def initial(self):
        return Unordered(0, 0)

    def is_goal(self, state):
        return state == Unordered(3, 3)

    def successors(self, state):
        yield "x", Unordered(state.x + 1, state.y), 1
        yield "y", Unordered(state.x, state.y + 1), 1


def test_tied_states_are_never_ordered(backend):
    assert astar(Lattice(), backend=backend).value == 6


class Chain(Problem):
    def __init__(self, *states):
        self.states = list(states)

    def initial(self):
        return self.states[0]

    def goals(self):
        return self.states[-1:]

    def is_goal(self, state):
        return state == self.states[-1]

    def successors(self, state):
        yield None, self.states[self.states.index(state) + 1], 1

    def predecessors(self, state):
        yield None, self.states[self.states.index(state) - 1], 1


@pytest.mark.parametrize("engine", ENGINES)
def test_falsy_states(engine, backend):
    for states in [(None, 0, 5), (5, 0, None), (0, None, 5)]:
        assert engine(Chain(*states), backend=backend).states == states
    assert engine(Chain((1, 2), (), None, 0, ""), backend="python").value == 4


def test_the_empty_tuple_is_a_state(backend):
    for states in [((), (1,), (1, 2)), ((1, 2), (1,), ())]:
        assert bfs(Chain(*states), backend=backend).states == states


@pytest.mark.parametrize("engine", ENGINES)
def test_a_start_that_is_a_goal_needs_no_expansion(engine, backend):
    result = engine(Graph([(0, 1, 1)], targets=[1, 0]), backend=backend, limits=Limits(nodes=0))
    assert (result.status, result.value, result.states, result.actions) == (Status.SOLVED, 0, (0,), ())


@pytest.mark.parametrize("engine", ENGINES)
def test_no_start_is_unsolvable(engine, backend):
    assert engine(Graph([(0, 1, 1)], starts=[]), backend=backend).status is Status.UNSOLVABLE


@pytest.mark.parametrize("engine", OPTIMAL)
def test_an_inconsistent_heuristic_stays_optimal(engine, backend):
    problem = Graph([(0, 1, 1), (0, 2, 4), (1, 2, 1), (2, 3, 5)], targets=[3], estimates={1: 6})
    assert engine(problem, backend=backend).value == 7


def test_bidirectional_search_follows_the_arrows(backend):
    assert bidirectional_bfs(Graph([(1, 2, 1), (2, 0, 1)]), backend=backend).status is Status.UNSOLVABLE


def test_bidirectional_search_stops_when_one_side_is_empty(backend):
    fan = [(0, node, 1) for node in range(2, 9)] + [(node, node + 1, 1) for node in range(2, 14)]
    result = bidirectional_bfs(Graph(fan), backend=backend)
    assert (result.status, result.stats.expanded) == (Status.UNSOLVABLE, 2)


def test_bidirectional_search_takes_the_shortest_meeting(backend):
    edges = [(0, 2, 1), (0, 3, 1), (2, 4, 1), (4, 5, 1), (5, 1, 1), (3, 6, 1), (6, 1, 1)]
    assert bidirectional_bfs(Graph(edges), backend=backend).states == (0, 3, 6, 1)


def test_bidirectional_search_names_its_missing_hooks():
    with pytest.raises(InputError, match=r"Lattice to define goals\(\) and predecessors"):
        bidirectional_bfs(Lattice())


def test_ida_star_refuses_a_goal_beyond_its_bound(backend):
    assert ida_star(Graph([(0, 1, 10), (0, 2, 1), (2, 1, 1)]), backend=backend).value == 2


@pytest.mark.parametrize("weight", [0, 1])
@pytest.mark.parametrize("engine", ENGINES)
def test_cycles_end(engine, weight, backend):
    cycle = [(0, 2, weight), (2, 3, weight), (3, 4, weight), (4, 0, weight), (2, 2, weight)]
    assert engine(Graph(cycle), backend=backend).status is Status.UNSOLVABLE
    assert engine(Graph([*cycle, (4, 1, 2)]), backend=backend).value == 2 + 3 * weight


@pytest.mark.parametrize(
    ("weight", "message"), [(-1.0, "from 0 has the negative weight -1.0"), (math.nan, "NaN")]
)
@pytest.mark.parametrize("engine", ENGINES)
def test_bad_weights_are_named(engine, weight, message, backend):
    with pytest.raises(InputError, match=message):
        engine(Graph([(0, 1, weight)], dtype=np.float64), backend=backend)


def test_a_nan_heuristic_is_named(backend):
    with pytest.raises(InputError, match="heuristic of 0 is NaN"):
        astar(Graph([(0, 1, 1)], estimates={0: math.nan}, dtype=np.float64), backend=backend)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_infinite_weight_is_no_step(engine, backend):
    assert engine(Graph([(0, 1, math.inf)], dtype=np.float64), backend=backend).status is Status.UNSOLVABLE


@pytest.mark.parametrize("engine", [bfs, bidirectional_bfs, astar, ida_star])
def test_uint8_weights_add_up_past_255(engine, backend):
    problem = Graph([(0, 2, 200), (2, 3, 200), (3, 1, 200)], estimates={2: 250}, dtype=np.uint8)
    value = engine(problem, backend=backend).value
    assert (value, type(value)) == (600, int)


def test_exact_weights_run_in_python():
    steps = lambda n: [("step", n + 1, Fraction(1, 3))]  # noqa: E731
    assert dijkstra(Problem.of(0, steps, lambda n: n == 3)).value == 1


def test_a_dry_beam_is_a_limit(backend):
    result = beam(Graph([(0, 2, 1), (0, 3, 2), (3, 1, 1)]), width=1, backend=backend)
    assert (result.status, result.partial) == (Status.LIMIT, (0, 2))
    assert "width" in result.reason


class Mirrored(Problem):
    """Walking either way from 0, where a position and its negative have the same future."""

    def initial(self):
        return 0

    def key(self, n):
        return abs(n)

    def key_range(self):
        return 8

    def is_goal(self, n):
        return abs(n) == 4

    def successors(self, n):
        sign = -1 if n < 0 else 1
        yield "leap", n + 2 * sign, 5
        yield "step", n + sign if n else -1, 1


@pytest.mark.parametrize("engine", OPTIMAL)
def test_paths_under_a_key_are_real_moves(engine, backend):
    assert engine(Mirrored(), backend=backend).states == (0, -1, -2, -3, -4)


@attrs.frozen
class Line(Problem):
    end: int

    def initial(self):
        return 0

    def goals(self):
        return [self.end]

    def is_goal(self, n):
        return n == self.end

    def heuristic(self, n):
        return self.end - n

    def successors(self, n):
        yield "on", n + 1, 1

    def predecessors(self, n):
        yield "on", n - 1, 1


@pytest.mark.parametrize("engine", [bfs, bidirectional_bfs, astar, ida_star, beam])
def test_a_very_long_path(engine, backend):
    steps = 10**6 if backend == "native" else 10**5
    result = engine(Line(steps), backend=backend)
    assert (result.value, len(result.actions), result.states[-1]) == (steps, steps, steps)


class WithDataNamedLikeHooks(Line):
    goals = key = solution = (1, 2)


def test_data_may_have_the_name_of_a_hook(backend):
    assert astar(WithDataNamedLikeHooks(3), backend=backend).solution == 3


@pytest.mark.parametrize(
    "call",
    [
        lambda: astar(Line(1), backend="fast"),
        lambda: astar(Line),
        lambda: astar(Line(1), weight=-1),
        lambda: beam(Line(1), width=0),
        lambda: bfs(Line(1), max_cost=math.nan),
        lambda: Limits(seconds=-1),
        lambda: Limits(nodes="many"),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize("engine", ENGINES)
def test_an_observer_sees_the_search(engine):
    events = []
    result = engine(Line(3), observer=events.append, backend="native")
    assert result.backend == "python"
    assert events[-1] == ("goal", 3, 3)
    assert sum(event.kind == "expand" for event in events) == result.stats.expanded
