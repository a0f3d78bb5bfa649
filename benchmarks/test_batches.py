"""Large jobs through the command line: the cost of files, constant memory, and a second core."""

import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from problems import sudoku
from searchcore import Source
from searchcore.cli import main
from searchcore.puzzles import registry
from searchcore.puzzles.job import Job
from tests.data import DATA

MILLION = 1_000_000


def seeds(name):
    """Public puzzles if they are there, else generated ones, as rows of 81 digits."""
    path = DATA / "sudoku" / name
    if not path.exists():
        return np.array([sudoku.generate(seed) for seed in range(30)], np.uint8).reshape(-1, 81)
    lines = [text[:81] for _, text in Source(path).lines()]
    return np.array([sudoku.parse_grid(line) for line in lines], np.uint8).reshape(-1, 81)


def write_sudokus(path, name, count):
    """The seeds over and over, with their digits renamed in each round."""
    grids, chance = seeds(name), random.Random(0)
    with open(path, "wb") as file:
        for start in range(0, count, len(grids)):
            names = np.frombuffer(("." + "".join(chance.sample("123456789", 9))).encode(), np.uint8)
            file.writelines(row.tobytes() + b"\n" for row in names[grids[: count - start]])
    return path


def solutions(path):
    with open(path) as file:
        return [json.loads(line)["solution"] for line in file]


def command(*argv):
    """Run a command in a new process, and give its peak memory in megabytes."""
    script = "from searchcore.cli import main; assert not main(); print(open('/proc/self/status').read())"
    ran = subprocess.run([sys.executable, "-c", script, *map(str, argv)], capture_output=True, check=True)
    return int(ran.stdout.partition(b"VmHWM:")[2].split()[0]) / 1024


@pytest.mark.parametrize(("name", "count"), [("17_clue_head5000.txt", 500_000), ("top1465.txt", 200_000)])
def test_file_to_file(race, tmp_path, name, count):
    """Sudokus from file to file, against solving them when already read and packed.

    Both run in this process with the kernel loaded. The solving side makes no lists of lists and writes
    nothing. At most twice its time is a ratio of 0.5 or more.
    """
    puzzles, out = write_sudokus(tmp_path / "in.txt", name, count), tmp_path / "out.jsonl"
    job = Job(registry.load("sudoku"))
    chunks = list(job.items(Source(puzzles)))

    def alone():
        solved = (job.call(job.puzzle.solve_many, chunk, backend="native", limits=None) for chunk in chunks)
        return [solution for columns in solved for solution in columns["solution"]]

    argv = ["solve", "sudoku", str(puzzles), "--output", str(out), "--overwrite"]
    workload = f"{count:,} Sudokus like {name}, file to file"
    answers = race(workload, lambda: main(argv), {"solving alone": alone}, target=0.5, rounds=1)
    assert answers["searchcore"] == 0
    assert solutions(out) == answers["solving alone"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_constant_memory(figure, tmp_path):
    """The peak of the whole process, with the kernel in the disk cache."""
    peaks = {}
    for count in (20_000, MILLION // 10, MILLION):
        puzzles = write_sudokus(tmp_path / "in.txt", "17_clue_head5000.txt", count)
        peaks[count] = command("solve", "sudoku", puzzles, "--output", tmp_path / "out.jsonl", "--overwrite")
    for count, megabytes in peaks.items():
        figure(f"peak memory on {count:,} Sudokus", megabytes, "MB")
    assert peaks[MILLION] < peaks[MILLION // 10] + 10


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="needs two cores")
def test_two_cores(race, tmp_path):
    """Whole processes, so starting the workers and loading the kernel in each are included."""
    puzzles = write_sudokus(tmp_path / "in.txt", "forum_hardest_1106.txt", 200_000)

    def with_jobs(jobs):
        out = tmp_path / f"{jobs}.jsonl"
        argv = ["solve", "sudoku", puzzles, "--jobs", str(jobs), "--output", out, "--overwrite"]
        subprocess.run([sys.executable, "-m", "searchcore", *argv], capture_output=True, check=True)
        return out

    peers = {"one process": lambda: with_jobs(1)}
    sudoku.solve_many([sudoku.generate(0)] * 100, backend="native")  # puts the kernel in the cache
    once = "searchcore", "one process"
    answers = race("200,000 hard Sudokus, --jobs 2", lambda: with_jobs(2), peers, target=1.7, once=once)
    assert solutions(answers["searchcore"]) == solutions(answers["one process"])
