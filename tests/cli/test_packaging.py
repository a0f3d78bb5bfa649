"""A wheel, and an install straight from git, work from another folder. Nothing is downloaded."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from tests.cli.running import parsed
from tests.data import ROOT

pytest.importorskip("hatchling")
pytest.importorskip("pip")

PACKAGES = ("searchcore", "problems")
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check")


def call(*command, **settings):
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **settings)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.fixture
def project(tmp_path):
    """A copy of the sources as they are now, committed or not."""
    project = tmp_path / "project"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, project / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, project)
    return project


def assert_works_once_installed(requirement, tmp_path):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    call(sys.executable, "-m", "pip", "install", *OFFLINE, "--no-compile", "--target", site, requirement)
    settings = {"cwd": elsewhere, "env": os.environ | {"PYTHONPATH": str(site)}}
    script = "import problems, searchcore; print(problems.__file__); print(searchcore.__file__)"
    assert all(
        path.startswith(str(site)) for path in call(sys.executable, "-c", script, **settings).splitlines()
    )
    command = [*site.glob("bin/searchcore*"), "solve", "queens", "--n", 8, "--count", "--json"]
    assert parsed(call(*command, **settings))[0]["value"] == 92


def test_the_wheel_holds_every_file_and_works(project, tmp_path):
    files = {path.relative_to(project).as_posix() for path in project.glob("*/**/*") if path.is_file()}
    call(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, project)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files
    assert {f"{package}/py.typed" for package in PACKAGES} <= files
    assert_works_once_installed(wheel, tmp_path)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_an_install_from_git_works(project, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    git = (
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    )
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        call(*git, *step, cwd=project, env=environment)
    assert_works_once_installed(f"git+{project.as_uri()}", tmp_path)


HOMEWORK = """
from searchcore import Problem
{}
P = Problem.of(0, lambda n: [("up", n + 1, 1)], lambda n: n == TARGET)
"""


@pytest.mark.parametrize("editable", [False, True], ids=["wheel", "editable"])
def test_a_users_own_problems_module(editable, project, tmp_path, write):
    """In an environment of its own, where the order of the path is the one that users have."""
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    build = (
        f"from hatchling import build; build.build_{'editable' if editable else 'wheel'}({str(tmp_path)!r})"
    )
    call(sys.executable, "-c", build, cwd=project)
    shutil.unpack_archive(*tmp_path.glob("*.whl"), paths["purelib"], "zip")
    write(os.path.join(paths["purelib"], "zz_dependencies.pth"), sysconfig.get_path("purelib"))
    settings = {"env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}

    def python(folder, *words):
        return call(shutil.which("python", path=paths["scripts"]), *words, cwd=tmp_path / folder, **settings)

    def value(folder, *words):
        return parsed(python(folder, "-m", "searchcore", "solve", *words, "--json"))[0]["value"]

    write("course/problems/hw1.py", "TARGET = 3")
    write("course/problems/maze.py", "TARGET = 4")
    write("course/hw.py", HOMEWORK.format("from problems.maze import TARGET"))
    write("single/problems.py", "TARGET = 5")
    write("single/hw.py", HOMEWORK.format("from problems import TARGET"))

    script = "from problems import hw1, maze, sudoku; print(hw1.TARGET, maze.TARGET, sudoku.PUZZLE.name)"
    assert python("course", "-c", script).split() == ["3", "4", "sudoku"]
    assert (value("course", "hw.py:P"), value(".", "course/hw.py:P"), value("course", "maze")) == (4, 4, 22)
    assert (value(".", "single/hw.py:P", "--jobs", 2), value("single", "hw:P")) == (5, 5)
    assert value("single", "queens", "--count", "--jobs", 2) == 92
    found = python(".", "-c", "from problems import sudoku; print(sudoku.__file__)")
    assert found.startswith(str(project) if editable else paths["purelib"])
