"""The command line. Each subcommand is a module here with a `main(argv) -> int`, imported on demand."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
from collections.abc import Sequence

from searchcore.cli.common import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, debugging, warn
from searchcore.core.errors import InputError, NotCompilable
from searchcore.puzzles import registry

__all__ = ["main"]

COMMANDS = {
    "solve": "solve each instance in a file, or the puzzle's example",
    "play": "play a two-player game against an engine",
    "match": "play two engines against each other",
    "list": "show the installed puzzles and the engines that apply",
    "new": "write a small working puzzle with a test",
    "check": "look for mistakes in a puzzle's class",
    "compare": "run several engines under the same limits",
    "trace": "write a page that plays a search step by step",
    "bench": "time every puzzle's solver",
    "report": "turn pytest-benchmark's JSON into a page",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and give its exit code. An error is one line on standard error."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure") and stream.errors in ("strict", "surrogateescape"):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except SystemExit as leaving:
        return leaving.code if isinstance(leaving.code, int) else BAD_INPUT if leaving.code else 0
    except KeyboardInterrupt:
        warn("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        return PIPE_CLOSED
    except Exception as error:
        if debugging():
            raise
        warn(_message(error))
        _abandon_output()
        return BAD_INPUT


def _run(argv: list[str]) -> int:
    if not argv:
        raise InputError(f"give a command: {', '.join(COMMANDS)}; `searchcore --help` describes them")
    command = argv[0]
    if command in ("-h", "--help", "help"):
        print("usage: searchcore COMMAND [OPTIONS]\n")
        print("\n".join(f"  {name:9}{summary}" for name, summary in COMMANDS.items()))
        print("\nFor more: searchcore COMMAND --help, or searchcore solve PUZZLE --help")
        return 0
    if command == "--version":
        from importlib.metadata import version

        print(f"searchcore {version('searchcore')}")
        return 0
    if command not in COMMANDS:
        raise InputError(f"there is no command {command!r}; choose from {', '.join(COMMANDS)}")
    module = "listing" if command == "list" else command  # a submodule `list` would hide the builtin here
    return int(importlib.import_module(f"searchcore.cli.{module}").main(argv[1:]))


def _message(error: Exception) -> str:
    if isinstance(error, NotCompilable):
        return f"cannot compile: {error}"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return registry.describe(error)


def _abandon_output() -> None:
    """If standard output is broken, point it nowhere, so that Python's last flush adds no second error."""
    try:
        sys.stdout.flush()
    except (OSError, AttributeError, ValueError):
        with contextlib.suppress(OSError, AttributeError, ValueError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
