"""`searchcore solve`: every instance of a file, in order."""

from __future__ import annotations

import argparse
import contextlib
import copy
import itertools
import os
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from time import monotonic
from typing import TYPE_CHECKING, Any

import attrs

from searchcore.cli import common, records, workers
from searchcore.cli.gauge import Gauge
from searchcore.cli.progress import Progress
from searchcore.cli.solver import Outcome, Solver, Task, size
from searchcore.core.errors import InputError
from searchcore.lab.text import plural, printable
from searchcore.puzzles.job import Job
from searchcore.puzzles.source import Source
from searchcore.runtime import catalog
from searchcore.runtime.workers.batch import ordered_map

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from searchcore.cli.journal import Journal


def _parser() -> common.Parser:
    parser = common.Parser("solve", "Solve each instance in a file, or the puzzle's own example.")
    add = parser.add_argument
    add("--engine", choices=catalog.ENGINES, metavar="E", help=f"one of {', '.join(catalog.ENGINES)}")
    common.add_backend(parser)
    common.add_limits(parser)
    add("--json", action="store_true", help="print one JSON line for each instance")
    add("--png", metavar="OUT", help="draw the first answer; {} in the name draws each, by its number")
    add("--output", metavar="FILE", help="write the JSON lines to a file as they arrive")
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="go on from what --output already holds")
    existing.add_argument("--overwrite", action="store_true", help="replace what --output already holds")
    common.add_workers(parser)
    return parser


def main(argv: list[str]) -> int:
    args, job, source = common.parse_with_puzzle(_parser(), argv, outputs=True)
    writers = _writers(args, job, source)
    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(workers.executor(args))
        journal = None if args.output is None else _journal(args, job, source, stack)
        head = records.head(journal.fingerprint if journal else None) if args.json or journal else None
        limits = common.limits(args)
        solver = Solver(job, args.engine, args.backend, limits, head, not head, source is not None, writers)
        reading = _Reading(job, source)
        progress = stack.enter_context(Progress(reading.total))
        report, gauge = _Report(args.json, journal, list(writers), progress), Gauge(job, progress.hide)
        tasks = reading.tasks(report.statuses.total())
        here = attrs.evolve(solver, gauge=stack.enter_context(gauge))
        jobs = None if args.dask else workers.jobs(args)
        for outcomes in stack.enter_context(contextlib.closing(_outcomes(here, tasks, pool, jobs))):
            for outcome in outcomes:
                report.add(outcome)
            if gauge.is_interrupted:
                raise KeyboardInterrupt
    return report.finish()


def _outcomes(
    here: Solver, tasks: Iterator[Task], pool: Executor | None, jobs: int | None
) -> Generator[list[Outcome]]:
    """Workers take an instance each, but share the search of the only instance if its engine lets them."""
    if pool is None:
        yield from map(here, tasks)
        return
    first: list[Task] = []
    try:
        first.extend(itertools.islice(tasks, 2))
    except InputError:
        yield from map(here, first)
        raise
    if len(first) == 1 and (sharing := _sharing(here, first[0].item, pool, jobs)):
        yield attrs.evolve(here, sharing=sharing)(first[0])
    else:
        away = attrs.evolve(here, gauge=None)
        yield from ordered_map(away, itertools.chain(first, tasks), pool, lost=away.lost)


def _sharing(solver: Solver, item: Any, pool: Executor, jobs: int | None) -> dict[str, Any]:
    """Processes serve either back end. Threads cost less, but serve only compiled code on this machine."""
    taken = solver.job.takes(item, solver.engine) if catalog.is_problem(item) else ()
    if jobs and "threads" in taken and (solver.backend == "native" or "executor" not in taken):
        return {"threads": jobs}
    return {"executor": pool} if "executor" in taken else {}


def _journal(
    args: argparse.Namespace, job: Job, source: Source | None, stack: contextlib.ExitStack
) -> Journal:
    from searchcore.cli.journal import Journal, fingerprint

    digest = fingerprint(args.puzzle, job, args.engine, source, stack)
    return Journal(args.output, digest, args.resume, args.overwrite, stack)


