"""What the subcommands share: exit codes, one-line errors, common options and loading the puzzle."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NoReturn

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.storage import write_whole
from searchcore.lab.text import printable
from searchcore.puzzles import registry
from searchcore.puzzles.job import Job
from searchcore.puzzles.plugins import Option
from searchcore.puzzles.source import Source

SOLVED, UNSOLVABLE, BAD_INPUT, LIMIT, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 3, 130, 141
CODES = {"solved": SOLVED, "unsolvable": UNSOLVABLE, "limit": LIMIT, "cancelled": LIMIT, "error": BAD_INPUT}
"""The exit code for each status of an instance."""


def worst(codes: Iterable[int]) -> int:
    """The exit code of a mixed batch."""
    return max(codes, key=(SOLVED, UNSOLVABLE, LIMIT, BAD_INPUT).index, default=SOLVED)


def debugging() -> bool:
    """Whether the user asked for tracebacks in place of one-line errors."""
    return bool(os.environ.get("SEARCHCORE_DEBUG"))


def warn(message: str) -> None:
    """One line on standard error."""
    with contextlib.suppress(OSError, AttributeError):
        sys.stderr.write(f"searchcore: {printable(' '.join(message.splitlines()), lines=True)}\n")


class Parser(argparse.ArgumentParser):
    """The parser of one subcommand. A usage error is an `InputError`."""

    def __init__(self, command: str, description: str | None = None, **more: Any) -> None:
        # argparse builds a formatter for every option; a set width spares it importing shutil to find one.
        more.setdefault("formatter_class", lambda prog: argparse.HelpFormatter(prog, width=100))
        super().__init__(f"searchcore {command}", description=description, allow_abbrev=False, **more)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def at_least(least: int, kind: Callable[[str], float] = int) -> Callable[[str], Any]:
    """An option type for a number with a lower limit."""

    def convert(text: str) -> float:
        with contextlib.suppress(ValueError):
            if (value := kind(text)) >= least:
                return value
        what = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(f"expected a {what}, {least} or more, not {text!r}")

    return convert


def add_backend(parser: Parser) -> None:
    """`--backend`."""
    parser.add_argument("--backend", choices=("auto", "python", "native"), default="auto")


def add_limits(parser: Parser, seconds: float | None = None, each: str = "instance") -> None:
    """`--time-limit`, `--node-limit` and `--memory-limit`; `limits` reads them."""
    add, amount = parser.add_argument, at_least(0, float)
    add("--time-limit", type=amount, default=seconds, metavar="S", help=f"seconds for each {each}")
    add("--node-limit", type=at_least(0), metavar="N", help=f"expanded states for each {each}")
    add("--memory-limit", type=amount, metavar="MB", help=f"megabytes for each {each}")


def limits(args: argparse.Namespace) -> Limits | None:
    """The limits that the options ask for, if any."""
    chosen = args.time_limit, args.node_limit, args.memory_limit
    return None if chosen == (None, None, None) else Limits(*chosen)


def add_workers(parser: Parser) -> None:
    """`--jobs` and `--dask`; `searchcore.cli.workers.executor` reads them."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--jobs", type=at_least(0), metavar="N", help="worker processes; 0 is one a core")
    group.add_argument("--dask", metavar="ADDRESS", help="the scheduler of a running Dask cluster")


def parse_with_puzzle(
    parser: Parser, argv: Sequence[str], outputs: bool = False
) -> tuple[argparse.Namespace, Job, Source | None]:
    """Add `PUZZLE [FILE]` and that puzzle's own options to a finished parser, and parse.

    The source is `None` if no file was named. The puzzle's output files are offered only with `outputs`.
    """
    words = [word for word in argv if word not in ("-h", "--help")]
    first = words[:1] if words and not words[0].startswith("-") else parser.parse_known_args(words)[1]
    spec = next((word for word in first if not word.startswith("-")), None)
    parser.add_argument("puzzle", metavar="PUZZLE", help="a name from `searchcore list`, or file.py:name")
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="a file, or - for standard input; left out, the example"
    )
    if spec is None:
        parser.parse_args(argv)
        parser.error("name a puzzle")
    puzzle = registry.load(spec)
    options = [option for option in puzzle.options if outputs or option.write is None]
    group = parser.add_argument_group(f"options of {puzzle.name}", puzzle.summary or None)
    for option in options:
        try:
            _add_option(group, option)
        except argparse.ArgumentError:
            raise InputError(f"{puzzle.name}'s option {option.name!r} clashes with {parser.prog}'s") from None
    args = parser.parse_intermixed_args(argv)
    given = {option.name: vars(args).pop(f"puzzle.{option.name}") for option in options}
    job = Job(puzzle, {name: value for name, value in given.items() if value is not None})
    if named := getattr(args, "engine", None) or next(iter(getattr(args, "engines", None) or ()), None):
        job.engine = named.partition(",")[0].partition(":")[0]
    source = None if args.file is None else Source(args.file)
    if sum(isinstance(value, Source) and value.path == "-" for value in (source, *given.values())) > 1:
        parser.error("only one file can come from standard input")
    return args, job, source


def _add_option(group: Any, option: Option) -> None:
    def convert(text: str) -> Any:
        try:
            is_path = option.type is Source or option.write is not None
            return option.type(text if is_path or text.isascii() else _as_typed(text))
        except (ValueError, ArithmeticError) as error:
            kind = {int: "a whole number", float: "a number"}.get(option.type)  # type: ignore[call-overload]
            cause = f"expected {kind}, not {text!r}" if kind else str(error)
            raise argparse.ArgumentTypeError(cause) from None

    settings: dict[str, Any] = {"action": "store_true", "default": None}
    if option.type is not bool:
        usual = "OUT" if option.write else "FILE" if option.type is Source else option.name.upper()
        metavar = option.metavar or (None if option.choices else usual)
        settings = {"type": convert, "choices": option.choices, "metavar": metavar}
        if option.bare is not None:
            settings |= {"nargs": "?", "const": option.bare}
    flag, text = "--" + option.name.replace("_", "-"), option.help.replace("%", "%%")
    group.add_argument(flag, dest=f"puzzle.{option.name}", help=text, **settings)


def _as_typed(text: str) -> str:
    """An argument with its accents, where the locale knows only ASCII and so left the bytes undecoded."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def check_writable(path: str, inputs: Iterable[object] = ()) -> None:
    """Refuse an output path before the work starts: one that cannot be written, or is among the inputs."""
    folder = os.path.dirname(path) or "."
    if not path or os.path.isdir(path):
        raise InputError(f"cannot write {path!r}: it is a folder")
    if not os.path.isdir(folder):
        raise InputError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
    for source in inputs:
        with contextlib.suppress(OSError):
            if isinstance(source, Source) and source.path and os.path.samefile(source.path, path):
                raise InputError(f"will not write over the input file {path}")


def save(path: str, data: bytes) -> None:
    """Write a picture or a report whole or not at all."""
    with writing(path):
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must not be replaced
            with open(path, "wb") as file:
                file.write(data)
        else:
            write_whole(os.path.realpath(path), data)


@contextlib.contextmanager
def writing(path: str, advice: str = "") -> Iterator[None]:
    """Turn a failure to write into an `InputError`. A closed pipe has its own exit code."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}{advice}") from None
