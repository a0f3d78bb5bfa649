"""`searchcore list`: the installed puzzles, and the engines that apply to each."""

from __future__ import annotations

import json
import textwrap

from searchcore.cli import common
from searchcore.core.errors import InputError
from searchcore.lab.text import printable
from searchcore.puzzles import registry
from searchcore.puzzles.job import Job
from searchcore.puzzles.plugins import Puzzle

SCHEMA = 1


def main(argv: list[str]) -> int:
    parser = common.Parser("list", "Show the installed puzzles. Each one's default engine comes first.")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each puzzle")
    args = parser.parse_args(argv)

    puzzles = registry.load_all(common.warn)
    width = max(map(len, puzzles), default=0) + 2
    for name, puzzle in puzzles.items():
        try:
            engines = _engines(puzzle)
        except Exception as error:
            common.warn(f"plug-in {name!r} cannot read its own example: {registry.describe(error)}")
            continue
        if args.json:
            print(json.dumps({"schema": SCHEMA, "name": name, "summary": puzzle.summary, "engines": engines}))
        else:
            print(printable(f"{name:{width}}{', '.join(engines)}"))
            for line in textwrap.wrap(printable(puzzle.summary), max(40, 100 - width)):
                print(" " * width + line)
    return 0


def _engines(puzzle: Puzzle) -> list[str]:
    """Which engines apply depends on a problem's hooks, so this reads the example, if there is one."""
    job = Job(puzzle)
    problem = next(job.problems())
    if not isinstance(problem, InputError):
        return list(dict.fromkeys([job.default_engine(problem)[0], *job.engines(problem)]))
    if puzzle.example != "":
        raise problem
    default = puzzle.engine[0] if isinstance(puzzle.engine, tuple) else puzzle.engine
    return [name for name in dict.fromkeys([default, *(puzzle.engines or ())]) if isinstance(name, str)]
