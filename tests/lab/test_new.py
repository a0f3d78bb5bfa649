"""`searchcore new` writes a puzzle that works, and harms nothing."""

import json
import subprocess
import sys

import pytest

from searchcore.cli import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


def test_its_own_test_passes():
    assert main(["new", "horse-play"]) == 0
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "3 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("name", ["deep/er/new_knight", "puzzle", "none", "_1"])
def test_it_solves(name, capsys):
    assert main(["new", name]) == 0
    assert main(["solve", f"{name}.py:PUZZLE", "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["value"] == 6


@pytest.mark.parametrize("name", ["8puzzle", "class", "queue", "searchcore", "a b", ""])
def test_a_name_that_would_not_work_is_refused(name, tmp_path):
    assert main(["new", name]) == 2
    assert not list(tmp_path.iterdir())


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "test_mine.py").write_text("precious")
    assert main(["new", "mine"]) == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]
