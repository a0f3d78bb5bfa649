"""What the engines count and tell an observer, on graphs small enough to follow on paper."""

import pickle
from math import inf

import pytest

import searchcore
from searchcore import InputError, Problem, beam, bidirectional_bfs, dp

FORK = {"s": {"a": 1, "t": 1, "b": 1}}


def events(engine, problem, **arguments):
    told = []
    result = engine(problem, observer=told.append, **arguments)
    return result, [(event.kind, event.state) for event in told]


def test_a_beam_stores_its_layers_and_not_the_goal(backend):
    assert beam(Problem.from_graph(FORK, "s", "t"), backend=backend).stats.stored == 1


def test_both_sides_store_the_meeting_and_nothing_after_it(backend):
    stats = bidirectional_bfs(Problem.from_graph(FORK, "s", "t"), backend=backend).stats
    assert (stats.expanded, stats.generated, stats.stored) == (1, 5, 4)


def test_nothing_is_generated_after_the_meeting():
    _, told = events(bidirectional_bfs, Problem.from_graph(FORK, "s", "t"))
    assert told == [("expand", "s"), ("generate", "a"), ("generate", "t"), ("goal", "t")]


def test_a_meeting_beyond_the_cap_is_no_goal():
    result, told = events(bidirectional_bfs, Problem.from_graph(FORK, "s", "t"), max_cost=0.5)
    assert result.status is searchcore.Status.UNSOLVABLE
    assert ("goal", "t") not in told


def test_under_a_cap_unequal_weights_give_the_path_of_bfs(backend):
    graph = {"s": {"a": 1, "b": 1, "c": 1}, "b": {"t": 2}, "a": {"t": 1}}
    result = bidirectional_bfs(Problem.from_graph(graph, "s", "t"), max_cost=5, backend=backend)
    assert result.states == ("s", "a", "t")


@pytest.mark.parametrize("name", ["astar", "bfs", "beam", "dfs", "ida_star", "explore", "all_shortest"])
def test_each_pruned_state_is_told(name):
    problem = Problem.from_graph({"s": {"a": 5, "t": 1}}, "s", "t")
    result, told = events(getattr(searchcore, name), problem, max_cost=3)
    assert [kind for kind, _ in told].count("prune") == result.stats.pruned > 0


@pytest.mark.parametrize(
    ("objective", "weight", "is_step"), [("count", inf, True), ("min", inf, False), ("max", -inf, False)]
)
def test_dp_tells_of_an_infinite_weight_only_where_that_is_a_step(objective, weight, is_step):
    _, told = events(dp, Problem.from_graph({"s": {"t": weight}}, "s", "t"), objective=objective)
    assert (("generate", "t") in told) == is_step


def test_a_cycle_met_after_a_goal_is_named(backend):
    graph = {0: {1: 1}, 1: {3: 1, 2: 0}, 2: {3: 0, 2: 0}}
    with pytest.raises(InputError, match="the cycle 2 -> 2"):
        dp(Problem.from_graph(graph, 0, 3), backend=backend)


def test_an_event_with_details_is_still_a_triple():
    event = searchcore.Event("expand", "s", 0).with_details(g=3)
    kind, state, depth = event
    assert event == (kind, state, depth) == searchcore.Event("expand", "s", 0)
    assert hash(event) == hash(("expand", "s", 0))
    assert repr(event) == "Event(kind='expand', state='s', depth=0)"
    assert pickle.loads(pickle.dumps(event)).details == {"g": 3}
    assert searchcore.Event("expand", "s", 0).details == {}


def test_a_child_is_told_with_its_action_and_costs():
    told = []
    problem = Problem.from_graph(
        {"s": {"a": 2}, "a": {"t": 3}}, "s", "t", heuristic={"s": 4, "a": 1, "t": 0}.get
    )
    searchcore.astar(problem, weight=2, observer=told.append)
    assert told[2] == ("generate", "a", 1)
    assert told[2].details == {"action": "a", "g": 2, "h": 1, "f": 4}
