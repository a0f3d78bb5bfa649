"""What a trace records, and its bounds. The page itself is tested in a browser, in test_pages.py."""

import json
import re

import pytest

from problems import queens
from searchcore import InputError, Limits, Problem
from searchcore.cli import main
from searchcore.lab.trace import pictures, trace
from tests.lab.samples import Stairs


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


class Words(Problem):
    """Every state names its parent: itself without the last letter."""

    def initial(self):
        return ""

    def is_goal(self, state):
        return state == "bab"

    def successors(self, state):
        return [(letter, state + letter, 1) for letter in "ab" if len(state) < 3]

    def heuristic(self, state):
        return 0 if "bab".startswith(state) else 1


@pytest.mark.parametrize(
    "engine", ["bfs", "astar", "greedy", "ida_star", "beam:width=2", "backtrack", "count_solutions", "dp"]
)
def test_each_node_hangs_from_its_real_parent(engine):
    data = data_of(trace(Words(), engine).to_html())
    (pane,) = data["panes"]
    nodes, states = pane["events"][1::3], pane["events"][2::3]
    words = {node: data["labels"][state].strip("'") for node, state in zip(nodes, states, strict=True)}
    assert "bab" in words.values() and len(words) == len(pane["parents"])
    for node, parent in enumerate(pane["parents"]):
        assert words[node] == "" if parent < 0 else words[parent] == words[node][:-1]


def test_an_endless_search_is_cut_and_says_so():
    recorded = trace(Stairs(10**9), max_events=50)
    page = recorded.to_html()
    assert recorded.cut and "cut after 50 events" in page and "cut" in str(recorded)
    assert len(data_of(page)["panes"][0]["events"]) == 3 * 50


def test_a_whole_search_is_not_called_cut():
    events = len(data_of(trace(Stairs(5)).to_html())["panes"][0]["events"]) // 3
    assert not trace(Stairs(5), max_events=events).cut and trace(Stairs(5), max_events=events - 1).cut
    assert "Stopped: nodes limit" in str(trace(Stairs(50), limits=Limits(nodes=2)))


def test_large_drawings_are_cut_by_size(monkeypatch):
    monkeypatch.setattr(pictures, "BYTES", 200_000)
    recorded = trace(Stairs(10**9), draw=lambda _, state: [[state] * 30] * 30)
    assert recorded.cut and len(recorded.to_html()) < 260_000


def test_only_the_searched_part_of_a_large_board_is_kept():
    draw, locate = lambda _, state: ["." * 2000] * 2000, lambda _, state: (1000, 1000 + state)
    data = data_of(trace(Stairs(6), draw=draw, locate=locate).to_html())
    assert (len(data["board"]), len(data["board"][0]), data["places"][0]) == (9, 15, [4, 4])
    assert [pane["engine"] for pane in data["panes"]] == ["bfs", "astar"]


@pytest.mark.parametrize(
    "options",
    [{"max_events": 0}, {"max_events": 10**9}, {"engines": []}, {"engines": len}, {"draw": lambda p, s: 3}],
)
def test_bad_arguments(options):
    with pytest.raises(InputError):
        trace(queens.problem(4), **options)


def test_the_command_picks_an_instance(tmp_path, capsys):
    boards, page = tmp_path / "boards.txt", tmp_path / "out.html"
    boards.write_text("1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 0 7 8\n")
    assert main(["trace", "sliding", str(boards), "--instance", "2", "--html", str(page)]) == 0
    assert "value 2" in data_of(page.read_text())["panes"][0]["outcome"]
    assert main(["trace", "sliding", str(boards), "--instance", "3", "--html", str(page)]) == 2
    assert "no instance 3" in capsys.readouterr().err
