"""Remakes the pictures of the HTML pages: `python -m docs.make_pictures`, from the project's folder.

It needs Chromium and the `dev` extra. The report is of the quick benchmarks below, run twice.
"""

import io
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from searchcore.cli import main as command
from tests.lab.browser import Browser, find_chromium

PICTURES = Path(__file__).with_name("pictures")

BENCHMARKS = """
import pytest
from problems import sliding

pytest_plugins = ["searchcore.testing"]

@pytest.mark.parametrize("engine", ["astar", "astar:weight=2", "ida_star"])
def test_it(solver_benchmark, benchmark, engine):
    benchmark.group = "8-puzzle"
    solver_benchmark(engine, sliding.problem((8, 6, 7, 2, 5, 4, 3, 0, 1)))
"""

TRACES = {
    "maze": ("maze", "player.jump(20)", ".caption"),
    "queens": ("queens", "player.jump(107)", ".caption"),
    "sudoku": (
        "sudoku --orderings inference=forward,variable_order=mrv",
        "jumpTo('Dead end', 0)",
        ".caption",
    ),
    "game": ("tic_tac_toe --engines alpha_beta", "jumpTo('Cut off', 6)", ".panels"),
    "tour": ("tsp cities.txt --engines anneal:steps=200000", "player.jump(player.length - 40)", ".caption"),
}
"""For each: the command's arguments, the script that finds the step to show, and the last element to keep."""

JUMP_TO = """
function jumpTo(words, skipped) {
  const { search } = player.panes[0];
  const said = (step) => search.noteOf(search.at(step).mark).say;
  const steps = search.steps.map((_, i) => i + 1).filter((step) => said(step).startsWith(words));
  player.jump(steps[skipped]);
}"""


def write_pages(folder):
    """Write each page, and give its name, a script to run in it, and the last element of its picture."""
    chance, cities = random.Random(1), folder / "cities.txt"
    cities.write_text("".join(f"{chance.randrange(1000)} {chance.randrange(1000)}\n" for _ in range(100)))
    command(
        [
            "compare",
            "tsp",
            str(cities),
            "--engines",
            "anneal",
            "tabu",
            "hill_climb",
            "--html",
            str(folder / "compare.html"),
        ]
    )
    yield "compare", "", "figure"

    (folder / "test_quick.py").write_text(BENCHMARKS)
    runs = [str(folder / f"{name}.json") for name in ("before", "after")]
    for run in runs:
        subprocess.run(
            [sys.executable, "-m", "pytest", "-q", f"--benchmark-json={run}"], cwd=folder, check=True
        )
    command(["report", runs[1], "--baseline", runs[0], "--html", str(folder / "report.html")])
    yield "report", "", ".plots"

    for name, (arguments, script, last) in TRACES.items():
        words = [str(cities) if word == cities.name else word for word in arguments.split()]
        command(["trace", *words, "--html", str(folder / f"trace-{name}.html")])
        yield f"trace-{name}", f"{JUMP_TO}; {script}", last


def main():
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        pages = list(write_pages(Path(folder)))
        browser = Browser(find_chromium() or sys.exit("Chromium is not installed"))
        try:
            for name, script, last in pages:
                browser.open(Path(folder, f"{name}.html"), width=1100)
                browser.run(script)
                bottom = browser.run(f"document.querySelector({last!r}).getBoundingClientRect().bottom")
                picture = Image.open(io.BytesIO(browser.screenshot())).convert("RGB")
                picture = picture.crop((0, 0, picture.width, int(bottom) + 12))
                picture.save(PICTURES / f"{name}.png", optimize=True)
        finally:
            browser.close()


if __name__ == "__main__":
    main()
