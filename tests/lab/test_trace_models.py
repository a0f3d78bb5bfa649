"""What a trace says of a constraint model: what is given, deduced and guessed, and what failed."""

import pytest

from problems import sudoku
from searchcore import InputError, trace
from searchcore.csp import CSP, AllDifferent, Linear
from tests.lab.samples import trace_data

EASY = [[0, 2, 3, 4], [3, 0, 1, 2], [2, 1, 0, 3], [4, 3, 2, 0]]


def notes(data):
    return [data["notes"][note] for note in data["panes"][0]["marks"][3::4]]


def totals(pane):
    return dict(zip(pane["counters"], pane["steps"][-1][2:], strict=True))


def triangle(**settings):
    """a = 1 leaves b and c the same one value, and a = 2 works."""
    model = CSP(variable_order="input", **settings)
    for name, values in ("k", [7]), ("a", [1, 2]), ("b", [1, 3]), ("c", [1, 3]):
        model.add_variable(name, values)
    for pair in "ab", "ac", "bc":
        model.add(AllDifferent(pair))
    return model


def test_a_failed_guess_names_its_constraint():
    data = trace_data(trace(triangle()))
    said = [(note["say"], note["facts"].get("action")) for note in notes(data)]
    assert said[2] == ("Guess", "a = 1") and said[3][0].startswith("Dead end: AllDifferent fails on ")
    assert said[5:] == [
        ("That choice is used up, so take the other branch", "a ≠ 1"),
        ("No constraint fails, and nothing follows", None),
        ("Guess", "b = 1"),
        ("Propagation deduces 1 value: this is a solution", None),
    ]
    (pane,) = data["panes"]
    assert totals(pane) == {"given": 1, "deduced": 2, "guessed": 1, "dead ends": 1}
    assert pane["parents"] == [-1, 0, 0, 2] and pane["line"] == [3, 2, 0]
    assert pane["outcome"] == "Solved."
    assert [move[2] for move in pane["solution"]["moves"]] == ["", "a = 2", "b = 1", "c = 3"]


def test_a_sudoku_needs_no_drawing_to_get_its_grid_and_boxes():
    data = trace_data(trace(sudoku.problem(EASY)))
    (pane,) = data["panes"]
    assert ["".join(row) for row in data["board"]] == [".234", "3.12", "21.3", "432."]
    assert sorted(pane["model"]["boxes"]) == [[r, c, 2, 2] for r in (0, 2) for c in (0, 2)]
    assert totals(pane) == {"given": 12, "deduced": 4, "guessed": 0, "dead ends": 0}


def test_each_setting_gets_a_pane():
    panes = trace_data(trace(triangle(), orderings=True))["panes"]
    assert [pane["engine"] for pane in panes] == [
        f"backtrack inference={i}" for i in ("none", "forward", "arc")
    ]
    assert panes[0]["told"] > panes[2]["told"]
    with pytest.raises(InputError, match="inference"):
        trace(triangle(), orderings="inference=psychic")


def test_an_optimised_model_reports_its_value_and_its_bound():
    model = CSP()
    for name in "xy":
        model.add_variable(name, range(10**6))
    model.add(Linear({"x": 2, "y": 3}, "<=", 12))
    model.set_objective({"x": 3, "y": 4})
    data = trace_data(trace(model, "backtrack:objective=max"))
    assert data["panes"][0]["outcome"] == "Solved: value 18, optimal."
    assert data["panes"][0]["model"]["variables"][0] == ["x", "0..999999", ""]
    assert [note["facts"]["value"] for note in notes(data) if "value" in note["facts"]][-1] == "18"


def test_min_conflicts_is_traced_as_a_local_search():
    data = trace_data(trace(triangle(), "min_conflicts"))
    (pane,) = data["panes"]
    assert (pane["kind"], pane["outcome"], pane["costs"][-1][1]) == ("local", "Solved.", 0)
    assert data["labels"][pane["solution"]["moves"][0][0]].startswith("{'k': 7, 'a': 2,")
