"""Result files and pattern databases that release e0ecf97 wrote, by way of record.py, are still good."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from searchcore.cli import main
from tests.compatibility import record
from tests.data import ROOT

RELEASE = Path(__file__).with_name("e0ecf97")


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def keys(value):
    """Every key of a JSON value, with the keys above it."""
    if not isinstance(value, dict):
        return set()
    return {(key, *below) for key, item in value.items() for below in keys(item) | {()}}


@pytest.mark.parametrize("name", record.SOLVES)
def test_a_result_file_is_resumed(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record.write_inputs(tmp_path)
    lines = (RELEASE / "results" / f"{name}.jsonl").read_text().splitlines(keepends=True)
    command = ["solve", *record.SOLVES[name].split(), "--backend", "python", "--output", "out", "--resume"]
    for done in (len(lines), len(lines) // 2):
        kept, torn = "".join(lines[:done]), "".join(lines[done:])[:50]
        Path("out").write_text(kept + torn)
        main(command)
        assert Path("out").read_text().startswith(kept)
        for old, new in zip(parsed("".join(lines)), parsed(Path("out").read_text()), strict=True):
            assert keys(old) <= keys(new)
            same = ["schema", "input", "instance", "status", "optimal"]
            assert [new[key] for key in same] == [old[key] for key in same]
            assert new["value"] == pytest.approx(old["value"])


@pytest.mark.parametrize(
    ("name", "same"),
    [
        ("check", ["schema", "instance", "ok", "findings"]),
        ("compare", ["schema", "instance", "engine", "status", "value", "optimal"]),
        ("list", ["schema", "name"]),
    ],
)
def test_a_report_keeps_its_keys(name, same, capsys):
    assert main(record.REPORTS[name].split()) == 0
    recorded, now = (
        parsed((RELEASE / "results" / f"{name}.jsonl").read_text()),
        parsed(capsys.readouterr().out),
    )
    for old in recorded:
        [new] = [new for new in now if all(new.get(key) == old.get(key) for key in same)]
        assert keys(old) <= keys(new)


def record_tables(code, out):
    """Run record.py on the searchcore in the folder `code`, with `out` as its cache."""
    command = [sys.executable, record.__file__, out, "--tables"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(code)}, cwd=code, check=True, timeout=300)
    return json.loads((out / "tables.json").read_text())


@pytest.fixture
def cache(tmp_path):
    """The release's tables. Their names hash bytecode, so under another Python it makes them anew."""
    if json.loads((RELEASE / "tables.json").read_text())["python"] == platform.python_version():
        return shutil.copytree(RELEASE, tmp_path / "cache")
    archive = ["git", "archive", "-o", tmp_path / "release.zip", RELEASE.name, "searchcore", "problems"]
    if not shutil.which("git") or subprocess.run(archive, cwd=ROOT, capture_output=True).returncode:
        pytest.skip("the tables were recorded under another Python, and the release is not in git's history")
    shutil.unpack_archive(tmp_path / "release.zip", tmp_path / "release")
    record_tables(tmp_path / "release", tmp_path / "cache")
    return tmp_path / "cache"


def test_tables_are_loaded_and_not_built_again(cache):
    def files():
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in cache.glob("patterns/*")}

    old, before = json.loads((cache / "tables.json").read_text()), files()
    new = record_tables(ROOT, cache)
    assert {name: new["names"][name] for name in old["names"]} == old["names"]
    assert new["entries"] == old["entries"]
    assert files() == before and len(before) == 5
