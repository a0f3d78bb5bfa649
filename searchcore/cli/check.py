"""`searchcore check`: look for mistakes in a puzzle's class."""

from __future__ import annotations

import json
from itertools import islice
from typing import Any

import attrs

from searchcore.cli import common
from searchcore.core.errors import InputError
from searchcore.lab.check import check
from searchcore.lab.check.report import KINDS, Report
from searchcore.lab.contender import Contender
from searchcore.lab.text import brief

SCHEMA = 1
MISTAKES = 1


def main(argv: list[str]) -> int:
    parser = common.Parser("check", "Look for mistakes in a puzzle's class. Exit code 1 if there are any.")
    add, count, seconds = parser.add_argument, common.at_least(1), common.at_least(0, float)
    add("--engine", metavar="E", help="the engine to compile for; left out, the puzzle's own")
    add("--max-states", type=count, default=2000, metavar="N", help="states to expand (default 2000)")
    add("--time-limit", type=seconds, default=10, metavar="S", help="seconds for each stage")
    add("--first", type=count, default=3, metavar="N", help="instances of FILE to check (default 3)")
    add("--no-native", action="store_true", help="do not compile")
    add("--ignore", action="append", default=[], choices=KINDS, metavar="KIND", help="a finding to leave out")
    add("--json", action="store_true", help="print one line of JSON for each instance")
    args, job, source = common.parse_with_puzzle(parser, argv)

    codes = []
    problems = job.problems(source)
    for index, problem in enumerate(islice(problems, args.first), 1):
        if isinstance(problem, InputError):
            common.warn(str(problem))
            codes.append(common.BAD_INPUT)
            continue
        engine = Contender.of(args.engine or job.default_engine(problem)[0]).for_puzzle(job, problem)
        report = check(
            problem,
            engine=(engine.function, engine.arguments),
            max_states=args.max_states,
            seconds=args.time_limit,
            native=not args.no_native,
            ignore=args.ignore,
        )
        if args.json:
            print(json.dumps(_record(index, report)), flush=True)
        else:
            print("\n" * (index > 1) + f"Instance {index}, " * (source is not None) + str(report), flush=True)
        codes.append(0 if report.ok else MISTAKES)
    if next(problems, None) is not None:
        common.warn(f"checked only the first {args.first}; --first N checks more")
    return common.worst(codes)


def _record(index: int, report: Report) -> dict[str, Any]:
    error = report.not_compilable
    return {
        "schema": SCHEMA,
        "instance": index,
        "ok": report.ok,
        "findings": [
            {
                "kind": finding.kind,
                "message": finding.message,
                "actions": None if finding.actions is None else [brief(step) for step in finding.actions],
                "count": finding.count,
            }
            for finding in report.findings
        ],
        "coverage": attrs.asdict(report.coverage),
        "compiles": report.compiles,
        "not_compilable": error and {key: getattr(error, key) for key in ("file", "line", "code", "cause")},
        "notes": report.notes,
    }
