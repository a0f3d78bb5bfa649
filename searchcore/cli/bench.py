"""`searchcore bench`: time every installed puzzle's solver on its example."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from searchcore.cli import common
from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.lab.contender import split_names
from searchcore.lab.text import printable
from searchcore.lab.timing import time_call
from searchcore.puzzles import registry
from searchcore.puzzles.job import Job

BOTH_WAYS = "_bidir"
"""A puzzle that is solved breadth first, and can be from both ends, has a second row with this ending."""

_BREADTH_FIRST = "bfs", "bidirectional_bfs"
_WARM_UP = Limits(seconds=10)

_Solver = Callable[[str, Limits | None], None]
"""Solves a puzzle's example on a back end, within limits."""


def main(argv: list[str]) -> int:
    parser = common.Parser("bench", "Time each solver on its puzzle's example, once read and warmed up.")
    add = parser.add_argument
    add("--only", nargs="+", action="extend", metavar="NAME", help="the solvers to time, or file.py:name")
    add("--repeat", type=common.at_least(1), default=5, metavar="N", help="timings of each (default 5)")
    common.add_backend(parser)
    args = parser.parse_args(argv)

    installed = list(registry.entry_points())
    solvers = _chosen(split_names(args.only), installed) if args.only else dict(_solvers(installed))
    width = max(map(len, ["solver", *map(printable, solvers)]))
    print(f"{'solver':{width}}  {'best ms':>10}")
    for name, solve in solvers.items():
        try:
            solve(args.backend, _WARM_UP)
            seconds = time_call(partial(solve, args.backend, None), args.repeat)
        except Exception as error:
            common.warn(f"{name} was not timed: {registry.describe(error)}")
        else:
            print(f"{printable(name):{width}}  {seconds * 1e3:10.3f}", flush=True)
    return 0


def _chosen(names: list[str], installed: list[str]) -> dict[str, _Solver]:
    """Only the puzzles that are asked for are loaded."""
    chosen = {}
    for name in names:
        puzzle = name if name in installed else name.removesuffix(BOTH_WAYS)
        known = puzzle in installed or ":" in puzzle or puzzle.endswith(".py")
        rows = _rows(puzzle) if known else {}
        if name not in rows:
            choices = ", ".join(dict(_solvers(installed)))
            raise InputError(f"there is no solver named {name!r}; choose from {choices}")
        chosen[name] = rows[name]
    return chosen


def _solvers(puzzles: Iterable[str]) -> Iterator[tuple[str, _Solver]]:
    for name in puzzles:
        try:
            yield from _rows(name).items()
        except InputError as error:
            common.warn(str(error))


def _rows(name: str) -> dict[str, _Solver]:
    def solve(engine: str | None, backend: str, limits: Limits | None) -> None:
        for problem in problems:
            job.solve(problem, engine, backend, limits).raise_if_stopped()

    job = Job(registry.load(name))
    try:
        problems: list[Any] = list(job.problems())
        for fault in (problem for problem in problems if isinstance(problem, InputError)):
            raise fault
        default, engines = job.default_engine(problems[0])[0], job.engines(problems[0])
    except Exception as error:
        raise InputError(f"{name}'s example cannot be read: {registry.describe(error)}") from error
    if default in _BREADTH_FIRST and all(engine in engines for engine in _BREADTH_FIRST):
        return {name: partial(solve, "bfs"), name + BOTH_WAYS: partial(solve, "bidirectional_bfs")}
    return {name: partial(solve, None)}
