"""Scratch memory: address space for a kernel's temporary values. Only the pages that it touches are real."""

from __future__ import annotations

import ctypes
import mmap
import sys

_LARGEST, _KEPT = 1 << 30, 1 << 20


class Scratch:
    def __init__(self) -> None:
        size = _LARGEST
        while True:
            try:
                if sys.platform == "win32":
                    self._map = mmap.mmap(-1, size)
                else:
                    self._map = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
                break
            except OSError:
                if (size := size // 4) <= _KEPT:
                    raise MemoryError from None
        self.start = ctypes.addressof(ctypes.c_char.from_buffer(self._map))
        self.end = self.start + size

    def trim(self) -> None:
        """Give back what a long search may have touched."""
        if sys.platform != "win32":
            self._map.madvise(mmap.MADV_DONTNEED, _KEPT)


idle: list[Scratch] = []
"""A call takes one from here, or makes one, and puts it back."""
