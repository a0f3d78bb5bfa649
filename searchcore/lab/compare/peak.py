"""The most memory that a call takes, above what the process held before it."""

from __future__ import annotations

import contextlib
import ctypes
import tracemalloc
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def by_system(call: Callable[[], T]) -> tuple[T, int | None]:
    """By Linux's high-water mark of resident memory. It costs the call nothing, but misses small amounts."""
    _release_free_memory()
    try:
        with open("/proc/self/clear_refs", "w") as file:
            file.write("5")
        before = _high_water()
    except (OSError, StopIteration):
        return call(), None
    return call(), max(0, _high_water() - before)


def by_tracing(call: Callable[[], object]) -> int | None:
    """By tracing Python's and NumPy's allocations. It is exact, but makes the call several times slower."""
    if tracemalloc.is_tracing():
        return None
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _high_water() -> int:
    with open("/proc/self/status", "rb") as file:
        return next(int(line.split()[1]) * 1024 for line in file if line.startswith(b"VmHWM"))


def _release_free_memory() -> None:
    """Memory that the allocator kept from an earlier call would hide this call's."""
    with contextlib.suppress(OSError, AttributeError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
