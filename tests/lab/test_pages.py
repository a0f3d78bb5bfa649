"""The pages of `compare` and `report`, in real browsers."""

import json

from searchcore import compare
from searchcore.cli import main
from tests.lab.samples import HOSTILE, SHOWN, Shuffled, Stairs, benchmark_json

LONG = "test_the_same_long_name_for_every_benchmark_in_the_whole_file[parameter-"

SEEN = """selector => [...document.querySelectorAll(selector)].every(element => {
    const box = element.getBoundingClientRect();
    return box.width > 0 && box.left >= 0 && box.right <= innerWidth })"""
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("figure :is(text, span, p), td")].map(e =>
    parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))"""


def test_a_comparison_sorts_by_number(browser, page):
    problems = {"a": Stairs(60), "b": Stairs(3), HOSTILE: Stairs(12)}
    page.write_text(compare(problems, {HOSTILE: "astar"}, backends="python").to_html(), encoding="utf-8")
    browser.open(page)
    runs = "section:nth-of-type(2)"
    browser.click(f"{runs} th:nth-child(4)")
    assert browser.texts(f"{runs} td:nth-child(4)") == ["5", "20", "100"]
    browser.click(f"{runs} th:nth-child(4)")
    assert browser.texts(f"{runs} td:nth-child(1)") == ["a", SHOWN, "b"]
    assert browser.texts("figcaption") == ["Total time", "Nodes expanded", "Instances solved against time"]
    assert browser.texts(".bars > span, .key span") == [SHOWN] * 3
    assert {"Processor", "Python"} < set(browser.texts("dt"))


def test_a_comparison_of_random_engines_is_readable_on_a_phone(browser, page):
    result = compare(Shuffled(20), ["anneal:steps=300", "hill_climb:steps=300"], backends="python")
    page.write_text(result.to_html(), encoding="utf-8")
    browser.open(page, width=390)
    assert browser.texts("figcaption")[0].startswith("Value against time: the median and the range")
    assert browser.run("['polyline', 'polygon'].map(tag => document.querySelectorAll(tag).length)") == [2, 2]
    assert browser.run(f"({SEEN})('td, th, figure text, .key span, polyline')")
    assert browser.run(SMALLEST_TEXT) >= 12


def test_a_report_shows_the_change(browser, page, tmp_path):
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


def test_a_phone_shows_whole_names_with_their_numbers(browser, page, tmp_path):
    names, file = [f"{LONG}{n}]" for n in (1, 2)], tmp_path / "now.json"
    file.write_text(json.dumps(benchmark_json({("maze", names[0]): 0.003, ("maze", names[1]): 0.001})))
    assert main(["report", str(file), "--baseline", str(file), "--html", str(page)]) == 0
    browser.open(page, width=390)
    assert browser.texts("figure:nth-child(2) .bars > span") == names
    assert browser.run(f"({SEEN})('td, .bars > *')") and browser.run(SMALLEST_TEXT) >= 12
    browser.click("th:nth-child(3)")
    assert browser.texts("td:nth-child(2)") == names[::-1]
