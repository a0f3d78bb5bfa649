"""The trace page, in real browsers."""

import json

import pytest

from searchcore import Problem, trace
from searchcore.cli import main
from tests.lab.samples import HOSTILE, SHOWN, Shuffled, Stairs, Textbook

CORNER = "type octile\nheight 6\nwidth 9\nmap\n" + "\n".join(
    [".........", "..@@@@@@.", "...@@@@@.", "@...@@@@.", "@@.......", "@@@......"]
)


@pytest.fixture
def show(browser, page):
    """Open a recorded trace, or the page that the command writes with these arguments."""

    def open_it(what, fragment="", **window):
        if isinstance(what, str):
            assert main(["trace", *what.split(), "--html", str(page)]) == 0
        else:
            page.write_text(what.to_html(), encoding="utf-8")
        browser.open(page, fragment, **window)

    return open_it


def pixels(browser, canvas, tone):
    """How many pixels of a canvas have exactly one of the page's named colours."""
    return browser.run(f"""{{
        const canvas = document.querySelector({json.dumps(canvas)});
        const wanted = parseInt(colours.{tone}.slice(1), 16);
        const bytes = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
        let found = 0;
        for (let i = 0; i < bytes.length; i += 4)
            found += (bytes[i] << 16 | bytes[i + 1] << 8 | bytes[i + 2]) === wanted;
        found }}""")


def caption(browser):
    return browser.texts(".caption")[0]


def test_queens_are_placed_checked_and_undone(browser, show):
    show("queens --n 6", "#step=1")
    assert browser.texts(".counts")[0].startswith("placed 0")
    seen = {}
    for _ in range(20):
        browser.press("ArrowRight")
        words = caption(browser).partition(" (")[0]
        if words not in seen:
            seen[words] = pixels(browser, ".board", "pruned") > 0, pixels(browser, ".tree", "pruned") > 0
    assert seen == {
        "Place": (False, False),
        "It fits, so go deeper": (False, False),
        "It fails, so prune its subtree: propagate found a dead end": (True, True),
        "Undo": (False, True),
    }
    browser.press("End")
    assert browser.texts(".outcome") == ["Solved."]
    assert browser.run("cellsOf(player.panes[0].solution.route().at(-1)).flat().filter(isPiece).length") == 6


def test_play_pause_and_step(browser, show):
    show(trace(Stairs(3000), max_events=3000), "#step=5")
    browser.click("#back")
    browser.press("ArrowLeft")
    assert browser.texts("#counter")[0].startswith("step 3 of")
    browser.click("#play")
    browser.run("new Promise(done => setInterval(() => player.position > 5 && done(), 20))")
    assert browser.texts("#play") == ["Pause"]
    browser.click("#play")
    paused = browser.texts("#counter")
    browser.run("new Promise(done => setTimeout(done, 400))")
    assert (browser.texts("#counter"), browser.texts("#play")) == (paused, ["Play"])
    browser.click("#last")
    assert "--max-events" in browser.texts(".banner")[0]
    assert browser.texts(".outcome")[0].startswith("Solved: value 5000, optimal. The trace is cut")
    assert caption(browser) == "Move 1,000 · 3000 · action 3 · g 5000 · h 0 · f 5000"


def test_the_arrows_still_step_once_a_speed_is_chosen(browser, show):
    show(trace(Stairs(9)))
    browser.run("$('speed').focus()")
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        browser.press(key)
    assert browser.run("[$('speed').value, player.position]") == ["40", 2]


def test_the_solution_is_listed_and_played_move_by_move(browser, show):
    show(trace(Stairs(7)))
    assert browser.texts(".list th") == ["move", "action", "g", "h", "f"]
    browser.click("#solution")
    assert (caption(browser), browser.texts("#counter")) == ("Start · 0 · g 0 · h 7 · f 7", ["move 0 of 3"])
    browser.click(".list tbody tr:nth-child(3)")
    browser.press("ArrowRight")
    assert caption(browser).startswith("Move 3 · 7 · action") and caption(browser).endswith(
        "g 12 · h 0 · f 12"
    )
    assert browser.texts(".list [aria-current] td")[0] == "3"


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_a_node_is_inspected_by_pointing(browser, show, touch):
    show(trace(Stairs(9)), "#step=2", width=390)
    browser.click(".tree", browser.run("player.panes[0].points.get(2)"), touch)
    browser.run("new Promise(done => setTimeout(done, 300))")
    assert caption(browser) == "Inspecting. Generate (depth 1) · 3 · action 3 · g 5 · h 6 · f 11"


