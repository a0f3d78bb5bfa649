"""A wheel, and an install straight from git, work from another folder. Nothing is downloaded."""

import os
import shutil
import subprocess
import sys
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
