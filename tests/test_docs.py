"""Every example in the README and the docs runs, and every relative link leads somewhere."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from urllib.parse import unquote

import pytest

from tests import doc_pages
from tests.data import ROOT

PAGES = [
    str(page.relative_to(ROOT))
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if not any(part.startswith(".") for part in page.relative_to(ROOT).parts)
]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def run_examples(page, folder):
    """The examples go into a real file, so that their classes have source and compile."""
    (folder / "page_examples.py").write_text(doc_pages.script(page), encoding="utf-8")
    shutil.copy(doc_pages.__file__, folder)
    return subprocess.run(
        [sys.executable, "page_examples.py"],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )


def broken_links(path):
    broken = []
    for target in doc_pages.links(path.read_text(encoding="utf-8")):
        name, _, anchor = unquote(target).partition("#")
        linked = path.parent / name if name else path
        if not linked.exists():
            broken.append(target)
        elif anchor and linked.suffix == ".md":
            broken += [target] * (anchor not in doc_pages.anchors(linked.read_text(encoding="utf-8")))
    return broken


@pytest.mark.parametrize("name", [name for name in PAGES if doc_pages.script(read(name))])
def test_examples_run(name, tmp_path):
    done = run_examples(read(name), tmp_path)
    assert done.returncode == 0, f"line numbers are those of {name}\n{done.stdout[-4000:]}"


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    assert broken_links(ROOT / name) == []


def test_a_table_of_contents_lists_every_page():
    """The site's menu takes its order from these tables."""
    tables = [ROOT / "README.md", ROOT / "docs/puzzles/README.md"]
    rows = ((page, re.findall(r"^\| \[.*?\]\((.*?)\)", page.read_text("utf-8"), re.M)) for page in tables)
    listed = {page.parent / link for page, links in rows for link in links}
    assert {ROOT / name for name in PAGES} - listed == {ROOT / "README.md"}


def test_the_demo_and_the_manual_have_every_puzzle():
    puzzles = set(tomllib.loads(read("pyproject.toml"))["project"]["entry-points"]["searchcore.puzzles"])
    assert set(re.search(r"^PUZZLES :=([\w\s\\]+)$", read("Makefile"), re.M)[1].split()) - {"\\"} == puzzles
    assert {page.stem for page in ROOT.glob("docs/puzzles/*.md")} - {"README"} == puzzles


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("Text\n\n```python\nx = 1\n```\n- item\n  ```python\n  1 / (x - 1)\n  ```\n", "line 8"),
        ("```python\nx = 1\n```\n```pycon\n>>> x\n2\n```\n", "transcript at line 4"),
        ("```python file=a.py\nraise_it = 3\n```\n```sh run\ngrep -q missing a.py\n```\n", "exit code 1"),
    ],
)
def test_a_wrong_example_is_caught(page, complaint, tmp_path):
    done = run_examples(page, tmp_path)
    assert done.returncode != 0
    assert complaint in done.stdout


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b` c\n[ok](#a-b-c) [no](#d) ![no](x.png) [ok](https://example.org) `f[0](y)`\n")
    assert broken_links(page) == ["#d", "x.png"]
