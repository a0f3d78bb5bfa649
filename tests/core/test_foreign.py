"""Classes written for aima-python and simpleai, against simpleai's own searches and networkx."""

import json
import math
import pickle
import random
import subprocess
import sys

import networkx as nx
import pytest
import simpleai.search

import searchcore
from searchcore import InputError, Problem, astar, bfs
from tests.core.textbook import SOLVED, Drive, EightPuzzle, FourthEdition, Route, Spelling, Tiles, Trip
from tests.data import ROOT

SCRAMBLED = (4, 1, 2, 0, 8, 7, 6, 3, 5)
ROADS = {"a": {"b": 1.5, "c": 5.0}, "b": {"c": 2.25}, "c": {"d": 1.0}, "d": {}}
PLACES = {"a": (0, 0), "b": (1, 0), "c": (2, 1), "d": (3, 1)}


def country(seed):
    rng = random.Random(seed)
    places = {f"town {i}": (rng.random(), rng.random()) for i in range(25)}
    roads = {
        a: {b: math.dist(places[a], places[b]) * rng.uniform(1, 2) for b in rng.sample(list(places), 2)}
        for a in places
    }
    return roads, places


@pytest.mark.parametrize(
    "make",
    [
        lambda a, b, roads, places: Problem.from_aima(Trip(a, b, roads)),
        lambda a, b, roads, places: Problem.from_aima(Route(a, b, roads=roads, places=places)),
        lambda a, b, roads, places: Problem.from_simpleai(Drive(a, b, roads, places)),
    ],
    ids=["third edition", "fourth edition", "simpleai"],
)
def test_routes_agree_with_networkx(make, backend):
    for seed in range(12):
        roads, places = country(seed)
        graph = nx.DiGraph((a, b, {"weight": km}) for a in roads for b, km in roads[a].items())
        lengths, paths = nx.single_source_dijkstra(graph, "town 0")
        result = astar(make("town 0", "town 1", roads, places), backend=backend)
        assert result.backend == backend
        if "town 1" in lengths:
            assert result.value == pytest.approx(lengths["town 1"])
            assert list(result.states) == paths["town 1"]
        else:
            assert result.status is searchcore.Status.UNSOLVABLE


@pytest.mark.parametrize("theirs", [EightPuzzle(SCRAMBLED), Spelling(""), Drive("a", "d", ROADS, PLACES)])
def test_simpleai_finds_the_same_cost(theirs, backend):
    node = simpleai.search.astar(theirs, graph_search=True)
    result = astar(Problem.from_simpleai(theirs), backend=backend)
    assert (result.value, result.states[-1], result.backend) == (node.cost, node.state, backend)
    assert list(map(theirs.result, result.states, result.actions)) == list(result.states[1:])


def test_h_guides_the_search(backend):
    problem = Problem.from_aima(Tiles(SCRAMBLED, SOLVED))
    guided, blind = astar(problem, backend=backend), bfs(problem, backend=backend)
    assert guided.value == blind.value == simpleai.search.astar(EightPuzzle(SCRAMBLED), True).cost
    assert guided.stats.expanded < blind.stats.expanded / 5


def test_a_list_of_goals(backend):
    assert astar(Problem.from_aima(Trip("a", ["d", "c"], ROADS)), backend=backend).value == 3.75


def test_an_estimate_that_is_always_infinite_is_no_estimate():
    class Unmapped(Trip):
        def h(self, node):
            return math.inf

    assert astar(Problem.from_aima(Unmapped("a", "d", ROADS))).value == 4.75


def test_a_helper_with_the_other_editions_name_is_not_mistaken():
    class Third(Trip):
        def is_goal(self, town):
            return town == "b"

    class Fourth(Route):
        def path_cost(self, path):
            return len(path)

    for theirs in Third("a", "d", ROADS), Fourth("a", "d", roads=ROADS, places=PLACES):
        assert astar(Problem.from_aima(theirs)).value == 4.75


