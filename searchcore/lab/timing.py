"""Timing a call, and keeping what a benchmark records beside its times."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any, TypeVar

from searchcore.core.errors import InputError
from searchcore.core.result import Result
from searchcore.lab.text import portable

T = TypeVar("T")


def time_call(fn: Callable[[], object], repeat: int = 5) -> float:
    """The best of `repeat` timings of `fn()`, in seconds."""
    return min(timings(fn, repeat))


def timings(fn: Callable[[], object], repeat: int) -> list[float]:
    if repeat < 1:
        raise InputError(f"repeat must be 1 or more, not {repeat!r}")
    seconds = []
    for _ in range(repeat):
        started = time.perf_counter()
        fn()
        seconds.append(time.perf_counter() - started)
    return seconds


class Tally:
    """The results of a benchmark's rounds. `asked` is the back end to record if no round gives a `Result`."""

    def __init__(self, asked: str | None = None) -> None:
        self._asked = asked
        self._backends: set[str] = set()
        self._last: Result[Any, Any] | None = None

    def add(self, answer: T) -> T:
        if isinstance(answer, Result):
            self._backends.add(answer.backend)
            self._last = answer
        return answer

    def facts(self) -> dict[str, Any]:
        """For a benchmark's `extra_info`. Rounds on different back ends are "native+python"."""
        facts: dict[str, Any] = {"backend": "+".join(sorted(self._backends)) or self._asked}
        if self._last is not None:
            facts |= {"nodes": int(self._last.stats.expanded), "value": portable(self._last.value)}
        return facts
