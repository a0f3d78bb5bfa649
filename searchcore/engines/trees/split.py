"""One depth-first search on many workers. Each searches a share of the tree for a slice of time."""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Iterable
from functools import partial
from math import inf
from typing import Any

from searchcore.core.limits import Limits
from searchcore.core.result import Backend, Result, Status
from searchcore.engines.trees.results import Query, counted
from searchcore.engines.trees.shares import Share, Shares
from searchcore.engines.trees.slices import (
    Report,
    Task,
    Walker,
    on_worker,
    private_best,
    search_part,
    search_piece,
    stopped_report,
    walk_slice,
)
from searchcore.parts.protocols import Route
from searchcore.parts.python.walk import Walked
from searchcore.runtime.run import Halted, Run
from searchcore.runtime.workers.crew import Crew

SLICE_SECONDS = 0.05
"""The longest slice on a few threads. It is how stale a worker's bound can be."""

SHORT_SECONDS = 0.001
"""The slice while there are too few shares for the workers. It grows with their number."""

PARTS_PER_WORKER = 64
"""A problem with its own search cannot pause. With many parts, the workers still finish at about one time."""

_SENT_SECONDS = 0.1
"""The same on an executor, to which a slice has to be sent."""

_THREADS_A_SLICE, _BYTES_A_SLICE = 20, 2_000_000
"""Slices grow in step beyond these, so that handing them out stays a small part of the work."""

_SETTING_UP = 20
"""A slice lasts at least this many times as long as it takes to begin one."""

_RANGE, _SLICES_AN_AGE = 5, 12
"""A slice lasts a twelfth of the search's age, but at least a fifth of the longest."""

_GRACE_SECONDS = 0.1
"""How long after a limit the workers' last reports are waited for."""


def search(run: Run, query: Query, walker: Walker, workers: Any, backend: Backend) -> Walked:
    """What `walker` would give for the whole tree. `workers` is a number of threads, or an executor."""
    with Team(run, walker, workers, backend) as team:
        return team.search(query)


def search_parts(
    run: Run, query: Query, ask: Callable[..., Any], workers: Any, backend: Backend
) -> Result[Any, Any]:
    """The same for a problem that has its own search, which `ask` calls."""
    run.best = query.best
    if backend == "native":
        # A refusal then comes before any work, and workers that share this disk load the kernel.
        trial = ask(run.problem, query._replace(best=private_best(query)), backend, Limits(nodes=0), None)
        run.backend, run.compile_seconds = backend, trial.stats.compile_seconds
    with Team(run, ask, workers, backend, whole_parts=True) as team:
        parts = run.problem._split_tree(PARTS_PER_WORKER * team.size)
        walked = team.search(query, parts)
    if query.goal == "count":
        return counted(run, query, walked.counts, walked.found, walked.stopped, walked.partial)
    value, states, actions, solution = team.answer or (None,) * 4
    proved = value is not None and query.goal != "first" and not walked.stopped
    status = run.stop_status if walked.stopped else Status.UNSOLVABLE if value is None else Status.SOLVED
    bound = value if proved else query.cap if status is Status.UNSOLVABLE and query.goal != "max" else None
    return run.result(
        status,
        walked.counts,
        value,
        states,
        actions,
        optimal=proved,
        bound=bound,
        partial=walked.partial,
        solution=solution,
    )


