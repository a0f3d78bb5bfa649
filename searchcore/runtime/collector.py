"""Putting off the garbage collector's full passes while a search in Python holds many states.

A full pass walks them all and frees none. Nothing can interrupt it, so it would hold up a limit or Ctrl-C.
Young objects are still collected.
"""

from __future__ import annotations

import gc
import os
import sys
import threading

_LEAST_BLOCKS = 10_000
_NEVER = 2**31 - 1

_lock = threading.RLock()
_holds: set[Hold] = set()
_usual = gc.get_threshold()[2]


class Hold:
    """One search's. It calls `review` now and then, and `release` at its end."""

    def __init__(self) -> None:
        self._base, self._due = sys.getallocatedblocks(), 0.0

    def review(self, seconds: float, expanded: int) -> None:
        """Growth of under an object a node may be garbage. Counting takes longer as the heap grows."""
        global _usual
        if seconds < self._due:
            return
        self._due = 1.25 * seconds
        if sys.getallocatedblocks() - self._base < max(_LEAST_BLOCKS, expanded):
            return self.release()
        with _lock:
            young, middle, old = gc.get_threshold()
            _holds.add(self)
            if old != _NEVER:
                _usual = old
                gc.set_threshold(young, middle, _NEVER)
        return None

    def release(self) -> None:
        with _lock:
            _holds.discard(self)
            _restore()


def _restore() -> None:
    young, middle, old = gc.get_threshold()
    if not _holds and old == _NEVER:
        gc.set_threshold(young, middle, _usual)


def _start_afresh() -> None:
    _lock._at_fork_reinit()  # type: ignore[attr-defined]
    _holds.clear()
    _restore()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