def test_every_node_is_reached_by_keyboard(browser, show):
    show(trace(Stairs(6), "bfs"), "#step=99")
    browser.run("document.querySelector('.tree').focus()")
    seen = set()
    for key, shift in [("ArrowUp", False)] * 2 + [("ArrowDown", False), ("ArrowRight", True)]:
        browser.press(key, shift)
        seen.add(caption(browser).split(" · ")[1])
    for key, shift in [("ArrowDown", False)] + [("ArrowLeft", True)] * 2:
        browser.press(key, shift)
        seen.add(caption(browser).split(" · ")[1])
    assert seen == {"0", "1", "2", "3", "4", "6"}
    browser.press("Escape")
    assert caption(browser).startswith("Goal (depth 2)")


def test_two_frontiers_side_by_side(browser, show):
    show("maze")
    browser.click("#last")
    assert browser.texts("h2") == ["bfs", "astar"]
    assert len(set(browser.run("[...document.querySelectorAll('.pane')].map(e => e.offsetTop)"))) == 1
    bfs, astar = (pixels(browser, f".pane:nth-child({n}) .board", "closed") for n in (1, 2))
    assert bfs > 2 * astar > 0
    assert pixels(browser, ".pane:nth-child(2) .board", "open") > 0
    browser.click(".board", browser.run("player.panes[0].points.get(0)"))
    assert caption(browser).startswith("Inspecting. Expand (depth 0) · row 6, column 2")


def test_a_route_between_jump_points_crosses_no_wall(browser, show, tmp_path):
    (tmp_path / "corner.map").write_text(CORNER)
    show(f"maze {tmp_path}/corner.map --start 1,0 --goal 5,8 --engines astar")
    walls = pixels(browser, ".board", "wall")
    browser.press("End")
    assert pixels(browser, ".board", "path") > 0 and pixels(browser, ".board", "wall") == walls


def test_walls_stand_out_in_the_dark(browser, show):
    show("maze", dark=True)
    wall, floor = (int(browser.run(f"colours.{name}")[3:5], 16) for name in ("wall", "page"))
    assert floor < 50 and wall > 150 and pixels(browser, ".board", "wall") > 10_000


@pytest.mark.parametrize(("row", "is_cross"), [("fox", False), ("Q.x", True)])
def test_an_x_among_small_letters_is_a_letter(browser, show, row, is_cross):
    show(trace(Stairs(1), draw=lambda *_: [row]))
    assert (pixels(browser, ".board", "undone") > 20) == is_cross


def test_a_game_shows_values_windows_and_cut_offs(browser, show):
    show(trace(Textbook(), "alpha_beta:ordering=False,table=False,depth=2"), "#step=999")
    assert browser.texts(".level:nth-child(2) button:nth-of-type(2) span") == [
        "action b",
        "window [3, ∞]",
        "value ≤ 2",
        "cut-off 2 ≤ 3",
    ]
    assert pixels(browser, ".tree", "pruned") > 0


def test_a_local_search_shows_its_state_beside_its_cost(browser, show):
    def draw(_, items):
        points = " ".join(f"{x},{y}" for x, y in enumerate(items))
        return f'<svg viewBox="0 0 8 8" onload="top.hacked=1"><polyline points="{points}"/></svg>'

    show(trace(Shuffled(), "anneal:steps=500", draw=draw), "#step=1")
    image = "document.querySelector('.image img')"
    first = browser.run(f"{image}.decode().then(() => {image}.src)")
    before = pixels(browser, ".costs", "path")
    browser.click(".costs")
    assert browser.run("player.position") > 10 and pixels(browser, ".costs", "path") > before
    assert browser.run(f"{image}.src") != first and " · cost " in caption(browser)


class Shouting(Problem):
    def initial(self):
        return HOSTILE

    def is_goal(self, state):
        return state == "<!--"

    def successors(self, state):
        yield HOSTILE, "<!--", 1


@pytest.mark.parametrize("draw", [None, lambda _, state: [state, [state]]], ids=["labels", "cells"])
def test_a_tree_of_hostile_states(browser, show, draw):
    show(trace(Shouting(), draw=draw, title=HOSTILE), "#step=2", dark=True)
    assert browser.texts("h1") == [SHOWN]
    assert pixels(browser, ".tree", "open") > 0
    assert caption(browser) == " · ".join(["Expand (depth 0)", *[repr(HOSTILE)] * (not draw), "g 0 · f 0"])


def test_a_sudoku_marks_its_givens_deductions_guesses_and_failures(browser, show):
    show("sudoku --orderings inference=forward,variable_order=mrv", "#step=1")
    tones = "given", "closed", "open", "pruned"
    assert [pixels(browser, ".board", tone) > 0 for tone in tones] == [True, False, False, False]
    browser.run("while (!/^Dead end/.test(document.querySelector('.caption').textContent)) actions.step()")
    assert all(pixels(browser, ".board", tone) > 0 for tone in tones)
    assert caption(browser).startswith("Dead end: AllDifferent fails on (")
    browser.click(".variables summary")
    browser.run("new Promise(done => setTimeout(done, 200))")
    assert (len(browser.texts(".variables .given")), len(browser.texts(".variables .failed"))) == (25, 9)