class Team(Crew):
    """It can search many times, as for the passes of IDA*. `counts` add up over them all."""

    def __init__(
        self, run: Run, work: Any, workers: Any, backend: Backend, whole_parts: bool = False
    ) -> None:
        how = search_part if whole_parts else partial(search_piece, run.problem)
        Crew.__init__(self, partial(on_worker, partial(how, work), backend, run.limits.memory_mb), workers)
        self._run, self._work, self._whole_parts, self._began = run, work, whole_parts, time.time()
        self._is_cold = backend == "native" and not whole_parts
        self.counts, self._setting_up = [0, 0, 0, 0], 0.0
        if backend == "native":
            run.backend = backend

    def search(self, query: Query, pieces: Iterable[Any] = ((),)) -> Walked:
        """Until no share is left, or a limit. "first" drops what comes after an answer or an error."""
        shares, self._search_began = Shares(map(Share, pieces)), self.clock()
        self._query, self._shares, self._found, self._beyond = query, shares, 0, None
        self.answer: Any = None
        self._error: BaseException | None = None
        self._stop: Report | None = None
        run = self._run
        while shares and self._stop is None and not (self.counts[0] and run.stopped(self.counts[0])):
            self._hurry = inf
            self._hand_out()
            if len(self) < self.size:
                self._hurry = self.slice_seconds(True)
            self._take_in()
            if run.interrupted():
                break
        if shares:
            self._wind_up()
        if self._error is not None and not shares:
            raise self._error
        stopped = bool(shares) and not (query.goal == "first" and self.answer)
        route = self.answer and Route(*self.answer[:3])
        found = min(self._found, query.at_most or self._found)
        return Walked(
            self.counts, stopped, found, route, self._stop and self._stop.walked.partial, beyond=self._beyond
        )

    def _hand_out(self) -> None:
        shares = self._shares
        if not self._whole_parts:
            shares.spread(self.size + 1 + self.size // 4)
        while len(self) < self.size and (share := shares.take()):
            task = self._task(share, self._is_cold or len(shares) < self.size)
            if not self._is_cold:
                self.submit(share, task)
                continue
            self._is_cold = not share.piece
            self._note(share, self._search_here(task))
            return

    def _task(self, share: Share, is_short: bool) -> Task:
        query, run, now = self._query, self._run, time.time()
        if query.goal in ("min", "max") and self.answer:
            query = query._replace(rival=self.answer[0])
        query = query._replace(best=None, at_most=query.at_most and query.at_most - self._found)
        deadline = None if run.limits.seconds is None else now + run.seconds_left()
        asked_back = (lambda: self._hurry) if self.is_own else None
        return Task(
            query, share.piece, share.early, self.slice_seconds(is_short), self._began, deadline, asked_back
        )

    def slice_seconds(self, is_short: bool) -> float:
        """Slices start short and grow with the search, since at its end the workers wait for the last one.

        Threads set up one at a time, since that needs the GIL, and large data is converted each time.
        """
        least = _SETTING_UP * self._setting_up
        if is_short:
            return max(SHORT_SECONDS * max(1, len(self._shares) / 2), least / _RANGE)
        if self.is_own:
            full = max(SLICE_SECONDS * max(1, self.size / _THREADS_A_SLICE), least * self.size / 2)
        else:
            scale = max(1, len(self.parcel) / _BYTES_A_SLICE, self.size / _THREADS_A_SLICE)
            full = max(_SENT_SECONDS * scale, least)
        return min(full, max(full / _RANGE, (self.clock() - self._search_began) / _SLICES_AN_AGE))

    def clock(self) -> float:
        return time.perf_counter()

    def _search_here(self, task: Task) -> Report:
        """The first slices run under the call's own rules for compiling, so that the workers find a kernel.

        There are two, since states further down may have other types than the starts.
        """
        run, own = self._run, copy.copy(self._run)
        own.on_look, own.due, own.expanded = None, 0, 0
        try:
            return walk_slice(self._work, own, task)
        except Halted as cause:
            return stopped_report(own.halted(cause))
        finally:
            run.compile_seconds, run.same_order = own.compile_seconds, own.same_order

    def _take_in(self) -> None:
        for share, report, error in self.collect() if len(self) else ():
            if share not in self._shares:
                self._count(report)
            elif error is None:
                self._note(share, report)
            elif self._query.goal == "first" and not self._whole_parts and isinstance(error, Exception):
                self._error, self.answer = error, None  # one worker meets it only if no answer comes before
                self._shares.drop_after(share)
                self._shares.remove(share)
            else:
                raise error

    def _count(self, report: Report | None) -> None:
        if report is not None:
            run, counts, (expanded, generated, stored, pruned) = (
                self._run,
                self.counts,
                report.walked.counts[:4],
            )
            counts[:] = (
                counts[0] + expanded,
                counts[1] + generated,
                max(counts[2], stored),
                counts[3] + pruned,
            )
            self._setting_up = report.setting_up or self._setting_up
            if report.backend == "native":
                run.backend, run.reason = "native", None
            elif run.backend == "python" and not report.walked.stopped:
                run.reason = run.reason or report.reason

    def _note(self, share: Share, report: Report) -> None:
        self._count(report)
        shares, query, walked = self._shares, self._query, report.walked
        if walked.beyond is not None and (self._beyond is None or walked.beyond < self._beyond):
            self._beyond = walked.beyond
        if query.goal == "count":
            self._found += walked.found
        elif report.answer and query.goal == "first":
            self.answer, self._error = report.answer, None
            shares.drop_after(share)
        elif report.answer and self._is_better(report.answer[0], share):
            self.answer = report.answer
            shares.put_best_at(share)
            self._run.best.offer(self._run, report.answer[0], self.counts, tuple, report.answer)  # type: ignore[union-attr]
        if self._found >= (query.at_most or inf) or (
            self._whole_parts and query.goal == "first" and self.answer
        ):
            shares.clear()
        elif walked.stopped:
            self._stop = self._stop or report
        else:
            shares.hand_back(share, walked.position, query.goal != "count")

    def _is_better(self, value: Any, share: Share) -> bool:
        """Among equals the first in depth-first order wins."""
        if self.answer is None or value == self.answer[0]:
            return self.answer is None or share.early
        return bool((value > self.answer[0]) == (self._query.goal == "max"))

    def _wind_up(self) -> None:
        """After a limit: take in what the workers have found by now, and name the limit."""
        run, late = self._run, time.perf_counter() + _GRACE_SECONDS
        if not run.stopped(self.counts[0]) and self._stop is not None:
            run.stop_reason = self._stop.reason
        self.halt()
        while len(self) and time.perf_counter() < late:
            self._take_in()
