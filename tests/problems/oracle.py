"""What the adapters' tests share: every path engine held against networkx, and the command line."""

import json
from functools import partial
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import strategies as st

import searchcore
from searchcore import InputError, Problem, Source, Status
from searchcore.cli import main

ENGINES = {
    "bfs": searchcore.bfs,
    "bidirectional_bfs": searchcore.bidirectional_bfs,
    "astar": searchcore.astar,
    "dijkstra": searchcore.dijkstra,
    "ida_star": searchcore.ida_star,
    "greedy": searchcore.greedy,
    "beam": partial(searchcore.beam, width=10**6),
}


def agrees_with_networkx(engine, problem, graph, start, goal, route=None):
    """Both back ends give one path, which is in the graph and as good as that engine promises."""
    result, native = (ENGINES[engine](problem, backend=backend) for backend in ("python", "native"))
    assert native.backend == "native"
    assert (native.status, native.value, native.optimal) == (result.status, result.value, result.optimal)
    assert (native.states, native.actions) == (result.states, result.actions)
    if goal not in graph or not nx.has_path(graph, start, goal):
        assert result.status is Status.UNSOLVABLE
        return result
    path = route(result.states) if route else [problem.solution(state) for state in result.states]
    assert (path[0], path[-1]) == (start, goal)
    assert result.value == pytest.approx(sum(graph[a][b].get("weight", 1) for a, b in pairwise(path)))
    if "bfs" in engine:
        assert len(path) - 1 == nx.shortest_path_length(graph, start, goal)
    if result.optimal or engine in ("astar", "dijkstra", "ida_star"):
        assert result.value == pytest.approx(nx.dijkstra_path_length(graph, start, goal))
    return result


def command(capsys, *arguments):
    """The exit code, the JSON records and the error text of `searchcore solve ... --json`."""
    code = main(["solve", *map(str, arguments), "--json"])
    out, err = capsys.readouterr()
    return code, [json.loads(line) for line in out.splitlines()], err


def saved(folder, name, contents):
    path = folder / name
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def mangled(*samples):
    """Files that are nearly right, text in the samples' alphabet, and plain noise."""

    def splice(sample, at, cut, extra):
        at %= len(sample)
        return (sample[:at] + extra + sample[at + cut :]).encode()

    extras = st.text("".join(set("".join(samples))) + '\t\r"-,;0²٣', max_size=12) | st.text(max_size=4)
    spliced = st.builds(splice, st.sampled_from(samples), st.integers(0, 999), st.integers(0, 9), extras)
    return st.one_of(spliced, spliced, extras.map(str.encode), st.binary(max_size=60))


def only_input_errors(read, contents):
    """Read a file to its end; anything but a problem or an `InputError` fails the test."""
    try:
        for item in read(Source.from_bytes(contents)):
            assert isinstance(item, Problem | InputError)
    except InputError as error:
        assert error.cause
