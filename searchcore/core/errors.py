"""The exceptions that searchcore raises on purpose."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searchcore.core.result import Result


class InputError(ValueError):
    """Bad input. `cause` says what is wrong; `source` and `line` say where, when that is known."""

    def __init__(self, cause: str, line: int | None = None, source: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.source = source

    def __str__(self) -> str:
        place = [self.source] if self.source else []
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class ProblemError(InputError):
    """A problem breaks an engine's precondition: a negative weight, a missing hook, a cycle under `dp`."""


class UnhashableState(ProblemError, TypeError):
    """A state or a key cannot go in a table."""


class NotCompilable(Exception):
    """The native back end cannot run this problem with Python's meaning. The message says what to change."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None, code: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line
        self.code = code

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}: " if self.file else ""
        return f"{place}`{self.code}`: {self.cause}" if self.code else place + self.cause


class SearchStopped(Exception):
    """A limit or a cancel ended a search. Its `result` holds what had been found by then.

    It is raised by the functions that return something other than a `Result`, and by `raise_if_stopped`.
    """

    def __init__(self, result: Result[Any, Any]) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return f"search stopped: {self.result.reason}"
