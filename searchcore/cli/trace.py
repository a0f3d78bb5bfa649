"""`searchcore trace`: write a page that plays a search step by step."""

from __future__ import annotations

import functools
from collections import deque
from itertools import islice

from searchcore.cli import common
from searchcore.core.errors import InputError
from searchcore.lab.contender import Contender, split_names
from searchcore.lab.text import printable
from searchcore.lab.trace import default_engines, record

MAX_EVENTS = 50_000
"""More than `trace` takes by default, since its page is often kept inside a notebook."""


def main(argv: list[str]) -> int:
    parser = common.Parser("trace", "Write a self-contained page that plays a search step by step.")
    add, count = parser.add_argument, common.at_least(1)
    add("--html", metavar="OUT", default="trace.html", help="the page to write (default trace.html)")
    add("--engines", "--engine", nargs="+", action="extend", metavar="E", help="the engines, side by side")
    add("--instance", type=count, default=1, metavar="N", help="which instance of FILE (default 1)")
    orderings = "for a CSP, a pane each: inference=forward,variable_order=mrv...; alone, each inference"
    add("--orderings", nargs="*", metavar="SETTINGS", help=orderings)
    add("--max-events", type=count, default=MAX_EVENTS, metavar="N", help=f"the cut (default {MAX_EVENTS})")
    common.add_limits(parser, seconds=30)
    args, job, source = common.parse_with_puzzle(parser, argv)
    common.check_writable(args.html, [source, *job.options.values()])

    [(seen, problem)] = deque(enumerate(islice(job.problems(source), args.instance), 1), maxlen=1)
    if isinstance(problem, InputError):
        raise problem
    if seen < args.instance:
        raise InputError(f"there is no instance {args.instance}; the last is number {seen}")
    if reason := job.unsolvable(problem):
        common.warn(f"there is no solution: {reason}")

    puzzle = job.puzzle
    usual = default_engines(job.default_engine(problem)[0], located=puzzle.locate is not None)
    engines = [Contender.of(name).for_puzzle(job, problem) for name in split_names(args.engines or usual)]
    reports = all(engine.answers(job, problem) for engine in engines)
    trace = record(
        problem,
        engines,
        puzzle.draw and functools.partial(job.call, puzzle.draw),
        puzzle.locate and functools.partial(job.call, puzzle.locate),
        args.orderings is not None and (args.orderings or True),
        args.max_events,
        common.limits(args),
        f"Search trace: {puzzle.name}",
        lambda result: job.answer(problem, result)[0] if reports else result.value,
    )
    common.save(args.html, trace.to_html().encode())
    print(f"{trace}\nWrote {printable(args.html)}")
    return 0
