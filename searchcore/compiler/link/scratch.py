"""Scratch memory, for a kernel's temporary values. The words before it are shared with Python."""

from __future__ import annotations

import ctypes
import mmap
import sys

FIRST_BYTES, MOST_BYTES = 32 << 20, 1 << 30
"""Address space: only the pages that a kernel touches are real."""

LOOP_FLAG, NODE_FLAG, THREAD, _PASSES = range(-4, 0)
"""Positions of words. A timer raises the flags, which loops and `Watch` test. See runtime.ll for the rest."""

AT_ENTRY = {LOOP_FLAG: 1, NODE_FLAG: 0, THREAD: 0, _PASSES: 1000}

_SHARED_WORDS = 8
_KEPT = 1 << 20


class Scratch:
    def __init__(self, size: int = FIRST_BYTES) -> None:
        length = 8 * _SHARED_WORDS + size
        if sys.platform == "win32":
            self._map = mmap.mmap(-1, length)
        else:
            self._map = mmap.mmap(-1, length, flags=mmap.MAP_PRIVATE)
        self.shared = (ctypes.c_int64 * _SHARED_WORDS).from_buffer(self._map)
        self.start, self.size = ctypes.addressof(self.shared) + 8 * _SHARED_WORDS, size

    def trim(self) -> None:
        """Give back what a long search may have touched."""
        if sys.platform != "win32":
            self._map.madvise(mmap.MADV_DONTNEED, _KEPT)


idle: list[Scratch] = []
"""Those of the first size. A call takes one from here, or makes one, and puts it back."""
