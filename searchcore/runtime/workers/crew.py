"""Workers that share one search. They take tasks as they come, and all stop when the search does."""

from __future__ import annotations

import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, NamedTuple, Self

from searchcore.runtime.workers import pipeline
from searchcore.runtime.workers.batch import Flag

POLL_SECONDS = 0.01


class Done(NamedTuple):
    """What came of a task: its result, or the exception that it raised."""

    ticket: Any
    result: Any
    error: BaseException | None


class Crew:
    """Runs `function(cancel, *task)` on so many threads of its own, or on an executor.

    Leaving its `with` block sets `cancel`, and waits for its own threads. A task whose worker dies is given
    to another. If that has broken the executor for good, a thread of this process takes over.
    """

    def __init__(self, function: Callable[..., Any], workers: Any) -> None:
        self._function, self._event, self._flag = function, threading.Event(), Flag()
        self._running: dict[Future[Any], tuple[Any, tuple[Any, ...], int, bool]] = {}
        self.parcel = b""
        """The function as it is sent with each task, if it has to be sent."""
        if isinstance(workers, int):
            self._use_threads(workers)
            return
        self.size, self.is_own = pipeline.worker_count(workers), False
        self._executor = workers.get_executor(pure=False) if hasattr(workers, "get_executor") else workers
        if not pipeline.shares_memory(self._executor):
            from searchcore.runtime.workers import shipping

            self.parcel = shipping.pack(partial(_apply, function, self._flag))

    def _use_threads(self, count: int) -> None:
        self.size, self.is_own, self.parcel = count, True, b""
        self._executor = ThreadPoolExecutor(count, f"searchcore {id(self)} ")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._event.set()
        held = [future for future in self._running if not future.cancel()]
        if self.parcel:
            self._flag.set_while(held)
        if self.is_own:
            self._executor.shutdown()
            for thread in threading.enumerate():  # a pool loses track of one whose start Ctrl-C interrupts
                if thread.name.startswith(f"searchcore {id(self)} ") and thread.is_alive():
                    thread.join()

    def __len__(self) -> int:
        """The tasks under way."""
        return len(self._running)

    def halt(self) -> None:
        """Set `cancel` for the workers in this process, and go on collecting."""
        self._event.set()

    def submit(self, ticket: Any, *task: Any, attempts: int = 0) -> None:
        try:
            if self.parcel:
                from searchcore.runtime.workers import shipping

                future = self._executor.submit(pipeline.work_shipped, self.parcel, shipping.pack([task]))
            else:
                future = self._executor.submit(self._function, self._event, *task)
        except BrokenExecutor:
            if self.is_own:
                raise
            self._use_threads(1)
            return self.submit(ticket, *task, attempts=attempts)
        self._running[future] = ticket, task, attempts, bool(self.parcel)
        return None

    def collect(self) -> Iterator[Done]:
        """The tasks that have ended. It waits a moment for one."""
        for future in wait(self._running, POLL_SECONDS, FIRST_COMPLETED).done:
            ticket, task, attempts, shipped = self._running.pop(future)
            error = future.exception()
            if error is None and shipped:
                results, _, error = pickle.loads(future.result())
                yield Done(ticket, results[0] if results else None, error)
            elif error is None:
                yield Done(ticket, future.result(), None)
            elif attempts + 1 < pipeline.ATTEMPTS and (
                pipeline.is_loss(error) or isinstance(error, BrokenExecutor)
            ):
                self.submit(ticket, *task, attempts=attempts + 1)
            else:
                yield Done(ticket, None, error)


def _apply(function: Callable[..., Any], cancel: Flag, task: tuple[Any, ...]) -> Any:
    return function(cancel, *task)
