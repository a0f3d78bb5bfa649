"""Timing one call."""

from __future__ import annotations

import time
from collections.abc import Callable

from searchcore.core.errors import InputError


def time_call(fn: Callable[[], object], repeat: int = 5) -> float:
    """The best of `repeat` timings of `fn()`, in seconds."""
    if repeat < 1:
        raise InputError(f"repeat must be 1 or more, not {repeat!r}")
    timings = []
    for _ in range(repeat):
        started = time.perf_counter()
        fn()
        timings.append(time.perf_counter() - started)
    return min(timings)
