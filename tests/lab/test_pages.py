"""The HTML pages, in headless Chromium."""

import json

import pytest

from searchcore import Problem, compare
from searchcore.cli import main
from searchcore.lab.trace import trace
from tests.lab.browser import Browser, find_chromium
from tests.lab.samples import HOSTILE, Stairs, benchmark_json

SHOWN = HOSTILE.replace("\x1b", "\\x1b")


@pytest.fixture(scope="module")
def chromium():
    if not (program := find_chromium()):
        pytest.skip("Chromium is not installed; put it on PATH, or name it in CHROMIUM")
    browser = Browser(program)
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    """No page may raise an error, ask for another file, or run a user's text."""
    yield chromium
    assert chromium.problems == []
    assert chromium.run("[window.hacked, document.querySelectorAll('img, b').length]") == [None, 0]


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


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


def test_a_comparison_sorts_by_number(browser, page):
    pytest.importorskip("matplotlib")
    result = compare(
        {"a": Stairs(60), "b": Stairs(3), HOSTILE: Stairs(12)}, {HOSTILE: "astar"}, backends="python"
    )
    page.write_text(result.to_html(), encoding="utf-8")
    browser.open(page)
    runs = "section:nth-of-type(2)"
    browser.click(f"{runs} th:nth-child(4)")
    assert browser.texts(f"{runs} td:nth-child(4)") == ["5", "20", "100"]
    browser.click(f"{runs} th:nth-child(4)")
    assert browser.texts(f"{runs} td:nth-child(1)") == ["a", SHOWN, "b"]
    assert browser.texts("figcaption") == ["Total time", "Nodes expanded", "Instances solved against time"]
    assert min(browser.run("[...document.querySelectorAll('svg')].map(e => e.clientHeight)")) > 50
    assert SHOWN[:30] in "".join(browser.texts("svg text"))
    assert {"Processor", "Python"} < set(browser.texts("dt"))


def test_a_report_shows_the_change(browser, page, tmp_path):
    pytest.importorskip("matplotlib")
    now, then = tmp_path / "now.json", tmp_path / "then.json"
    now.write_text(json.dumps(benchmark_json({("maze", HOSTILE): 0.003, ("maze", "b"): 0.001}, HOSTILE)))
    then.write_text(json.dumps(benchmark_json({("maze", HOSTILE): 0.002, ("maze", "b"): 0.004})))
    assert main(["report", str(now), "--baseline", str(then), "--html", str(page)]) == 0
    browser.open(page)
    browser.click("th:last-child")
    assert browser.texts("td:last-child") == ["-75.0%", "+50.0%"]
    assert browser.texts("td:nth-child(2)") == ["b", SHOWN]
    assert browser.texts("figcaption") == ["Change against the baseline", "maze", "Nodes"]
    assert "secret-host" not in page.read_text(encoding="utf-8")


def test_queens_are_placed_checked_and_undone(browser, page):
    assert main(["trace", "queens", "--n", "6", "--html", str(page)]) == 0
    browser.open(page)
    seen = {}
    for _ in range(25):
        browser.click("#step")
        words = browser.texts(".caption")[0].partition(" (")[0]
        if words not in seen:
            seen[words] = pixels(browser, ".board", "pruned") > 0, pixels(browser, ".tree", "pruned") > 0
    assert seen == {
        "Place": (False, False),
        "Check: it fits, so go deeper": (False, False),
        "Check: it fails, so prune its subtree": (True, True),
        "Undo": (False, True),
    }
    browser.press("End")
    assert browser.texts(".outcome")[0].startswith("Solved")
    assert browser.run("cellsOf(panes[0].view.state).flat().filter(isPiece).length") == 6


def test_play_pause_and_step(browser, page):
    page.write_text(trace(Stairs(10**6), max_events=3000).to_html(), encoding="utf-8")
    browser.open(page, "#step=5")
    browser.click("#back")
    browser.press("ArrowLeft")
    assert browser.texts("#counter")[0].startswith("step 3 of")
    browser.click("#play")
    browser.run("new Promise(done => setInterval(() => step > 5 && done(), 20))")
    assert browser.texts("#play") == ["Pause"]
    browser.click("#play")
    paused = browser.texts("#counter")
    browser.run("new Promise(done => setTimeout(done, 400))")
    assert (browser.texts("#counter"), browser.texts("#play")) == (paused, ["Play"])
    browser.click("#last")
    assert "cut" in browser.texts(".outcome")[0] and "cut" in browser.texts(".banner")[0]


def test_two_frontiers_side_by_side(browser, page):
    assert main(["trace", "maze", "--html", str(page)]) == 0
    browser.open(page)
    browser.click("#last")
    assert browser.texts("h2") == ["bfs", "astar"]
    assert len(set(browser.run("[...document.querySelectorAll('.pane')].map(e => e.offsetTop)"))) == 1
    bfs, astar = (pixels(browser, f".pane:nth-child({n}) .board", "closed") for n in (1, 2))
    assert bfs > 2 * astar > 0
    assert pixels(browser, ".pane:nth-child(2) .board", "open") > 0


class Shouting(Problem):
    def initial(self):
        return HOSTILE

    def is_goal(self, state):
        return state == "<!--"

    def successors(self, state):
        yield "on", "<!--", 1


@pytest.mark.parametrize("draw", [None, lambda _, state: [state, [state]]])
def test_a_tree_of_hostile_states(browser, page, draw):
    page.write_text(trace(Shouting(), draw=draw, title=HOSTILE).to_html(), encoding="utf-8")
    browser.open(page, "#step=2", dark=True)
    assert browser.texts("h1") == [SHOWN]
    assert pixels(browser, ".tree", "open") > 0
    assert browser.texts(".caption") == ["Expand (depth 0)" + ("" if draw else f": {HOSTILE!r}")]
