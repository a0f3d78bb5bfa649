"""What a trace records, and its bounds. The page itself is tested in a browser, in test_trace_page.py."""

import numpy as np
import pytest

from problems import queens
from searchcore import InputError, Limits, Problem, anneal, astar, compare
from searchcore.cli import main
from searchcore.lab.trace import pictures, trace
from searchcore.lab.trace.scripts.script import GOAL
from searchcore.puzzles import registry
from tests.lab.samples import Shuffled, Stairs, Textbook, trace_data


def marks(data, pane=0):
    """Each mark's tone, node, state's label and note."""
    numbers = data["panes"][pane]["marks"]
    return [
        (tone, node, data["labels"][state], data["notes"][note])
        for tone, node, state, note in zip(*[iter(numbers)] * 4, strict=True)
    ]


def counts(pane, name):
    return [step[2 + pane["counters"].index(name)] for step in pane["steps"]]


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
    "engine",
    [
        "bfs",
        "astar",
        "greedy",
        "ida_star",
        "beam:width=2",
        "backtrack",
        "count_solutions",
        "dp",
        "anytime_astar",
    ],
)
def test_each_node_hangs_from_its_real_parent(engine):
    data = trace_data(trace(Words(), engine))
    (pane,) = data["panes"]
    words = {node: label.strip("'") for _, node, label, _ in marks(data)}
    assert "bab" in words.values() and len(words) == len(pane["parents"])
    for node, parent in enumerate(pane["parents"]):
        assert words[node] == "" if parent < 0 else words[parent] == words[node][:-1]
    if engine != "count_solutions":
        assert [words[node] for node in pane["line"]] == ["", "b", "ba", "bab"]


@pytest.mark.parametrize("name", sorted(registry.entry_points()))
def test_every_built_in_example_reaches_its_goal(name, tmp_path):
    page = tmp_path / "page.html"
    assert main(["trace", name, "--time-limit", "300", "--html", str(page)]) == 0
    for pane in trace_data(page.read_text(encoding="utf-8"))["panes"]:
        assert pane["outcome"].startswith("Solved") and not pane["cut"]
        assert pane["kind"] == "game" or GOAL in pane["marks"][::4]


def test_the_solution_has_each_action_with_its_g_h_and_f():
    (pane,) = trace_data(trace(Stairs(6)))["panes"]
    assert pane["solution"]["columns"] == ["action", "g", "h", "f"]
    assert [move[1:] for move in pane["solution"]["moves"]] == [
        [0, "", "0", "6", "6"],
        [1, "3", "5", "3", "8"],
        [2, "3", "10", "0", "10"],
    ]


def test_a_search_that_ends_away_from_its_solution_closes_with_it():
    assert not trace_data(trace(Stairs(4)))["panes"][0]["closing"]
    assert trace_data(trace(Stairs(4), "backtrack:objective=min"))["panes"][0]["closing"]


def test_states_and_actions_may_be_arrays():
    class Drift(Problem):
        def initial(self):
            return np.zeros(2, int)

        def key(self, state):
            return state.tobytes()

        def is_goal(self, state):
            return state[0] == 2

        def successors(self, state):
            yield np.array([1, 2]), state + np.array([1, 2]), 3

    assert [move[-1] for move in trace_data(trace(Drift()))["panes"][0]["solution"]["moves"]] == [
        "0",
        "3",
        "6",
    ]


def test_a_cut_trace_names_the_option_and_still_has_the_solution():
    recorded = trace(Stairs(300), max_events=50)
    (pane,) = trace_data(recorded)["panes"]
    assert recorded.cut and pane["told"] == 50
    assert "cut after 50 events; raise --max-events" in str(recorded)
    assert "Solved: value 500, optimal" in str(recorded)
    assert pane["solution"]["moves"][-1][1:4] == [100, "3", "500"]


def test_an_endless_search_is_cut_and_has_no_solution():
    recorded = trace(Stairs(10**9), max_events=50, limits=Limits(nodes=1000))
    assert recorded.cut and "Stopped: nodes limit" in str(recorded)
    assert trace_data(recorded)["panes"][0]["solution"]["moves"] == []


def test_a_whole_search_is_not_called_cut():
    events = trace_data(trace(Stairs(5)))["panes"][0]["told"]
    assert not trace(Stairs(5), max_events=events).cut and trace(Stairs(5), max_events=events - 1).cut


def test_large_drawings_are_cut_by_size(monkeypatch):
    monkeypatch.setattr(pictures, "BYTES", 200_000)
    recorded = trace(Stairs(600), draw=lambda _, state: [[state] * 30] * 30)
    assert recorded.cut and len(recorded.to_html()) < 300_000
    assert trace_data(recorded)["panes"][0]["solution"]["moves"][-1][1] == 200


def test_only_the_searched_part_of_a_large_board_is_kept():
    draw, locate = lambda _, state: ["." * 2000] * 2000, lambda _, state: (1000, 1000 + state)
    data = trace_data(trace(Stairs(6), draw=draw, locate=locate))
    assert (len(data["board"]), len(data["board"][0]), data["places"][0]) == (9, 15, [4, 4])
    assert [pane["engine"] for pane in data["panes"]] == ["bfs", "astar"]


DIAMOND = {"s": {"a": 1, "b": 1, "c": 9}, "a": {"c": 5, "d": 9}, "b": {"c": 2, "d": 9}, "c": {"t": 1}}


@pytest.mark.parametrize(
    ("engine", "frontier"),
    [("dijkstra", [1, 3, 3, 2, 2, 1]), ("bfs", [1, 3, 3, 2, 2, 1]), ("beam:width=9", [1, 3, 3, 2, 2, 1])],
)
def test_the_frontier_counts_each_waiting_state_once(engine, frontier):
    (pane,) = trace_data(trace(Problem.from_graph(DIAMOND, "s", "t"), engine))["panes"]
    assert counts(pane, "frontier") == frontier