def _writers(args: argparse.Namespace, job: Job, source: Source | None) -> dict[str, Callable[..., bytes]]:
    """The writer of each file that was asked for, by its path. All outputs are checked before solving."""
    puzzle = job.puzzle
    if (args.resume or args.overwrite) and args.output is None:
        raise InputError(f"--{'resume' if args.resume else 'overwrite'} needs --output FILE")
    if args.png is not None and puzzle.png is None:
        raise InputError(f"{puzzle.name} draws no picture, so it takes no --png")
    offered = [(args.png, puzzle.png), *((job.options[each.name], each.write) for each in puzzle.options)]
    asked = [(str(path), write) for path, write in offered if path is not None and write is not None]
    paths = [path for path, _ in asked] + ([] if args.output is None else [args.output])
    for path in paths:
        common.check_writable(path, [source, *job.options.values()])
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError("two outputs name the same file")
    return dict(asked)


class _Reading:
    """Numbers the instances as they are read, and tells the progress bar how many there may be."""

    def __init__(self, job: Job, source: Source | None) -> None:
        self._job, self._source = job, source
        self._read = 0
        self._finished = False
        self._counted: int | None = None
        self._may_count = True

    def tasks(self, done: int) -> Iterator[Task]:
        for item in self._job.items(self._source):
            before, self._read = self._read, self._read + size(item)
            if self._read > max(done, before):
                yield Task(item, before + 1, max(0, done - before))
        self._finished = True
        if self._read < done:
            raise InputError(f"the output holds {done} instances, but the input has only {self._read}")

    def total(self) -> float | None:
        source = self._source
        if self._finished:
            return self._read
        if source is not None and source.size is None:
            return None
        if source is not None and 0 < source.position < (source.size or 0) > 1 << 20:
            return self._read * (source.size or 0) / source.position
        if self._may_count:
            self._may_count, self._counted = False, self._count()
        return self._counted

    def _count(self) -> int | None:
        """A small file is read at once, so its position says nothing: count it, if that is quick."""
        count, deadline = 0, monotonic() + 0.2
        with contextlib.suppress(InputError):
            for item in self._job.items(copy.copy(self._source)):
                if monotonic() > deadline:
                    return None
                count += size(item)
        return count


class _Report:
    """Sends each outcome to the output file, the screen and the pictures, and keeps the tally."""

    def __init__(self, json: bool, journal: Journal | None, paths: list[str], progress: Progress) -> None:
        self._json, self._journal, self._paths, self._progress = json, journal, paths, progress
        self._on_screen = sys.stdout is not None and sys.stdout.isatty()
        self._written: dict[str, int] = {}
        self.statuses: Counter[str] = Counter(journal.statuses if journal else ())

    def add(self, outcome: Outcome) -> None:
        text = outcome.json if self._json else printable(outcome.text, lines=True)
        if outcome.errors or (text and self._on_screen):
            self._progress.hide()
        if text:
            print(text, end="", flush=True)
        for error in outcome.errors:
            common.warn(error)
        for number, path, data in outcome.files:
            if "{}" in path or path not in self._written:
                common.save(path.replace("{}", str(number)), data)
                self._written[path] = number
        if self._journal and not outcome.is_cut_short:  # so that --resume solves it
            self._journal.append(outcome.json)
        self.statuses.update(outcome.statuses)
        self._progress.show(self.statuses.total())

    def finish(self) -> int:
        total = self.statuses.total()
        for path in self._paths:
            if path not in self._written:
                common.warn(f"{path} was not written: this run found no answer to put there")
            elif total > 1 and "{}" not in path:
                common.warn(f"{path} holds instance {self._written[path]}; put {{}} in the name to get each")
        if not self._json and (total > 1 or self._journal):
            counts = ", ".join(
                f"{self.statuses[name]:,} {name}" for name in common.CODES if self.statuses[name]
            )
            place = f" in {printable(self._journal.path)}" if self._journal else ""
            print(f"{plural(total, 'instance')}{place}: {counts}")
        return common.worst(common.CODES[status] for status in self.statuses)
