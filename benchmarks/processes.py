"""Timing a whole Python process, with a chosen cache folder."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from time import perf_counter, sleep
from typing import NamedTuple

import psutil

from tests.data import ROOT


class Run(NamedTuple):
    seconds: float
    output: str


def python(*argv, cache=None, tree=ROOT):
    """Run a process on the searchcore in this tree, with this cache folder or else an empty one."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        settings = _settings(cache or empty)
        command = [sys.executable, *map(str, argv)]
        started = perf_counter()
        output = subprocess.check_output(command, env=settings, cwd=tree, text=True, timeout=300)
        seconds = perf_counter() - started
        _wait_for_compiles(cache or empty)
        return Run(seconds, output)


@contextmanager
def serving(*argv, cache, tree=ROOT):
    """A function that gives a line to such a process, and gives back the JSON that it answers with."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *argv], env=_settings(cache), cwd=tree, **pipes) as process:

        def ask(*words):
            print(*words, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def best(rounds, *argv, cache=None):
    return min(python(*argv, cache=cache) for _ in range(rounds))


def _settings(cache):
    return {**os.environ, "SEARCHCORE_CACHE_DIR": str(cache), "PYTHONPATH": str(ROOT)}


def _wait_for_compiles(cache):
    """One that was left to finish alone would slow whatever is timed next."""
    while any(
        (process.info["environ"] or {}).get("SEARCHCORE_CACHE_DIR") == str(cache)
        for process in psutil.process_iter(["environ"])
    ):
        sleep(0.1)