def test_each_pass_of_ida_star_has_a_frontier_of_its_own():
    ring = {n: {(n + 1) % 3: 1, 9: 5} for n in range(3)}
    (pane,) = trace_data(trace(Problem.from_graph(ring, 0, 9), "ida_star"))["panes"]
    assert max(counts(pane, "frontier")) == 2
    assert pane["steps"][-1][1] > 0 and min(pane["line"]) == pane["steps"][-1][1]


@pytest.mark.parametrize("engine", ["bidirectional_bfs", "bidirectional_astar"])
def test_a_bidirectional_trace_has_the_whole_path(engine):
    chain = {n: {n + 1: 1, -n - 1: 1} for n in range(6)}
    data = trace_data(trace(Problem.from_graph(chain, 0, 6), engine))
    labels = {node: label for _, node, label, _ in marks(data)}
    assert {labels[node] for node in data["panes"][0]["line"]} == set("0123456")
    assert [note["depth"] for tone, _, _, note in marks(data) if tone == GOAL] == [6]


def test_the_empty_board_is_not_a_placed_queen():
    (pane,) = trace_data(trace(queens.problem(4)))["panes"]
    assert counts(pane, "placed")[:3] == [0, 0, 1]


def test_a_game_has_values_windows_and_cut_offs():
    data = trace_data(trace(Textbook(), "alpha_beta:ordering=False,table=False,depth=2"))
    facts = {}
    for _, node, label, note in marks(data):
        if node >= data["panes"][0]["steps"][-1][1]:
            facts.setdefault(label, {}).update(note["facts"])
    assert facts["(0,)"]["value"] == facts["()"]["value"] == "3"
    assert facts["(1,)"] == {
        "action": "b",
        "player": "1",
        "window": "[3, ∞]",
        "value": "≤ 2",
        "cut-off": "2 ≤ 3",
    }
    assert "(1, 1)" not in facts
    assert data["panes"][0]["outcome"] == "Solved: value 3 for player 0, proved. The best move is a."


def test_what_is_said_of_a_game_is_true_for_player_0(tmp_path):
    """Connect Four reports its value for whoever moves, and its last pass stops at values that it knows."""
    page = tmp_path / "page.html"
    assert main(["trace", "connect_four", "--html", str(page)]) == 0
    data = trace_data(page.read_text(encoding="utf-8"))
    facts = [note["facts"] for *_, note in marks(data)]
    assert f"value {facts[-1]['value']} for player 0" in data["panes"][0]["outcome"]
    claims = [said["cut-off"].split() for said in facts if said.get("cut-off", "").count(" ") == 2]
    assert claims and all(
        float(a) >= float(b) if sign == "≥" else float(a) <= float(b) for a, sign, b in claims
    )


def test_a_step_of_mcts_is_a_simulation_in_one_tree():
    data = trace_data(trace(Textbook(), "mcts:simulations=8"))
    (pane,) = data["panes"]
    assert len(pane["steps"]) == 1 + 8 and pane["parents"].count(-1) == 1
    assert [
        note["facts"]["visits"] for _, node, _, note in marks(data) if node == 0 and "visits" in note["facts"]
    ] == list("12345678")


def test_a_local_search_of_any_length_is_sampled_and_ends_with_its_best():
    recorded = trace(Shuffled(12), "anneal:steps=3000", max_events=40)
    data = trace_data(recorded)
    (pane,) = data["panes"]
    assert not recorded.cut and 20 < len(pane["steps"]) <= 41 and pane["costs"][-1][0] > 2000
    for _, _, label, note in marks(data):
        assert str(Shuffled(12).cost(eval(label))) == note["facts"]["cost"]
    best = anneal(Shuffled(12), steps=3000, backend="python")
    assert data["labels"][pane["solution"]["moves"][0][0]] == repr(best.solution)


def test_a_users_engine_is_traced_by_its_events():
    def mine(problem, observer, limits):
        return astar(problem, observer=lambda event: observer(type(event)(*event)), limits=limits)

    (pane,) = trace_data(trace(Stairs(6), mine))["panes"]
    assert pane["kind"] == "frontier" and len(pane["line"]) == 3


@pytest.mark.parametrize(
    "options",
    [
        {"max_events": 0},
        {"max_events": 10**9},
        {"engines": []},
        {"engines": len},
        {"draw": lambda p, s: 3},
        {"orderings": "inference=none"},
    ],
)
def test_bad_arguments(options):
    with pytest.raises(InputError):
        trace(queens.problem(4), **options)


def test_the_command_picks_an_instance(tmp_path, capsys):
    boards, page = tmp_path / "boards.txt", tmp_path / "out.html"
    boards.write_text("1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 0 7 8\n")
    assert main(["trace", "sliding", str(boards), "--instance", "2", "--html", str(page)]) == 0
    assert "value 2" in trace_data(page.read_text(encoding="utf-8"))["panes"][0]["outcome"]
    assert main(["trace", "sliding", str(boards), "--instance", "3", "--html", str(page)]) == 2
    assert "no instance 3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("engines", "label"), [(("astar", {"weight": 2}), "astar:weight=2"), ({"mine": "astar"}, "mine")]
)
def test_engines_are_written_as_for_compare(engines, label):
    assert [pane["engine"] for pane in trace_data(trace(Words(), engines))["panes"]] == [label]
    assert [row.engine for row in compare(Words(), engines, backends="python", repeat=1)] == [label]
