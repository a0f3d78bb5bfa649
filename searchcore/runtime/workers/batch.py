"""Many problems, one engine: results in input order, from this process or from any executor."""

from __future__ import annotations

import functools
import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Result
from searchcore.runtime import catalog

if TYPE_CHECKING:
    import threading
    from concurrent.futures import Executor

T = TypeVar("T")
R = TypeVar("R")


def solve_all(
    problems: Iterable[Problem[S, A]],
    engine: Callable[..., Result[Any, Any]] | str,
    executor: Executor | None = None,
    *,
    backend: Backend = "auto",
    limits: Limits | None = None,
    **arguments: Any,
) -> Iterator[Result[S, A]]:
    """The result of `engine(problem, ...)` for each problem, lazily and in input order.

    `executor` is any `concurrent.futures.Executor`, or a Dask client; it is left running. Only a bounded
    number of problems is read ahead, so the input may be endless. Limits hold for each problem by itself;
    once `limits.cancel` is set, the problems that remain come back `CANCELLED`. An exception is raised in
    its problem's turn, after the results before it.
    """
    if backend != "auto":
        arguments["backend"] = backend
    if limits is not None:
        arguments["limits"] = limits
    solve = functools.partial(catalog.engine(engine) if isinstance(engine, str) else engine, **arguments)
    if executor is None or limits is None or limits.cancel is None:
        return ordered_map(solve, problems, executor)
    return _until_cancelled(solve, iter(problems), executor, limits, limits.cancel)


def ordered_map(
    function: Callable[[T], R],
    items: Iterable[T],
    executor: Executor | None = None,
    *,
    batch: int | None = None,
    lost: Callable[[T], R] | None = None,
) -> Generator[R, None, None]:
    """`map`, lazy and in order, over an executor if there is one.

    Quick items travel together, `batch` at most. An item whose worker dies is tried again; if that keeps
    happening, `lost(item)` stands in for its result.
    """
    if executor is None:
        return (function(item) for item in items)
    from searchcore.runtime.workers.pipeline import Pipeline

    return Pipeline(function, items, executor, batch, lost).results()


def _until_cancelled(
    solve: Callable[..., Result[Any, Any]],
    problems: Iterator[Problem[Any, Any]],
    executor: Executor,
    limits: Limits,
    cancel: threading.Event,
) -> Iterator[Result[Any, Any]]:
    """An event cannot reach another process: a file tells the workers, and this one answers for them."""
    from searchcore.runtime.workers.pipeline import Pipeline, shares_memory

    if shares_memory(executor):
        yield from Pipeline(solve, problems, executor).results()
        return
    flag = Flag()
    remote = functools.partial(solve, limits=attrs.evolve(limits, cancel=flag))  # type: ignore[arg-type]
    pipeline = Pipeline(remote, problems, executor)
    try:
        yield from pipeline.results(until=cancel.is_set)
    finally:
        flag.set_while(pipeline.running())
    yield from pipeline.remainder(solve)


class Flag:
    """An event that works between processes that share a temporary folder."""

    def __init__(self) -> None:
        import tempfile

        self._path = os.path.join(tempfile.gettempdir(), f"searchcore-cancel-{os.urandom(8).hex()}")
        self._next_look = 0.0

    def is_set(self) -> bool:
        if time.monotonic() < self._next_look:
            return False
        if os.path.exists(self._path):
            return True
        self._next_look = time.monotonic() + 0.02
        return False

    def set_while(self, futures: list[Any]) -> None:
        """Hold the flag up until these futures are done, and then leave no file behind."""

        def lower(future: Any) -> None:
            waiting.discard(future)
            if not waiting:
                Path(self._path).unlink(missing_ok=True)

        waiting = set(futures)
        if waiting:
            Path(self._path).touch()
        for future in futures:
            future.add_done_callback(lower)
