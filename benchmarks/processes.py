"""Timing a whole Python process, with a chosen cache folder."""

import os
import subprocess
import sys
import tempfile
from time import perf_counter
from typing import NamedTuple

from tests.data import ROOT


class Run(NamedTuple):
    seconds: float
    output: str


def python(*argv, cache=None, tree=ROOT):
    """Run a process on the searchcore in this tree, with this cache folder or else an empty one."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        settings = {**os.environ, "SEARCHCORE_CACHE_DIR": str(cache or empty), "PYTHONPATH": str(ROOT)}
        command = [sys.executable, *map(str, argv)]
        started = perf_counter()
        output = subprocess.check_output(command, env=settings, cwd=tree, text=True, timeout=300)
        return Run(perf_counter() - started, output)


def best(rounds, *argv, cache=None):
    return min(python(*argv, cache=cache) for _ in range(rounds))
