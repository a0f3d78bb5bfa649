"""The file behind `--output` and `--resume`: whole JSON lines, in order, each instance once."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sys
import tempfile
from collections import Counter
from typing import Any

from searchcore.cli import records
from searchcore.cli.common import CODES, warn, writing
from searchcore.core.errors import InputError
from searchcore.puzzles.job import Job
from searchcore.puzzles.source import Source
from searchcore.runtime.workers.modules import FILES


def fingerprint(
    spec: str, job: Job, engine: str | None, source: Source | None, cleanup: contextlib.ExitStack
) -> str:
    """A digest of all that decides the answers: the puzzle, its options and files, and the engine.

    Limits, the back end and the workers are left out, so that a resumed run may change them.
    """
    parts: list[Any] = [job.puzzle.name, engine]
    if source is not None:
        parts.append(_digest(source, cleanup))
    elif isinstance(job.puzzle.example, str):
        parts.append(job.puzzle.example)
    else:  # the instance is written in code
        path = os.path.abspath(spec.rpartition(":")[0] or spec)
        parts += [code for file, code in FILES.values() if file == path]
    for option in job.puzzle.options:
        value = job.options[option.name]
        if option.write is None and value is not None:
            parts += [option.name, _digest(value, cleanup) if isinstance(value, Source) else value]
    return hashlib.sha256(records.to_json(parts).encode()).hexdigest()[:16]


def _digest(source: Source, cleanup: contextlib.ExitStack) -> str:
    """A pipe is first saved to a temporary file, since it has to be read twice."""
    if source.size is None:
        source.head()
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="searchcore-"))
        with open(os.path.join(folder, "input"), "wb") as copy:
            source._spool(copy)
    digest = hashlib.sha256()
    for chunk in source._chunks():
        digest.update(chunk)
    return digest.hexdigest()


class Journal:
    """An output file, open until `cleanup` ends. `statuses` counts the instances that an earlier run left."""

    def __init__(
        self, path: str, fingerprint: str, resume: bool, overwrite: bool, cleanup: contextlib.ExitStack
    ) -> None:
        self.path, self.fingerprint = path, fingerprint
        self.statuses: Counter[str] = Counter()
        self._size = 0
        with writing(path):
            self._file = cleanup.enter_context(open(path, "ab", buffering=0))  # noqa: SIM115
        self._regular = os.path.isfile(path)
        if self._regular:
            self._lock()
            if resume:
                self._read_back()
            elif os.path.getsize(path) and not overwrite:
                raise InputError(f"{path} exists; add --resume to go on with it, or --overwrite")
            self._file.truncate(self._size)
            cleanup.callback(os.fsync, self._file.fileno())
        elif resume:
            raise InputError(f"cannot resume {path}: it is not a regular file")

    def append(self, lines: str) -> None:
        """Hand whole lines to the system at once. If that fails, the file still ends on a whole line."""
        data, written = memoryview(lines.encode()), 0
        with writing(self.path, "; make room, and go on with --resume" if self._regular else ""):
            try:
                while written < len(data):
                    written += self._file.write(data[written:])
            except OSError:
                with contextlib.suppress(OSError):
                    self._file.truncate(self._size)
                raise
        self._size += written

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"another run is writing {self.path}") from None
            except OSError:
                pass  # some network file systems have no locks

    def _read_back(self) -> None:
        """Count the whole lines. Only a last line that is the start of one of ours may be dropped."""
        opening, errors = records.OPENING.encode(), list[str]()
        with open(self.path, "rb") as file:
            for number, line in enumerate(file, 1):
                record = _parsed(line)
                if record is not None:
                    self._accept(record, number)
                if record is not None and line.endswith(b"\n"):
                    self.statuses[record["status"]] += 1
                    self._size += len(line)
                    if record["status"] == "error" and len(errors) < 100:
                        errors.append(str(record.get("reason")))
                elif file.read(1) or not opening.startswith(line.rstrip(b"\0\r\n")[: len(opening)]):
                    raise self._refusal("this is not a line that --output wrote", number)
        for error in errors:
            warn(error)

    def _accept(self, record: dict[str, Any], number: int) -> None:
        if "input" not in record or record.get("status") not in list(CODES):
            raise self._refusal("this is not a line that --output wrote", number)
        if record.get("schema") != records.SCHEMA:
            raise self._refusal(f"its schema is {record.get('schema')!r:.20}, not {records.SCHEMA}", number)
        if record["input"] != self.fingerprint:
            raise self._refusal("it was written for different input, options or engine", number)
        if record.get("instance") != number:
            raise self._refusal(f"expected instance {number}, found {record.get('instance')!r:.20}", number)

    def _refusal(self, cause: str, line: int) -> InputError:
        return InputError(f"cannot resume: {cause}", line, self.path)


_DECODER = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 100 else None)


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        record = _DECODER.decode(line.decode())
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
