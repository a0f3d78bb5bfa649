"""Warnings about times that may mislead, mostly because the back end was not held fixed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from searchcore.lab.report.reading import Benchmark, Session
from searchcore.lab.text import measure, some

UNEVEN = 3
"""A median of so many times the best time is more than noise."""
_MOST_NAMED = 5
_ADVICE = "The solver_benchmark fixture of searchcore.testing holds a solver to one back end."


def sentences(session: Session, baseline: Session | None) -> Iterator[str]:
    benchmarks = session.benchmarks
    if mixed := [b.label for b in benchmarks if is_mixed(b)]:
        yield f"The back end changed between rounds, so these times are a mixture: {named(mixed)}. {_ADVICE}"
    if uneven := [_spread(b) for b in benchmarks if is_uneven(b)]:
        yield (
            f"These times may be a mixture of back ends, as the median is over {UNEVEN} times the best and "
            f"no back end was recorded: {named(uneven)}. {_ADVICE}"
        )
    used: dict[str, set[str | None]] = {}
    for b in benchmarks:
        if b.workload and b.backend and b.backend not in b.solver:
            used.setdefault(b.workload, set()).add(b.backend)
    if unlike := [workload for workload, backends in used.items() if {"python", "native"} <= backends]:
        yield f"These workloads set a mixture of Python and native times against each other: {named(unlike)}."
    before = {old.name: old for old in baseline.benchmarks} if baseline else {}
    pairs = [(before[b.name], b) for b in benchmarks if b.name in before]
    if doubtful := [old.label for old, _ in pairs if is_mixed(old) or is_uneven(old)]:
        yield f"In the baseline, these times are or may be a mixture of back ends: {named(doubtful)}."
    for field, noun in ("backend", "back end"), ("value", "value"):
        sides = [(now.label, getattr(old, field), getattr(now, field)) for old, now in pairs]
        if changed := [
            f"{label} ({old}, now {now})" for label, old, now in sides if old and now and old != now
        ]:
            yield f"The {noun} differs from the baseline's: {named(changed)}."


def is_mixed(benchmark: Benchmark) -> bool:
    return "+" in (benchmark.backend or "")


def is_uneven(benchmark: Benchmark) -> bool:
    """Whether the times alone suggest a mixture."""
    return benchmark.backend is None and (benchmark.median or 0) > UNEVEN * benchmark.best > 0


def named(labels: Sequence[str]) -> str:
    return some(labels, _MOST_NAMED)


def _spread(benchmark: Benchmark) -> str:
    best, median = (measure(1e3 * (seconds or 0)) for seconds in (benchmark.best, benchmark.median))
    return f"{benchmark.label} (best {best} ms, median {median} ms)"
