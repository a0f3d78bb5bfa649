"""An ordered map over an executor that keeps every worker busy and reads only a bounded way ahead."""

from __future__ import annotations

import functools
import itertools
import os
import pickle
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from time import perf_counter
from typing import Any, NamedTuple

import attrs

TASK_SECONDS = 0.05
"""Items are grouped into tasks of about this length, so that sending them costs little."""

LARGEST_TASK = 2000
TASKS_AHEAD = 32
"""For each worker, how many tasks may wait, finished or not, behind one that is slow."""

ATTEMPTS = 3


class WorkerLost(Exception):
    """A worker process died while it held a task."""


class _Reply(NamedTuple):
    """The results of a task's first items. It ends early on an error, or if it proves slow."""

    results: list[Any]
    seconds: float
    error: Exception | None = None


@attrs.define(eq=False)
class _Task:
    items: list[Any]
    future: Future[Any] | None = None
    reply: _Reply | None = None
    attempts: int = 0


def is_loss(error: BaseException) -> bool:
    """Whether a task failed because its worker died."""
    return type(error).__name__ in ("WorkerLost", "KilledWorker")  # the second is Dask's


def shares_memory(executor: Executor) -> bool:
    """Whether work reaches this executor without being pickled."""
    return type(executor).submit is ThreadPoolExecutor.submit and "Interpreter" not in type(executor).__name__


class Pipeline:
    """One pass of `function` over `items`."""

    def __init__(
        self,
        function: Callable[[Any], Any],
        items: Iterable[Any],
        executor: Any,
        batch: int | None = None,
        lost: Callable[[Any], Any] | None = None,
    ) -> None:
        self._executor = executor.get_executor(pure=False) if hasattr(executor, "get_executor") else executor
        self._shipped = not shares_memory(self._executor)
        self._function = function
        self._items = iter(items)
        self._largest = batch or LARGEST_TASK
        self._lost = lost
        self._size = 1
        self._tasks: deque[_Task] = deque()
        self._running: dict[Future[Any], _Task] = {}
        self._waiting = 0
        self._exhausted = False

    def results(self, until: Callable[[], bool] | None = None) -> Generator[Any, None, None]:
        """The results in order; `until` ends them early."""
        workers = worker_count(self._executor)
        try:
            while (self._tasks or not self._exhausted) and not (until and until()):
                for future in [future for future in self._running if future.done()]:
                    self._collect(future)
                self._fill(workers)
                if self._tasks and (reply := self._tasks[0].reply):
                    self._tasks.popleft()
                    yield from _unfolded(reply)
                else:  # the time-out lets `until`, and Ctrl-C on Windows, be seen
                    wait(self._running, 0.05, FIRST_COMPLETED)
        finally:
            for future in self._running:
                future.cancel()

    def running(self) -> list[Future[Any]]:
        """The tasks that workers still hold."""
        return [future for future in self._running if not future.done()]

    def remainder(self, function: Callable[[Any], Any]) -> Iterator[Any]:
        """After an early end: the results that are in, and `function` in this process for the others."""
        for task in self._tasks:
            yield from _unfolded(task.reply) if task.reply else map(function, task.items)
        yield from map(function, self._items)

    def _fill(self, workers: int) -> None:
        """Keep two tasks a worker under way: first those that were handed back, then new ones."""
        while len(self._running) < 2 * workers:
            if self._waiting:
                self._waiting -= 1
                self._submit(next(task for task in self._tasks if not task.future and not task.reply))
            elif self._exhausted or len(self._tasks) >= TASKS_AHEAD * workers:
                return
            else:
                self._read()

    def _read(self) -> None:
        task, failure, started = _Task([]), None, perf_counter()
        try:
            for item in itertools.islice(self._items, self._size):
                task.items.append(item)
                if perf_counter() - started > TASK_SECONDS:
                    break
        except Exception as error:
            failure = _Task([], reply=_Reply([], 0, error))
        self._exhausted = not task.items or failure is not None
        if task.items:
            self._tasks.append(task)
            self._submit(task)
        if failure:
            self._tasks.append(failure)

    @functools.cached_property
    def _parcel(self) -> bytes:
        from searchcore.runtime.workers import shipping

        return shipping.pack(self._function)

    def _submit(self, task: _Task) -> None:
        try:
            if self._shipped:
                from searchcore.runtime.workers import shipping

                task.future = self._executor.submit(work_shipped, self._parcel, shipping.pack(task.items))
            else:
                task.future = self._executor.submit(_work, self._function, task.items)
        except Exception as error:
            task.reply, self._exhausted = _Reply([], 0, error), True
        else:
            self._running[task.future] = task

    def _collect(self, future: Future[Any]) -> None:
        task = self._running.pop(future)
        try:
            reply = _Reply(*pickle.loads(future.result())) if self._shipped else future.result()
        except Exception as error:
            if not is_loss(error):
                reply = _Reply([], 0, error)
            elif task.attempts + 1 < ATTEMPTS:
                task.attempts += 1
                reply = _Reply([], 0)
            else:
                reply = _Reply([self._lost(task.items[0])], 0) if self._lost else _Reply([], 0, error)
        task.reply, done = reply, len(reply.results)
        if done:
            fitting = int(done * TASK_SECONDS / max(reply.seconds, 1e-9))
            self._size = max(1, min(fitting, 2 * self._size, self._largest))
        if reply.error is None and done < len(task.items):
            self._hand_back(task, task.items[done:], 1 if task.attempts else self._size)
        task.items = []

    def _hand_back(self, task: _Task, items: list[Any], size: int) -> None:
        """Queue the unfinished items in their old place, in smaller tasks."""
        place = self._tasks.index(task) + 1
        for start in reversed(range(0, len(items), size)):
            self._tasks.insert(place, _Task(items[start : start + size], attempts=task.attempts))
            self._waiting += 1


def _unfolded(reply: _Reply) -> Iterator[Any]:
    yield from reply.results
    if reply.error is not None:
        raise reply.error


def worker_count(executor: Any) -> int:
    """How many tasks an executor or a Dask client can run at once. `Executor` has no public way to ask."""
    if hasattr(executor, "nthreads"):
        return max(1, int(sum(executor.nthreads().values())))
    if hasattr(executor, "_max_workers"):
        return int(executor._max_workers)
    cluster = sum(executor._client.nthreads().values()) if hasattr(executor, "_client") else 0
    return max(cluster, os.cpu_count() or 1)


def _work(function: Callable[[Any], Any], items: list[Any]) -> _Reply:
    results, started = [], perf_counter()
    try:
        for item in items:
            results.append(function(item))
            if perf_counter() - started > 4 * TASK_SECONDS:
                break
    except Exception as error:
        return _Reply(results, 0, error)
    return _Reply(results, perf_counter() - started)


_UNPACKING = threading.Lock()


@functools.lru_cache(maxsize=4)
def _function_in(parcel: bytes) -> Any:
    from searchcore.runtime.workers import shipping

    return shipping.unpack(parcel)


def work_shipped(function: bytes, items: bytes) -> bytes:
    from searchcore.runtime.workers import shipping

    with _UNPACKING:
        work = _function_in(function), shipping.unpack(items)
    reply = _work(*work)
    if reply.error is not None:
        reply.error.add_note("In the worker:\n" + "".join(traceback.format_tb(reply.error.__traceback__)))
    return shipping.pack_reply(tuple(reply))
