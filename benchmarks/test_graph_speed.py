"""Many queries on one road map, against rustworkx and networkx."""

import random

import networkx as nx
import pytest

import searchcore
from searchcore import Problem
from tests.data import DATA

QUERIES = 200


def road_map():
    """Its name and its graph. Without the public file, a grid of random weights."""
    graph = nx.MultiDiGraph()
    if (file := DATA / "roads" / "south_seattle_car.gr").is_file():
        lines = (line.split() for line in file.read_text().splitlines())
        graph.add_weighted_edges_from(tuple(map(int, words[1:])) for words in lines if words[:1] == ["a"])
        return "South Seattle", graph
    rng, grid = random.Random(0), nx.convert_node_labels_to_integers(nx.grid_2d_graph(150, 150).to_directed())
    graph.add_weighted_edges_from((*edge, rng.randint(1, 99)) for edge in grid.edges)
    return "a generated grid", graph


@pytest.mark.parametrize("engine", ["dijkstra", "bidirectional_astar"])
def test_random_pairs(race, engine):
    """Each side has built its graph before. We give each path, and its cost.

    rustworkx has no bidirectional search, so only `dijkstra` compares one algorithm with itself. It calls
    Python for each edge's weight, and `float` is the quickest such function. The cost alone takes it less.
    """
    rx = pytest.importorskip("rustworkx")
    (name, graph), rng, search = road_map(), random.Random(1), getattr(searchcore, engine)
    pairs = [rng.sample(list(graph), 2) for _ in range(QUERIES)]
    roads, theirs = Problem.from_graph(graph, *pairs[0]), rx.PyDiGraph()
    theirs.extend_from_weighted_edge_list(
        [(a, b, float(weight)) for a, b, weight in graph.edges(data="weight")]
    )
    answers = race(
        f"{QUERIES} routes in {name}, {engine}",
        ours=lambda: [search(roads.between(*pair), backend="native") for pair in pairs],
        peers={
            "rustworkx, paths": lambda: [rx.dijkstra_shortest_paths(theirs, a, b, float) for a, b in pairs],
            "rustworkx, costs only": lambda: [
                rx.dijkstra_shortest_path_lengths(theirs, a, float, b) for a, b in pairs
            ],
        },
        target=3,
        rounds=3,
    )
    for (_, end), ours, paths, costs in zip(pairs, *answers.values(), strict=True):
        assert ours.value == dict(costs).get(end)
        assert ours.value == (nx.path_weight(graph, paths[end], "weight") if end in paths else None)
        assert ours.states is None or nx.path_weight(graph, ours.states, "weight") == ours.value


def test_one_query_from_networkx(race):
    """Corner to corner on 22,500 nodes that are tuples: with the copy of the graph, and after it."""
    graph, ends = nx.grid_2d_graph(150, 150), ((0, 0), (149, 149))
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge[0]) * edge[1][0] % 9 for edge in graph.edges}, "weight")
    grid = Problem.from_graph(graph, *ends)
    peers = {"networkx": lambda: nx.dijkstra_path_length(graph, *ends)}
    for label, posed in (
        ("from_graph and one query", lambda: Problem.from_graph(graph, *ends)),
        ("one more query", lambda: grid.between(*ends)),
    ):
        answers = race(
            f"150 x 150 networkx grid, {label}",
            ours=lambda posed=posed: searchcore.dijkstra(posed(), backend="native").value,
            peers=peers,
        )
        assert answers["searchcore"] == answers["networkx"]
