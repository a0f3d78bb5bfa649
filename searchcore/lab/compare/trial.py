"""Running and measuring the engines on one instance. This is the part that a worker does."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import attrs

from searchcore.core.costs import plain
from searchcore.core.errors import NotCompilable
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Result, Status
from searchcore.lab import variants
from searchcore.lab.compare import peak
from searchcore.lab.compare.rows import Claim, Row, Verdict, sortable, thinned
from searchcore.lab.contender import Contender
from searchcore.puzzles.registry import describe

LONG_SECONDS = 1.0
"""A run this long is not repeated for a better time."""
_TRACED_SECONDS = 0.2
_COMPILED_SECONDS = 0.05
_MOST_IMPROVEMENTS = 200

Answer = Callable[[Problem[Any, Any], Result[Any, Any]], tuple[Any, ...]]


class Entry(NamedTuple):
    """An engine, a back end, and what to change in the problem first."""

    engine: Contender
    backend: str
    heuristic: variants.Heuristic | None
    settings: Mapping[str, Any]

    def varied(self, problem: Any) -> Any:
        problem = problem.using(**self.settings) if self.settings else problem
        return problem if self.heuristic is None else variants.with_heuristic(problem, self.heuristic)


class Trial(NamedTuple):
    """`entries` are by label. `known` is the only row of an instance that is malformed or needs no search.

    `backend` is the table's one back end, where that takes the place of each entry's "auto".
    """

    instance: str
    problem: Any = None
    entries: Mapping[str, Entry] = {}
    limits: Limits | None = None
    repeat: int = 1
    answer: Answer | None = None
    known: Row | None = None
    seeds: int = 1
    backend: str | None = None


class _Timed(NamedTuple):
    result: Result[Any, Any]
    seconds: float


def run(trial: Trial) -> list[Claim]:
    """An engine that fails gets a row that says so, and the others go on."""
    claims = [Claim(trial.known)] if trial.known else []
    for label, entry in trial.entries.items():
        try:
            claims.append(_measure(trial, label, entry))
        except Exception as error:
            refused = isinstance(error, NotCompilable)
            reason = f"does not compile: {error}" if refused else describe(error)
            claims.append(Claim(Row(trial.instance, label, "error", reason=reason), refused=refused))
            if refused and trial.backend == "native":
                break  # the whole table will be run again in Python
    return claims


def _measure(trial: Trial, label: str, entry: Entry) -> Claim:
    problem, engine = entry.varied(trial.problem), entry.engine
    seeds = [{"seed": seed} for seed in range(trial.seeds)] if engine.is_random else [{}]

    def once(backend: str = trial.backend or entry.backend, seed: Mapping[str, int] = seeds[0]) -> _Timed:
        return _timed(lambda: engine(problem, backend=backend, limits=trial.limits, **seed))

    first, compiling, memory = _first_run(once, 1 if len(seeds) > 1 else trial.repeat)
    runs = sorted([first, *(once(seed=seed) for seed in seeds[1:])], key=lambda run: _rank(run, engine))
    verdicts = [_verdict(trial, problem, run.result) for run in runs]
    result, verdict = runs[len(runs) // 2].result, verdicts[len(runs) // 2]
    row = Row(
        trial.instance,
        label,
        verdict.status,
        verdict.reported,
        verdict.optimal,
        int(result.stats.expanded),
        int(result.stats.generated),
        median(run.seconds for run in runs),
        compiling,
        None if memory is None else memory / 2**20,
        result.backend,
        result.reason,
        histories=tuple(
            thinned(run.result.history, _MOST_IMPROVEMENTS) for run in runs if run.result.history
        ),
    )
    return Claim(_with_spread(row, runs, verdicts) if len(runs) > 1 else row, engine.question, verdicts)


def _first_run(once: Callable[..., _Timed], repeat: int) -> tuple[_Timed, float, int | None]:
    """The best of its timings, the time that it took to compile, and its peak memory."""
    best, memory = peak.by_system(once)
    compiling = best.result.stats.compile_seconds
    if compiling > _COMPILED_SECONDS and best.result.status is not Status.CANCELLED:
        # That run held the compiler's memory, and under "auto" it spent its first moments in Python.
        again, memory = peak.by_system(once)
        best = min(best, again, key=_shortfall)
    if best.seconds < LONG_SECONDS and best.result.status in (Status.SOLVED, Status.UNSOLVABLE):
        for _ in range(repeat - 1):
            best = min(best, once(), key=_shortfall)
    if best.seconds < _TRACED_SECONDS:
        in_python = best.result.backend == "python"
        traced = peak.by_tracing(lambda: once("python" if in_python else "native"))
        if traced is not None:
            memory = traced if in_python else max(traced, memory or 0)
    return best, compiling, memory


def _verdict(trial: Trial, problem: Any, result: Result[Any, Any]) -> Verdict:
    value = plain(result.value)
    reported = trial.answer(problem, result)[0] if trial.answer else value
    return Verdict(result.status.value, bool(result.optimal), value, reported)


def _rank(run: _Timed, engine: Contender) -> tuple[bool, float, float]:
    """Better values come first, and runs with no value last."""
    value = sortable(plain(run.result.value))
    return value is None, (value or 0) * (-1 if engine.objective == "max" else 1), run.seconds


def _with_spread(row: Row, runs: Sequence[_Timed], verdicts: Sequence[Verdict]) -> Row:
    values = sorted(verdict.reported for verdict in verdicts if sortable(verdict.reported) is not None)
    times = sorted(run.seconds for run in runs)
    if 0 < len(values) < len(runs):
        missing = f"{len(runs) - len(values)} of {len(runs)} seeds found no answer"
        row = attrs.evolve(row, reason=f"{row.reason}; {missing}" if row.reason else missing)
    least, most = (values[0], values[-1]) if values else (None, None)
    return attrs.evolve(
        row,
        seeds=len(runs),
        least_value=least,
        most_value=most,
        least_seconds=times[0],
        most_seconds=times[-1],
    )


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
