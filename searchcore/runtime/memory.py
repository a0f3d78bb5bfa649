"""How much memory this process holds, and how much more it may take.

Linux is read directly, since only there can a container or `ulimit` set a lower limit than the machine's.
Other systems are asked through psutil.
"""

from __future__ import annotations

import functools
import math
import mmap
import os
import sys
from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

_MB = 1 << 20
_PLENTY, _PLENTY_SECONDS = 1024 * _MB, 0.08
_IS_LINUX, _ROOT = sys.platform == "linux", "/"


class _Group(NamedTuple):
    """A control group's folder, and its version's names for the limit, the use and the idle file cache."""

    folder: str
    limit: str
    used: str
    idle: str


def resident() -> int:
    """The bytes of memory that this process holds now."""
    if pages := _text("proc/self/statm").split():
        return int(pages[1]) * mmap.PAGESIZE
    import psutil  # type: ignore[import-untyped, unused-ignore]

    return int(psutil.Process().memory_info().rss)


def headroom() -> float:
    """The bytes that this process can still take before the machine or its container runs short."""
    return min((free - _reserve(total) for free, total in _pools()), default=math.inf)


class Watch:
    """Tells one search when to stop for want of memory. It counts from what the process holds now."""

    def __init__(self, allowed_mb: float | None) -> None:
        self._allowed_mb = allowed_mb
        self._base = resident()
        self._ask_at = self._ask_beyond = 0.0

    def grown(self) -> int:
        return max(0, resident() - self._base)

    def excuse(self, taken: int) -> None:
        """Leave out of the count some bytes that the search did not take."""
        self._base += taken

    def shortage(self, wanted: int, announced: bool, copied: bool) -> str | None:
        """Why the search must stop rather than take `wanted` more bytes, if it must.

        Unless growth is `announced`, room is kept for the next doubling of Python's dicts and lists, which
        comes with no warning. A kernel's arrays grow smoothly, but a few huge pages at a time. If what
        the search holds will be `copied` into its answer, room is kept for that too.
        """
        grown = self.grown()
        wanted += max(grown // 16, min(grown * 3 // 4, 16 * _MB)) if announced else grown * 2 // 5
        wanted += grown * copied
        allowed = self._allowed_mb
        if allowed is not None and grown + wanted + min(4, allowed / 2) * _MB >= allowed * _MB:
            return f"memory limit of {allowed:g} MB reached"
        # A search that takes next to nothing is not the one to stop on a machine that others have filled.
        if grown + wanted > 8 * _MB and self._lacks_room(grown, wanted):
            return "the machine is running out of memory"
        return None

    def _lacks_room(self, grown: int, wanted: int) -> bool:
        """Asking the system takes several files, so while there is plenty to spare it is done less often."""
        now = perf_counter()
        if now < self._ask_at and grown + wanted < self._ask_beyond:
            return False
        room = headroom()
        self._ask_at, self._ask_beyond = now + _PLENTY_SECONDS * (room > _PLENTY), grown + room / 4
        return room < wanted


def _reserve(total: int) -> int:
    """What to leave free: enough for the growth between two looks, and for reporting the result."""
    return min(max(total // 10, 64 * _MB), total // 4, 2048 * _MB)


def _pools() -> Iterator[tuple[int, int]]:
    """The free and the total bytes under each limit that binds this process."""
    info = _text("proc/meminfo")
    if "MemAvailable:" not in info:
        import psutil  # type: ignore[import-untyped, unused-ignore]

        system = psutil.virtual_memory()
        yield system.available, system.total
        return
    machine = _field(info, "MemTotal:") * 1024
    yield _field(info, "MemAvailable:") * 1024, machine
    for group in _groups(_ROOT):
        limit = _text(group.folder, group.limit).strip()
        if limit.isdigit() and int(limit) < machine:
            used = int(_text(group.folder, group.used) or 0)
            yield int(limit) - used + _field(_text(group.folder, "memory.stat"), group.idle), int(limit)
    yield from _ulimits()


def _ulimits() -> Iterator[tuple[int, int]]:
    import resource

    for kind, column in ((resource.RLIMIT_AS, 0), (resource.RLIMIT_DATA, 5)):
        limit = resource.getrlimit(kind)[0]
        if limit != resource.RLIM_INFINITY and (pages := _text("proc/self/statm").split()):
            yield limit - int(pages[column]) * mmap.PAGESIZE, limit


@functools.cache
def _groups(root: str) -> list[_Group]:
    """This process's control groups and all those above them. A container sees its own as the topmost."""
    groups = []
    for line in _text(root, "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers:
            top, names = "sys/fs/cgroup", ("memory.max", "memory.current", "inactive_file")
        elif "memory" in controllers.split(","):
            top = "sys/fs/cgroup/memory"
            names = ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")
        else:
            continue
        steps = [step for step in path.split("/") if step]
        groups += [_Group(os.path.join(top, *steps[:depth]), *names) for depth in range(len(steps) + 1)]
    return [group for group in groups if _text(group.folder, group.limit)]


def _text(*path: str) -> str:
    if not _IS_LINUX:  # under Wine such files exist, but tell of another process
        return ""
    try:
        with open(os.path.join(_ROOT, *path), "rb", buffering=0) as file:
            return file.read().decode(errors="replace")
    except OSError:
        return ""


def _field(text: str, name: str) -> int:
    """The number after a name that starts a line; 0 if there is none."""
    words = f"\n{text}".partition(f"\n{name} ")[2].split(maxsplit=1)
    return int(words[0]) if words else 0
