"""Putting off the garbage collector's full passes while a search in Python holds many states.

A full pass walks them all and frees none. Nothing can interrupt it, so it would hold up a limit or Ctrl-C.
Young objects are still collected.
"""

from __future__ import annotations

import gc
import os
import threading

_LEAST_BYTES, _LEAST_NODE_BYTES = 16 << 20, 100
_NEVER = 2**31 - 1

_lock = threading.RLock()
_holders: set[object] = set()
_usual = gc.get_threshold()[2]


def is_storing(grown: int, expanded: int) -> bool:
    """Whether memory has grown as it does when states are kept. Slower growth may be garbage."""
    return grown > max(_LEAST_BYTES, _LEAST_NODE_BYTES * expanded)


def hold(holder: object) -> None:
    global _usual
    with _lock:
        young, middle, old = gc.get_threshold()
        _holders.add(holder)
        if old != _NEVER:
            _usual = old
            gc.set_threshold(young, middle, _NEVER)


def release(holder: object) -> None:
    with _lock:
        _holders.discard(holder)
        young, middle, old = gc.get_threshold()
        if not _holders and old == _NEVER:
            gc.set_threshold(young, middle, _usual)


def _start_afresh() -> None:
    _lock._at_fork_reinit()  # type: ignore[attr-defined]
    _holders.clear()
    release(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
