"""The backward search that fills a table: Dijkstra's algorithm from the goals, a distance at a time."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchcore.core.errors import ProblemError, SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Backend
from searchcore.runtime.dispatch import Engine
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
            table = _ENGINE(abstraction, backend, limits, None, keys, drop_bits, entry_type, report)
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


def stop(run: Run, expanded: int) -> SearchStopped:
    return SearchStopped(run.result(run.stop_status, (expanded,)))


def empty_tables(run: Run, keys: int, drop_bits: int, entry_type: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """A table in which nothing is reached, and a bit for each key to say that its distance is known."""
    entries, marks = ((keys - 1) >> drop_bits) + 1, (keys + 7) // 8
    if run.stopped(0, entries * np.dtype(entry_type).itemsize + marks):
        raise stop(run, 0)
    return np.full(entries, np.iinfo(entry_type).max, entry_type), np.zeros(marks, np.uint8)


def checked_key(problem: Problem[Any, Any], state: Any, keys: int) -> int:
    key: Any = problem.key(state)
    if not hasattr(key, "__index__") or not 0 <= key < keys:
        raise ProblemError(f"the key of {state!r} is {key!r}, which is not in range({keys})")
    return int(key)


def checked_weight(weight: Any, state: Any) -> int:
    try:
        if 0 <= weight < 2**32 and weight == int(weight):
            return int(weight)
    except TypeError:
        pass
    raise ProblemError(
        f"a step into {state!r} weighs {weight!r}; a table needs whole numbers in range(2**32)"
    )


def _search(
    problem: Problem[Any, Any], run: Run, keys: int, drop_bits: int, entry_type: Any, report: Report
) -> NDArray[Any] | None:
    """`None` if a distance outgrows the type of an entry."""
    table, marks = empty_tables(run, keys, drop_bits, entry_type)
    entries, settled, unreachable = table.data, marks.data, np.iinfo(entry_type).max
    waiting: dict[int, list[Any]] = defaultdict(list, {0: list(problem.goals())})
    expanded = 0
    while waiting:
        distance = min(waiting)
        layer = waiting[distance]
        while layer:
            state = layer.pop()
            key = checked_key(problem, state, keys)
            if settled[key >> 3] >> (key & 7) & 1:
                continue
            if distance >= unreachable:
                return None
            settled[key >> 3] |= 1 << (key & 7)
            entries[key >> drop_bits] = min(entries[key >> drop_bits], distance)
            if expanded >= run.due:
                report(expanded)
                if run.stopped(expanded):
                    raise stop(run, expanded)
            expanded += 1
            for _, previous, weight in problem.predecessors(state):
                waiting[distance + checked_weight(weight, state)].append(previous)
        del waiting[distance]
    return table


_ENGINE = Engine(_search, "patterns.backward", raising=True)
