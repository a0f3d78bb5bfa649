"""What keeps a comparison from misleading: one back end, medians over seeds, and verdicts that hold."""

import csv
import io
import json

import pytest

from searchcore import Limits, NotCompilable, Problem, Result, Stats, Status, compare
from searchcore.lab.compare.figures import _steps
from tests.lab.samples import Shuffled, Stairs, Textbook


def engine(nodes=1, compiles=True):
    """One that, as "auto" does, would go native only if its search is long."""

    def run(problem, backend):
        if backend == "native" and not (compiles and problem.top < 100):
            raise NotCompilable("it uses a socket")
        used = backend if backend != "auto" else "native" if nodes > 1000 else "python"
        return Result(Status.SOLVED, 1, stats=Stats(expanded=nodes), backend=used)

    return run


@pytest.mark.parametrize(
    ("engines", "tops", "backend", "note"),
    [
        ([engine(), engine(10**6)], [1, 2], "native", ""),
        ([engine(), engine()], [1], "python", "every run is short"),
        (
            [engine(10**6), engine(compiles=False)],
            [1],
            "python",
            "run (2) does not compile: it uses a socket",
        ),
        ([engine(10**6), engine()], [1, 200, 3], "python", "run does not compile"),
        ([engine(10**6), lambda _: Result(Status.SOLVED, 1)], [1], "python", "<lambda> takes no back end"),
    ],
)
def test_by_default_a_table_has_one_back_end(engines, tops, backend, note):
    table = compare(map(Stairs, tops), engines, repeat=1)
    assert [row.backend for row in table] == [backend] * 2 * len(tops)
    assert (f"All ran in Python, since {note}" in str(table)) == bool(note)


def test_a_random_engine_gives_its_median_and_spread():
    def lottery(problem, seed=0):
        value = (40, 10, 30, 50, 20)[seed]
        return Result(Status.SOLVED, value, stats=Stats(expanded=seed), history=((0.0, value, None),))

    table = compare(Stairs(1), {"any": lottery, "one": (lottery, {"seed": 1})})
    varied, fixed = table.rows
    assert (varied.seeds, varied.value, varied.expanded, varied.least_value, varied.most_value) == (
        5,
        30,
        2,
        10,
        50,
    )
    assert varied.least_seconds <= varied.seconds <= varied.most_seconds
    assert (fixed.seeds, fixed.value) == (None, 10)
    assert "10 to 50" in str(table) and "ran with 5 seeds" in str(table)
    assert len(json.loads(table.to_json().splitlines()[0])["histories"]) == 5
    assert next(csv.DictReader(io.StringIO(table.to_csv())))["most_value"] == "50"
    assert compare(Stairs(1), lottery, seeds=2).rows[0].most_value == 40


def test_one_seed_that_beats_a_proved_optimum_is_a_disagreement():
    lucky = lambda problem, seed: Result(Status.SOLVED, 4 if seed == 3 else 9)  # noqa: E731
    assert compare(Stairs(3), {"astar": "astar", "lucky": lucky}).disagreements == (
        "Engines disagree on instance 1: 5 as optimal from astar; 4 from lucky.",
    )


def test_seeds_that_find_nothing_are_counted():
    def flaky(problem, seed):
        return Result(Status.SOLVED, seed) if seed < 2 else Result(Status.LIMIT, reason="out of time")

    (row,) = compare(Stairs(3), flaky)
    assert (row.status, row.value, row.reason) == ("limit", None, "out of time; 3 of 5 seeds found no answer")


def test_the_curve_is_the_median_from_when_every_seed_has_a_value():
    runs = [[(1, 9, None), (4, 1, None)], [(2, 8, None)], [(1, 7, None), (3, 2, None)]]
    assert _steps(runs, 5) == [(2000, 8, 7, 9), (3000, 8, 2, 9), (4000, 2, 1, 8), (5000, 2, 1, 8)]


def test_local_search_takes_its_own_engines():
    table = compare(Shuffled(), backends="python", limits=Limits(nodes=200), seeds=2)
    assert [row.engine for row in table] == ["anneal", "tabu", "hill_climb"]
    assert all(row.value is not None and len(row.histories) == 2 for row in table)


def test_anytime_engines_are_plotted_against_time():
    detour = Problem.from_graph(
        {"s": {"t": 9, "a": 1}, "a": {"t": 4}}, "s", "t", heuristic=lambda s: 4 * (s == "a")
    )
    table = compare(detour, ["anytime_astar", "astar"], repeat=1)
    assert [[value for _, value, _ in history] for history in table.rows[0].histories] == [[9, 5]]
    assert "Value against time" in table.to_html() and table.to_html().count("<circle") == 2


def test_an_estimate_of_a_game_contradicts_nothing():
    engines = ["minimax", "alpha_beta", "alpha_beta:depth=1", "mcts:simulations=4"]
    table = compare(Textbook(), engines, backends="python", repeat=1)
    assert table.ok and [row.value for row in table][:3] == [3, 3, 0]
    wrong = lambda game: Result(Status.SOLVED, 2, optimal=True)  # noqa: E731
    assert not compare(Textbook(), ["minimax", wrong]).ok


@pytest.mark.parametrize(
    ("engines", "opening"),
    [
        (["astar", "dijkstra"], 'good">No engine contradicts another'),
        ([lambda _: 1 / 0] * 2, 'bad">Every run failed'),
        (["astar", "dijkstra", lambda _: 1 / 0], 'bad">1 of 3 runs failed'),
        (["astar", lambda _: Result(Status.LIMIT)], 'dim">No instance has two answers'),
    ],
)
def test_a_page_is_green_only_where_answers_agree(engines, opening):
    page = compare(Stairs(4), engines, repeat=1).to_html()
    assert page.partition('<p class="banner ')[2].startswith(opening)
    assert ("banner good" in page) == opening.startswith("good")


def test_a_value_that_is_not_proved_is_not_called_worse():
    lines = compare(Stairs(3), ["astar", "greedy"], repeat=1).to_markdown().splitlines()
    assert "| 5 | proved |" in lines[2] and "| 5 | not proved |" in lines[3]


def test_a_quick_wrong_answer_is_not_marked_fastest():
    hasty = lambda _: Result(Status.SOLVED, 999)  # noqa: E731
    rows = compare(Stairs(30), ["astar", hasty]).to_html().split("<tr>")[2:]
    assert ['class="best"' in row for row in rows] == [True, False]
