"""`searchcore compare`: run several engines under the same limits."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from itertools import islice

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from searchcore.cli import common, workers
from searchcore.core.errors import InputError
from searchcore.lab.compare import DEFAULT_SECONDS, DEFAULT_SEEDS, Plan
from searchcore.lab.compare.comparison import NO_ENGINE, Comparison
from searchcore.lab.compare.rows import Row
from searchcore.lab.compare.trial import Trial
from searchcore.lab.contender import Contender, split_names
from searchcore.lab.pages import tables
from searchcore.puzzles.job import Job
from searchcore.puzzles.source import Source

DISAGREEMENT = 1
_FORMS = {"json": Comparison.to_json, "csv": Comparison.to_csv, "markdown": Comparison.to_markdown}


def _parser() -> common.Parser:
    parser = common.Parser("compare", "Run engines under the same limits. Exit code 1 if they disagree.")
    add = parser.add_argument
    several = functools.partial(add, nargs="+", action="extend")
    engines = "astar, beam:width=10, mine.py:engine...; left out, all that apply"
    several("--engines", "--engine", metavar="E", help=engines)
    several("--backends", "--backend", metavar="B", help="python, native; left out, one of them for all")
    several("--heuristics", metavar="H", help="methods of the problem, zero, or file.py:function")
    orderings = "for a CSP: inference=none...; alone, each in turn"
    add("--orderings", nargs="*", metavar="SETTINGS", help=orderings)
    common.add_limits(parser, seconds=DEFAULT_SECONDS)
    add("--repeat", type=common.at_least(1), default=3, metavar="N", help="timings of each run (default 3)")
    seeds = f"runs of each random engine (default {DEFAULT_SEEDS})"
    add("--seeds", type=common.at_least(1), default=DEFAULT_SEEDS, metavar="N", help=seeds)
    add("--first", type=common.at_least(1), metavar="N", help="take only so many instances of FILE")
    forms = parser.add_mutually_exclusive_group()
    for form, text in ("json", "JSON lines"), ("csv", "CSV"), ("markdown", "Markdown"):
        forms.add_argument(f"--{form}", dest="form", action="store_const", const=form, help=f"print {text}")
    add("--html", metavar="OUT", help="write a page with sortable tables and plots")
    common.add_workers(parser)
    return parser


def main(argv: list[str]) -> int:
    args, job, source = common.parse_with_puzzle(_parser(), argv)
    if args.html is not None:
        common.check_writable(args.html, [source, *job.options.values()])
    plan = Plan.of(
        args.engines and split_names(args.engines),
        split_names(args.backends or ["auto"]),
        split_names(args.heuristics or []),
        args.orderings is not None and (args.orderings or True),
        common.limits(args),
        args.repeat,
        args.seeds,
    )
    title = f"Engines compared: {job.puzzle.name}"
    with workers.executor(args) as pool, _progress() as advance:
        comparison = plan.run(islice(_trials(plan, job, source), args.first), pool, title, advance)
    if all(row.engine == NO_ENGINE and row.status == "error" for row in comparison.rows):
        return common.BAD_INPUT  # nothing could be read, and each error has had its line

    if args.html is not None:
        common.save(args.html, comparison.to_html().encode())
    if args.form:
        sys.stdout.write(_FORMS[args.form](comparison))
        for sentence in comparison.disagreements:
            common.warn(sentence)
    else:
        tables.show(comparison)
    if any(row.status == "error" for row in comparison.rows):
        return common.BAD_INPUT
    return 0 if comparison.ok else DISAGREEMENT


def _trials(plan: Plan, job: Job, source: Source | None) -> Iterator[Trial]:
    for index, problem in enumerate(job.problems(source), 1):
        name = str(index)
        if isinstance(problem, InputError):
            common.warn(str(problem))
            yield Trial(name, known=Row(name, NO_ENGINE, "error", reason=str(problem)))
        elif reason := job.unsolvable(problem):
            yield Trial(name, known=Row(name, NO_ENGINE, "unsolvable", reason=reason))
        else:
            named = plan.engines or map(Contender.of, job.engines(plan.guided(problem)))
            engines = [engine.for_puzzle(job, problem) for engine in named]
            reports = job.puzzle.answer and all(engine.answers(job, problem) for engine in engines)
            yield plan.trial(name, problem, engines, job.answer if reports else None)


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[], object]]:
    """It redraws seldom, as drawing takes time from the engine that is being timed."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    columns = SpinnerColumn(), TextColumn("instances compared: {task.completed}"), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=1) as bar:
        task = bar.add_task("", total=None)
        yield lambda: bar.advance(task)
