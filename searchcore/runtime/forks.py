"""A compile in a forked copy of this process, where that is safe. It takes no time from the search.

The copy can read the live problem, which a new process could not. It leaves all its work in the cache, so
it may be left to finish alone.
"""

from __future__ import annotations

import gc
import mmap
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from searchcore.runtime import memory

Work = Callable[[Callable[[], None]], None]

ALLOWED = sys.platform == "linux" and os.environ.get("SEARCHCORE_FORK") != "0"
"""Windows has no fork, and the system libraries of macOS may not survive one."""

_MOST_BYTES = 512 << 20
"""A page that either process writes to is copied, so a fork may double the memory in use."""
_MOST_SECONDS = 300
_NICENESS = 5
"""Where the two share one core, this leaves the search three quarters of it."""

_running: list[Fork] = []


def is_safe() -> bool:
    """Whether no thread of the user's can be holding a lock, and there is memory to spare."""
    others = (thread for thread in threading.enumerate() if thread is not threading.current_thread())
    if not ALLOWED or not all(thread.name.startswith("searchcore ") for thread in others):
        return False
    return memory.resident() < min(_MOST_BYTES, memory.headroom() / 4)


def running() -> list[Fork]:
    """Those that have not ended. Asking also lets the system forget the others."""
    _running[:] = [fork for fork in _running if not fork.has_ended()]
    return _running


class Fork:
    """It runs `work(tell)`, which calls `tell()` when it has something to show. Making one may fail."""

    def __init__(self, work: Work) -> None:
        self._told, self._has_ended = mmap.mmap(-1, 1), False
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:  # with no Ctrl-C meanwhile, which would send the copy back into the user's program
            with warnings.catch_warnings(action="ignore"):  # about idle threads, such as NumPy's
                if not (pid := os.fork()):
                    _live(work, lambda: self._told.write_byte(1))
            self.pid = pid
            _running.append(self)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def has_told(self) -> bool:
        return bool(self._told[0]) or self.has_ended()

    def has_ended(self, wait: bool = False) -> bool:
        try:
            self._has_ended = self._has_ended or os.waitpid(self.pid, 0 if wait else os.WNOHANG)[0] != 0
        except ChildProcessError:  # the user has waited for it, or ignores SIGCHLD
            self._has_ended = True
        return self._has_ended

    def kill(self) -> None:
        if not self.has_ended():
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
            self.has_ended(wait=True)


def _live(work: Work, tell: Callable[[], None]) -> NoReturn:
    """It gives up the parent's files, so that no pipe waits for it, and runs none of the user's clean-ups."""
    try:
        gc.disable()
        sys.settrace(None)
        sys.setprofile(None)
        os.setpgid(0, 0)  # Ctrl-C is for the parent to act on
        signal.set_wakeup_fd(-1)
        for number in signal.valid_signals():
            if callable(signal.getsignal(number)) or number == signal.SIGALRM:
                signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        signal.alarm(_MOST_SECONDS)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nowhere, standard)
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))
        os.nice(_NICENESS)
        work(tell)
    finally:
        os._exit(0)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_running.clear)
