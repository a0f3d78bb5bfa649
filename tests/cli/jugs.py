"""A user's puzzle file, as the command-line tests name it: `jugs.py:PUZZLE`."""

import os
import signal
import time
from pathlib import Path
from typing import NamedTuple

import attrs

from searchcore import InputError, Option, Problem, Puzzle, Source, Status, astar


class Levels(NamedTuple):
    small: int
    large: int


@attrs.frozen
class Jugs(Problem):
    small: int
    large: int
    target: int

    def initial(self):
        return Levels(0, 0)

    def is_goal(self, state):
        return state.large == self.target

    def successors(self, state):
        a, b = state
        poured = min(a, self.large - b)
        yield "fill", Levels(self.small, b), 1
        yield "pour", Levels(a - poured, b + poured), 1
        yield "empty", Levels(a, 0), 1


def read(source, scale, extra):
    for each in filter(None, (source, extra)):
        for line, cells in each.rows():
            try:
                if len(cells) != 3:
                    raise each.error(f"expected 3 numbers, found {len(cells)}", line)
                yield Jugs(*(scale * each.integer(cell, line) for cell in cells))
            except InputError as error:
                yield error


def solve(problem, backend, limits, trouble):
    """The instance with target 13 meets the trouble that the file `trouble` names."""
    if trouble and problem.target == 13 and Path(trouble).exists():
        kind = Path(trouble).read_text()
        Path(f"{trouble}.draft").write_text(str(os.getpid()))
        Path(f"{trouble}.draft").replace(f"{trouble}.pid")
        if kind == "die once":
            Path(trouble).unlink()
        if kind.startswith("die"):
            os.kill(os.getpid(), signal.SIGKILL)
        if kind == "raise":
            raise KeyError("unlucky")
        time.sleep(60)
    return astar(problem, backend=backend, limits=limits)


PUZZLE = Puzzle(
    "jugs",
    read,
    "3 5 4",
    summary="Measure 100% of the water",
    options=[
        Option("scale", "multiply every size", type=int, default=1, bare=2),
        Option("extra", "more instances", type=Source),
        Option("trouble", "a file that names what goes wrong"),
        Option("moves", "write the moves", write=lambda problem, result: " ".join(result.actions).encode()),
    ],
    unsolvable=lambda problem: "the target is too large" if problem.target > problem.large else None,
    solve=solve,
    png=lambda problem, result: f"picture of {problem.target}".encode(),
)

example = Jugs(3, 5, 4)


def read_chunks(source, scale, extra):
    problems = list(read(source, scale, extra))
    return [problems[start : start + 7] for start in range(0, len(problems), 7)]


def solve_many(chunk, backend, limits):
    if limits is not None:
        return None
    results = [astar(problem) for problem in chunk]
    return {
        "status": [result.status for result in results],
        "value": [result.value for result in results],
        "solution": [result.solution for result in results],
        "optimal": [result.status is Status.SOLVED for result in results],
        "expanded": [result.stats.expanded for result in results],
        "backend": "chunked",
    }


CHUNKED = attrs.evolve(PUZZLE, read=read_chunks, solve_many=solve_many, unsolvable=None)
