"""`searchcore bench`: time every installed puzzle's solver on its example."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from searchcore.cli import common
from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.result import Result
from searchcore.lab.contender import split_names
from searchcore.lab.report import writing
from searchcore.lab.text import portable, printable
from searchcore.lab.timing import Tally, timings
from searchcore.puzzles import registry
from searchcore.puzzles.job import Job

BOTH_WAYS = "_bidir"
"""A puzzle that is solved breadth first, and can be from both ends, has a second row with this ending."""

_BREADTH_FIRST = "bfs", "bidirectional_bfs"
_WARM_UP = Limits(seconds=10)


class _Solver(NamedTuple):
    """A puzzle's example, and the engine for it: `None` for the puzzle's own way."""

    job: Job
    problems: list[Any]
    engine: str | None

    def measure(self, backend: str, repeat: int) -> tuple[list[float], dict[str, Any]]:
        """The time of each round, and what was found. All have the back end that the warm-up ended on."""
        warm = [self._solve(problem, backend, _WARM_UP) for problem in self.problems]
        fixed = [result.backend if result.backend in ("python", "native") else backend for result in warm]
        tally, calls = Tally(), list(zip(self.problems, fixed, strict=True))
        seconds = timings(
            lambda: [tally.add(self._solve(problem, on, None)) for problem, on in calls], repeat
        )
        value = portable(self.job.answer(self.problems[0], warm[0])[0]) if len(warm) == 1 else None
        return seconds, tally.facts() | {"nodes": sum(int(r.stats.expanded) for r in warm), "value": value}

    def _solve(self, problem: Any, backend: str, limits: Limits | None) -> Result[Any, Any]:
        return self.job.solve(problem, self.engine, backend, limits).raise_if_stopped()


def main(argv: list[str]) -> int:
    parser = common.Parser("bench", "Time each solver on its puzzle's example, once read and warmed up.")
    add = parser.add_argument
    add("--only", nargs="+", action="extend", metavar="NAME", help="the solvers to time, or file.py:name")
    add("--repeat", type=common.at_least(1), default=5, metavar="N", help="timings of each (default 5)")
    common.add_backend(parser)
    add(
        "--json", nargs="?", const="-", metavar="OUT", help="JSON for `searchcore report`: printed, or to OUT"
    )
    args = parser.parse_args(argv)
    if args.json not in (None, "-"):
        common.check_writable(args.json)

    installed = list(registry.entry_points())
    solvers = _chosen(split_names(args.only), installed) if args.only else dict(_solvers(installed))
    width = max(map(len, ["solver", *map(printable, solvers)]))
    show = print if args.json != "-" else lambda *_, **__: None
    show(f"{'solver':{width}}  {'best ms':>10}")
    entries = []
    for name, solver in solvers.items():
        try:
            seconds, facts = solver.measure(args.backend, args.repeat)
        except Exception as error:
            common.warn(f"{name} was not timed: {registry.describe(error)}")
        else:
            show(f"{printable(name):{width}}  {min(seconds) * 1e3:10.3f}", flush=True)
            entries.append(writing.entry(solver.job.puzzle.name, name, seconds, facts))
    if args.json == "-":
        print(writing.document(entries), end="")
    elif args.json is not None:
        common.save(args.json, writing.document(entries).encode())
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
    job = Job(registry.load(name))
    try:
        problems: list[Any] = list(job.problems())
        for fault in (problem for problem in problems if isinstance(problem, InputError)):
            raise fault
        default, engines = job.default_engine(problems[0])[0], job.engines(problems[0])
    except Exception as error:
        raise InputError(f"{name}'s example cannot be read: {registry.describe(error)}") from error
    if default in _BREADTH_FIRST and all(engine in engines for engine in _BREADTH_FIRST):
        engine_of = zip((name, name + BOTH_WAYS), _BREADTH_FIRST, strict=True)
        return {row: _Solver(job, problems, engine) for row, engine in engine_of}
    return {name: _Solver(job, problems, None)}
