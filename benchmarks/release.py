"""The first release, taken from git, as a peer."""

import io
import subprocess
import tarfile

import pytest

from tests.data import ROOT

RELEASE = "e0ecf97"


def unpacked(config):
    """The folder of its packages. pytest keeps that between runs, with the release's compile cache in it."""
    pytest.importorskip("numba", reason=f"release {RELEASE} needs Numba")
    folder = config.cache.mkdir(RELEASE)
    if not (folder / "searchcore").is_dir():
        command = ["git", "archive", RELEASE, "searchcore", "problems"]
        try:
            archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            pytest.skip(f"release {RELEASE} cannot be taken from git: {error}")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
    return folder
