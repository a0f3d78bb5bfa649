"""The cluster runs in other processes, which can import neither the user's script nor their puzzle file."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from searchcore.cli import workers
from tests.cli.running import JUGS, finish, start

pytest.importorskip("distributed")

SCRIPT = """
import functools, linecache, os, sys
from typing import NamedTuple
from distributed import Client
from searchcore import Problem, astar, solve_all

STRIDES = (1, 3)

class Place(NamedTuple):
    at: int

@functools.cache
def doubled(number):
    return 2 * number

class Walk(Problem):
    def __init__(self, half):
        self.half = half

    @functools.cached_property
    def end(self):
        return doubled(self.half)

    def initial(self):
        return Place(0)

    def is_goal(self, state):
        return state.at == self.end

    def successors(self, state):
        for stride in STRIDES:
            yield stride, Place(state.at + stride), 1

linecache.getlines(__file__)
os.remove(__file__)  # as on a machine that does not share this disk
with Client(sys.argv[1]) as client:
    before = dict(vars(Place))
    results = list(solve_all(map(Walk, range(20)), astar, client.get_executor(), backend=sys.argv[2]))
    assert all(type(result.states[-1]) is Place for result in results) and vars(Place) == before
    print([result.value for result in results], {result.backend for result in results})
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    command = [sys.executable, Path(__file__).with_name("local_cluster.py")]
    folder = tmp_path_factory.mktemp("cluster")
    cluster = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=folder)
    try:
        address = cluster.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        yield address
    finally:
        finish(cluster)


def test_a_class_defined_in_a_script(address, write, backend):
    command = [sys.executable, write("script.py", SCRIPT), address, backend]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=120)
    steps = [sum(divmod(2 * half, 3)) for half in range(20)]
    assert ran.stdout == f"{steps} {{{backend!r}}}\n", ran.stderr


def test_solve_on_a_cluster(address, write):
    path = write("in.txt", "".join(f"1 50 {target}\n" for target in range(1, 31)) + "oops\n")
    ran = finish(start("solve", JUGS, path, "--json", "--dask", address))
    ran.assert_refused("line 31")
    assert ran.column("value") == [*range(2, 62, 2), None]


def test_a_scheduler_that_is_not_there(run, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        run("solve", JUGS, "--dask", address).assert_refused("cannot reach", address)


def test_without_the_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    run("solve", JUGS, "--dask", "unused").assert_refused("searchcore[dask]")
