"""The backward search that fills a table: Dijkstra's algorithm from the goals, a distance at a time."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchcore.core.errors import ProblemError, SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Backend
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED
from searchcore.parts.python.backlog import Backlog
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run

Report = Callable[[int], None]

_ENTRY_TYPES = (np.uint8, np.uint16, np.uint32)


def build(
    abstraction: Problem[Any, Any],
    keys: int,
    drop_bits: int,
    patterns: int | None,
    backend: Backend,
    limits: Limits | None,
) -> NDArray[Any]:
    """The table, in the narrowest type that holds its distances."""
    with _progress(type(abstraction).__name__, patterns) as report:
        for entry_type in _ENTRY_TYPES:
            table = _RUNNER(abstraction, backend, limits, None, keys, drop_bits, entry_type, report)
            if table is not None:
                return table
    raise ProblemError(f"a distance in {type(abstraction).__name__} is 2**32 - 1 or more")


@contextmanager
def _progress(name: str, total: int | None) -> Iterator[Report]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    label = TextColumn("Building the pattern database {task.description}", markup=False)
    columns = label, BarColumn(), TextColumn("{task.completed:,} states"), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(name, total=total)
        yield lambda done: bar.update(task, completed=done)


def backward(waiting: Backlog, unreachable: int) -> int:
    """`SOLVED` once the table is full, or `EXHAUSTED` if a distance outgrows the type of its entries."""
    for state, key, distance in waiting.nearest_first():
        if distance >= unreachable:
            return EXHAUSTED
        waiting.settle(key, distance)
        if waiting.stopped():
            return STOPPED
        waiting.expand(state, distance)
    return SOLVED


def _solve(run: Run, keys: int, drop_bits: int, entry_type: Any, report: Report) -> NDArray[Any] | None:
    entries, marks, unreachable = ((keys - 1) >> drop_bits) + 1, (keys + 7) // 8, np.iinfo(entry_type).max
    if run.stopped(0, entries * np.dtype(entry_type).itemsize + marks):
        raise SearchStopped(run.result(run.stop_status, ()))
    table, settled = np.full(entries, unreachable, entry_type), np.zeros(marks, np.uint8)
    if run.backend == "native":
        run.on_look = report
    ending, expanded = _LOOP(run, int(unreachable), given=(table, settled, keys, drop_bits, report))
    if ending == STOPPED:
        raise SearchStopped(run.result(run.stop_status, (expanded,)))
    return table if ending == SOLVED else None


_LOOP = Loop(backward, Backlog)
_RUNNER = Runner(_solve, raising=True)
