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

from problems import sliding
from searchcore import compare
from searchcore.cli import main as command
from tests.lab.browser import Browser, find_chromium

PICTURES = Path(__file__).with_name("pictures")

BENCHMARKS = """
import pytest
import searchcore
from problems import sliding

@pytest.mark.parametrize("backend", ["python", "native"])
@pytest.mark.parametrize("engine", ["astar", "ida_star"])
def test_it(benchmark, engine, backend):
    benchmark.group = f"8-puzzle by {engine}"
    problem = sliding.problem((8, 6, 7, 2, 5, 4, 3, 0, 1))
    run = getattr(searchcore, engine)
    result = benchmark.pedantic(run, [problem], {"backend": backend}, rounds=5, warmup_rounds=1)
    benchmark.extra_info.update(solver=backend, nodes=result.stats.expanded)
"""


def write_pages(folder):
    """Write each page, and give its name, the step to show, and the last element to keep in the picture."""
    chance = random.Random(1)
    boards = (tuple(chance.sample(range(9), 9)) for _ in range(40))
    problems = [sliding.problem(board) for board in boards if sliding.is_solvable(board)]
    engines = ["bfs", "astar", "astar:weight=2", "ida_star", "greedy"]
    page = compare(problems, engines, backends="native").to_html()
    (folder / "compare.html").write_text(page, encoding="utf-8")
    yield "compare", 0, ".plots"

    (folder / "test_quick.py").write_text(BENCHMARKS)
    runs = [str(folder / f"{name}.json") for name in ("before", "after")]
    for run in runs:
        subprocess.run(
            [sys.executable, "-m", "pytest", "-q", f"--benchmark-json={run}"], cwd=folder, check=True
        )
    command(["report", runs[1], "--baseline", runs[0], "--html", str(folder / "report.html")])
    yield "report", 0, "figure:nth-child(3)"

    for puzzle, step in ("maze", 120), ("queens", 107):
        command(["trace", puzzle, "--html", str(folder / f"trace-{puzzle}.html")])
        yield f"trace-{puzzle}", step, "#legend"


def main():
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        pages = list(write_pages(Path(folder)))
        browser = Browser(find_chromium() or sys.exit("Chromium is not installed"))
        try:
            for name, step, last in pages:
                browser.open(Path(folder, f"{name}.html"), f"#step={step}", width=1000)
                bottom = browser.run(f"document.querySelector({last!r}).getBoundingClientRect().bottom")
                picture = Image.open(io.BytesIO(browser.screenshot())).convert("RGB")
                picture = picture.crop((0, 0, picture.width, int(bottom) + 12))
                picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(
                    PICTURES / f"{name}.png", optimize=True
                )
        finally:
            browser.close()


if __name__ == "__main__":
    main()
