"""How much memory this process holds, and how much more it may take."""

from __future__ import annotations

import mmap
import sys


def resident() -> int:
    """The bytes of memory that this process holds now."""
    try:
        with open("/proc/self/statm", "rb") as file:
            return int(file.read().split()[1]) * mmap.PAGESIZE
    except OSError:
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak if sys.platform == "darwin" else peak * 1024


def headroom() -> float:
    """The bytes that this process can still take before the machine runs short."""
    try:
        with open("/proc/meminfo", "rb") as file:
            sizes = {name: int(rest.split()[0]) * 1024 for name, _, rest in (x.partition(b":") for x in file)}
    except OSError:
        return float("inf")
    return sizes[b"MemAvailable"] - sizes[b"MemTotal"] // 10
