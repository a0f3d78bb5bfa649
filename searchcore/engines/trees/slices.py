"""A worker's side of a shared tree: searching one share for one slice of time, and reporting on it."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cache, partial
from math import inf
from typing import Any, NamedTuple

from searchcore.core.limits import Limits
from searchcore.core.result import Backend, Result, Status
from searchcore.engines.trees.results import Query
from searchcore.parts.python.position import Start
from searchcore.parts.python.walk import Walked
from searchcore.runtime.dispatch import Runner, as_one_of_many
from searchcore.runtime.incumbent import Incumbent
from searchcore.runtime.run import Run

Walker = Callable[[Run, Query, Start], Walked]


class Task(NamedTuple):
    """`began` and `deadline` are times of the wall clock, which processes and machines share."""

    query: Query
    piece: Any
    ties: bool
    seconds: float
    began: float
    deadline: float | None
    asked_back: Callable[[], float] | None = None
    """For a thread: it gives a shorter length for the slice while another thread lacks a share."""


class Report(NamedTuple):
    """`answer` is an `Answer`, if it found one. `reason` says why it stopped, or why it was not compiled."""

    walked: Walked
    answer: Any
    backend: str
    reason: str | None
    setting_up: float | None = None


def on_worker(
    how: Callable[..., Report], backend: Backend, memory_mb: Any, cancel: Any, task: Task
) -> Report:
    now = time.time()
    seconds = None if task.deadline is None else max(0.0, task.deadline - now)
    call = partial(how, task, Limits(seconds, None, memory_mb, cancel))
    return as_one_of_many(call, now - task.began) if backend == "auto" else call(backend)  # type: ignore[arg-type, return-value]


def search_piece(problem: Any, walker: Walker, task: Task, limits: Limits, backend: str) -> Report:
    report = _runner(walker)(problem, backend, limits, None, task)
    return stopped_report(report) if isinstance(report, Result) else report


@cache
def _runner(walker: Walker) -> Runner[Any]:
    return Runner(partial(walk_slice, walker))


def walk_slice(walker: Walker, run: Run, task: Task) -> Report:
    query, timer = task.query, _Slice(run, task)
    run.best = private_best(query)
    walked = walker(run, query, Start(task.piece, over=timer.is_over, rival=query.rival, ties=task.ties))
    route, walked = (
        walked.route,
        walked._replace(route=None, partial=(walked.stopped and walked.partial) or None),
    )
    return Report(walked, route, run.backend, run.stop_reason or run.reason, timer.setting_up)


class _Slice:
    """Its time runs from the first look at the limits. What comes before is `setting_up`, in CPU seconds."""

    def __init__(self, run: Run, task: Task) -> None:
        self._run, self._task, self._called, self._began = run, task, time.thread_time(), inf
        self.setting_up: float | None = None

    def is_over(self) -> bool:
        run, task = self._run, self._task
        if self._began == inf:
            self._began = run.seconds()
            self.setting_up = None if run.compile_seconds else time.thread_time() - self._called
        return run.seconds() - self._began >= min(task.seconds, task.asked_back() if task.asked_back else inf)


def search_part(ask: Callable[..., Any], task: Task, limits: Limits, backend: str) -> Report:
    query = task.query._replace(best=private_best(task.query))
    result = ask(task.piece, query, backend, limits, None)
    report = stopped_report(result)
    walked = report.walked._replace(stopped=result.status in (Status.LIMIT, Status.CANCELLED))
    if query.goal == "count":
        return report._replace(walked=walked._replace(found=result.value or 0))
    answer = result.value, result.states, result.actions, result.solution
    return report._replace(walked=walked, answer=None if result.value is None else answer)


def stopped_report(result: Result[Any, Any]) -> Report:
    stats = result.stats
    walked = Walked(
        (stats.expanded, stats.generated, stats.stored, stats.pruned), True, 0, None, result.partial
    )
    return Report(walked, None, result.backend, result.reason)


def private_best(query: Query) -> Incumbent | None:
    """A worker's own improvements are not the search's."""
    return Incumbent(None, query.goal == "max") if query.goal in ("min", "max") else None