def test_a_path_cost_that_is_not_a_sum_is_refused(backend):
    class Widest(Trip):
        def path_cost(self, c, town, action, other):
            return max(c, self.roads[town][other])

    with pytest.raises(InputError, match=r"Widest\.path_cost must return c plus"):
        astar(Problem.from_aima(Widest("a", "d", ROADS)), backend=backend)


def test_h_cannot_look_at_the_path():
    class Peeking(Trip):
        def h(self, node):
            return node.depth

    with pytest.raises(InputError, match=r"only node\.state"):
        astar(Problem.from_aima(Peeking("a", "d", ROADS)))


class Forgetful(Spelling):
    def __init__(self):
        pass


@pytest.mark.parametrize(
    ("adapt", "thing", "complaint"),
    [
        (Problem.from_aima, Tiles, r"not its class; pass Tiles\(\.\.\.\)"),
        (Problem.from_aima, FourthEdition(), "no method actions, result$"),
        (Problem.from_aima, 3, "no method actions, result, goal_test or is_goal"),
        (Problem.from_simpleai, Trip("a", "d", ROADS), "no method is_goal"),
        (Problem.from_simpleai, Forgetful(), "Forgetful has no `initial_state`"),
    ],
)
def test_other_things_are_refused(adapt, thing, complaint):
    with pytest.raises(InputError, match=complaint):
        adapt(thing)


def test_it_can_go_to_a_worker():
    problem = pickle.loads(pickle.dumps(Problem.from_aima(Tiles(SCRAMBLED, SOLVED))))
    assert astar(problem, backend="python").states[-1] == SOLVED


def test_check_finds_their_mistakes():
    class Careless(Drive):
        def heuristic(self, town):
            self.calls += 1
            return 100 * (town != self.goal)

    careless = Careless("a", "d", ROADS, PLACES)
    careless.calls = 0
    report = searchcore.check(careless, native=False)
    assert "Careless" in str(report)
    assert {"heuristic-overestimates", "impure"} <= {finding.kind for finding in report.findings}
    assert not searchcore.check(Drive("a", "d", ROADS, PLACES), native=False).findings


def test_compare_takes_them_and_their_heuristics_by_name():
    route = Route("a", "d", roads=ROADS, places=PLACES)
    rows = searchcore.compare([Trip("a", "d", ROADS), route], ["astar"], repeat=1).rows
    assert [row.value for row in rows] == [4.75, 4.75]
    heuristics = {
        "h": "h",
        "none": "zero",
        "east": "h_east",
        "own": lambda problem, town: problem.places[town][1] == 0,
    }
    rows = searchcore.compare(route, ["astar"], heuristics=heuristics, repeat=1).rows
    assert [row.value for row in rows] == [4.75] * 4


def test_trace_draws_with_their_object():
    theirs, given = Tiles((1, 2, 3, 4, 5, 6, 0, 7, 8), SOLVED), set()
    trace = searchcore.trace(theirs, draw=lambda problem, state: given.add(problem) or [state[:3]])
    assert given == {theirs}
    assert "Tiles" in trace.title


HOMEWORK = f"""
from tests.core.textbook import *
third = Trip("a", "d", {ROADS})
def fourth():
    return Route("a", "d", roads={ROADS}, places={PLACES})
class Hello(Spelling):
    def __init__(self):
        super().__init__("")
"""


@pytest.fixture
def command(tmp_path):
    (tmp_path / "homework.py").write_text(HOMEWORK)

    def run(verb, name, *more):
        argv = [sys.executable, "-m", "searchcore", verb, f"{tmp_path / 'homework.py'}:{name}", *more]
        return subprocess.run(argv, cwd=ROOT, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(("name", "value"), [("third", 4.75), ("fourth", 4.75), ("Hello", 6)])
def test_the_command_line_takes_an_object_a_function_or_a_class(command, name, value):
    assert json.loads(command("solve", name, "--json").stdout)["value"] == value


def test_a_wrong_name_lists_their_objects(command):
    assert "it has third" in command("solve", "thrid").stderr
