"""What a running kernel calls to look at the limits, and the timer that tells it when."""

from __future__ import annotations

import _thread
import os
import threading
import time
from array import array
from contextlib import suppress
from typing import Any

from searchcore.compiler.link.scratch import LOOP_FLAG, NODE_FLAG
from searchcore.runtime.run import Halted, Run

_ALWAYS_KEPT, _NODES_FOR_ONE_MORE = 32, 64
_TICK_SECONDS = 0.01
_GRACE_SECONDS = 0.05
"""How long a step may go on after a limit. If it ends by then, the search can still report its best."""


class Lookout:
    """One start of a kernel. The timer is set at the first look, so a short call never needs it."""

    __slots__ = ("_deadline", "_long", "_run", "_times_long", "flags", "timed")

    def __init__(self, run: Run, flags: Any) -> None:
        self._run, self.flags, self.timed = run, flags, False

    def __call__(self, expanded: int | None = None, wanted: int = 0, long: list[int] | None = None) -> int:
        """Between steps: -1 to stop, or else when to look next. A loop within a step gives no arguments."""
        run = self._run
        if not self.timed:
            self.timed, self._deadline, self._times_long = True, 0.0, 0
            self._long: dict[bytes, array[int]] = {}
            _timer.add(self)
        if long is not None:
            return self.keep_long(expanded or 0, wanted, long)
        self.flags[LOOP_FLAG] = 0
        if expanded is not None:
            self.flags[NODE_FLAG] = 0
            return -1 if run.stopped(expanded, wanted) else run.due
        if run.stopped(run.expanded):
            self.flags[NODE_FLAG] = 1
            self._deadline = self._deadline or time.perf_counter() + _GRACE_SECONDS
            if time.perf_counter() > self._deadline and (run.held is not None or run.interrupted()):
                raise Halted
        return 0

    def keep_long(self, room: int, words: int, scalars: list[int]) -> int:
        """The address of a state that is too long for its row; or 0 if the rows had better grow."""
        self._times_long += 1
        common = self._times_long > _ALWAYS_KEPT + self._run.expanded // _NODES_FOR_ONE_MORE
        if common or words < 2 * room + 2 or self._run.answer_is_a_copy:
            return 0
        held = array("q", scalars)
        return self._long.setdefault(held.tobytes(), held).buffer_info()[0]

    def close(self, late: float) -> bool:
        """Leave the timer. Gives whether the clock is past `late`."""
        _timer.watched.discard(self)
        return time.perf_counter() > late


class _Timer:
    """A thread that raises the flags of the kernels that are running, and ends when there are none."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.watched: set[Lookout] = set()
        self._lock, self._running = threading.Lock(), False

    def add(self, lookout: Lookout) -> None:
        with self._lock, suppress(RuntimeError):  # with no thread to be had, the count of nodes must do
            self.watched.add(lookout)
            if not self._running:
                _thread.start_new_thread(self._tick, ())  # `threading` would wait for it to start
                self._running = True

    def _tick(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                if not self.watched:
                    self._running = False
                    return
            for flags in [lookout.flags for lookout in self.watched.copy()]:
                flags[LOOP_FLAG] = flags[NODE_FLAG] = 1


_timer = _Timer()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_timer.reset)
