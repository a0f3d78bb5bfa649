"""A function that runs a slice of time at a go.

It has a thread for the sake of its stack alone: its caller waits while it runs. So the two never fight for
the GIL, and never read the same objects at once.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter


class _Cancelled(BaseException):
    pass


class Pausable:
    """`work(pause)` must call `pause` often, and raise nothing."""

    def __init__(self, work: Callable[[Callable[[], None]], None]) -> None:
        self._work, self._until, self._cancelled = work, 0.0, False
        self._its_turn, self._our_turn = threading.Semaphore(0), threading.Semaphore(0)
        self._thread = threading.Thread(target=self._main, name="searchcore translation", daemon=True)

    def run(self, seconds: float) -> None:
        """Let it go on for about so long, or to its end. Do not call this after that."""
        self._until = perf_counter() + seconds
        if self._thread.ident is not None:
            self._its_turn.release()
        else:
            try:
                self._thread.start()
            except RuntimeError:  # the system has no thread to give
                return self._work(lambda: None)
        self._our_turn.acquire()
        return None

    def cancel(self) -> None:
        self._cancelled, self._until = True, 0.0
        self._its_turn.release()
        if self._thread.is_alive():
            self._thread.join(0.1)

    def _main(self) -> None:
        try:
            with suppress(_Cancelled):
                self._work(self._pause)
        finally:
            self._our_turn.release()

    def _pause(self) -> None:
        if perf_counter() > self._until:
            if not self._cancelled:
                self._our_turn.release()
                self._its_turn.acquire()
            if self._cancelled:
                raise _Cancelled
