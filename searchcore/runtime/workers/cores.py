"""The `threads=` and `executor=` arguments of an engine: checking them, and when they hold."""

from __future__ import annotations

import operator
import os
from typing import Any

from searchcore.core.errors import InputError
from searchcore.core.limits import Limits
from searchcore.core.result import Observer

MOST_THREADS = 1024


def sharing(
    threads: Any, executor: Any, backend: str, limits: Limits | None, observer: Observer | None
) -> tuple[int, Any]:
    """The number of threads and the executor that a call is to use: `(1, None)` for neither.

    An observer and a limit on nodes need one search in one order. Threads need compiled code.
    """
    if isinstance(threads, bool) or not hasattr(threads, "__index__") or not 0 <= threads <= MOST_THREADS:
        raise InputError(
            f"threads must be a whole number from 1 to {MOST_THREADS}, or 0 for all cores; got {threads!r}"
        )
    if executor is not None and not (hasattr(executor, "submit") or hasattr(executor, "get_executor")):
        raise InputError(
            f"executor must be a concurrent.futures.Executor or a Dask client, not {executor!r:.80}"
        )
    if executor is not None and threads != 1:
        raise InputError("give threads or an executor, not both")
    if observer is not None or (limits is not None and limits.nodes is not None):
        return 1, None
    return 1 if backend == "python" else operator.index(threads) or cores(), executor


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
