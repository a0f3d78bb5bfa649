"""Running and measuring the engines on one instance. This is the part that a worker does."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any, NamedTuple

from searchcore.core.costs import plain
from searchcore.core.errors import NotCompilable
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Result, Status
from searchcore.lab.compare import peak, variants
from searchcore.lab.compare.rows import Claim, Row
from searchcore.lab.contender import Contender
from searchcore.puzzles.registry import describe

LONG_SECONDS = 1.0
"""A run this long is not repeated for a better time."""
_TRACED_SECONDS = 0.2
_COMPILED_SECONDS = 0.05

Answer = Callable[[Problem[Any, Any], Result[Any, Any]], tuple[Any, ...]]


class Entry(NamedTuple):
    """An engine, a back end, and what to change in the problem first."""

    engine: Contender
    backend: str
    heuristic: variants.Heuristic | None
    settings: Mapping[str, Any]


class Trial(NamedTuple):
    """`entries` are by label. `known` is the only row of an instance that is malformed or needs no search."""

    instance: str
    problem: Any = None
    entries: Mapping[str, Entry] = {}
    limits: Limits | None = None
    repeat: int = 1
    answer: Answer | None = None
    known: Row | None = None


class _Timed(NamedTuple):
    result: Result[Any, Any]
    seconds: float


def run(trial: Trial) -> list[Claim]:
    """An engine that fails gets a row that says so, and the others go on."""
    claims = [Claim(trial.known, None)] if trial.known else []
    for label, entry in trial.entries.items():
        try:
            claims.append(_measure(trial, label, entry))
        except Exception as error:
            reason = f"does not compile: {error}" if isinstance(error, NotCompilable) else describe(error)
            claims.append(Claim(Row(trial.instance, label, "error", reason=reason), None))
    return claims


def _measure(trial: Trial, label: str, entry: Entry) -> Claim:
    problem = trial.problem.using(**entry.settings) if entry.settings else trial.problem
    if entry.heuristic is not None:
        problem = variants.with_heuristic(problem, entry.heuristic)

    def once(backend: str = entry.backend) -> _Timed:
        return _timed(lambda: entry.engine(problem, backend=backend, limits=trial.limits))

    best, memory = peak.by_system(once)
    compiling = best.result.stats.compile_seconds
    if compiling > _COMPILED_SECONDS and best.result.status is not Status.CANCELLED:
        # That run held the compiler's memory, and under "auto" it spent its first moments in Python.
        again, memory = peak.by_system(once)
        best = min(best, again, key=_shortfall)
    if best.seconds < LONG_SECONDS and best.result.status in (Status.SOLVED, Status.UNSOLVABLE):
        for _ in range(trial.repeat - 1):
            best = min(best, once(), key=_shortfall)
    result = best.result
    if best.seconds < _TRACED_SECONDS:
        traced = peak.by_tracing(lambda: once(result.backend))
        if traced is not None:
            memory = traced if result.backend == "python" else max(traced, memory or 0)

    value = plain(result.value)
    row = Row(
        trial.instance,
        label,
        result.status.value,
        trial.answer(problem, result)[0] if trial.answer else value,
        bool(result.optimal),
        int(result.stats.expanded),
        int(result.stats.generated),
        best.seconds,
        compiling,
        None if memory is None else memory / 2**20,
        result.backend,
        result.reason,
    )
    return Claim(row, entry.engine.question, value)


def _shortfall(timed: _Timed) -> tuple[bool, int, float]:
    """A run that finished beats one that did not; of two that did not, the one that got further."""
    stopped = timed.result.status in (Status.LIMIT, Status.CANCELLED)
    return stopped, -timed.result.stats.expanded * stopped, timed.seconds


def _timed(call: Callable[[], Result[Any, Any]]) -> _Timed:
    before = set(threading.enumerate())
    started = perf_counter()
    result = call()
    seconds = perf_counter() - started - result.stats.compile_seconds
    if result.status is Status.LIMIT:
        # A stopped search frees its tables in the background, which would slow the next engine.
        for thread in set(threading.enumerate()) - before:
            if thread.daemon and thread.is_alive():
                thread.join(5)
    return _Timed(result, max(seconds, 0.0))
