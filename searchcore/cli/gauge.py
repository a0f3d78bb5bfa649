"""The best answer of the search under way: a live line on a terminal, and what Ctrl-C keeps."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, Self

from searchcore.lab.text import number
from searchcore.puzzles.job import Job
from searchcore.runtime.incumbent import Spectator

DELAY_SECONDS = 0.3
REDRAW_SECONDS = 0.1
PATIENCE_SECONDS = 1.0
"""After Ctrl-C, how long a search has to hand in its best. Then the last that it announced is taken."""


class Gauge:
    """`watch` gives the `on_improve` of each search in this process. `make_room` clears the last line."""

    def __init__(self, job: Job, make_room: Callable[[], None]) -> None:
        self._job, self._make_room = job, make_room
        self._watched: tuple[Spectator, Any, float] | None = None
        self._lock, self._closed, self._width = threading.Lock(), threading.Event(), 0
        self._shaped: tuple[Any, Any, float] = None, None, 0.0
        self._timer: threading.Timer | None = None
        self.is_interrupted = self._is_handling = False

    def __enter__(self) -> Self:
        is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if is_usual and threading.current_thread() is threading.main_thread():
            self._is_handling = True
            signal.signal(signal.SIGINT, self._on_ctrl_c)
        if sys.stderr is not None and sys.stderr.isatty():
            threading.Thread(target=self._keep_drawing, name="searchcore gauge", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self.leave()
        if self._is_handling:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def watch(self, problem: Any) -> Spectator:
        spectator = Spectator()
        self._watched = spectator, problem, monotonic()
        return spectator

    def leave(self) -> None:
        """The search has ended: take the line off the screen."""
        if self._timer is not None:
            self._timer.cancel()
        with self._lock:
            self._watched, self._shaped = None, (None, None, 0.0)
            if self._width:
                self._write("")

    def _on_ctrl_c(self, *_: object) -> None:
        """The first asks a search that has an answer to stop. Otherwise it raises, as usual."""
        best = self._watched and self._watched[0].incumbent
        was_interrupted, self.is_interrupted = self.is_interrupted, True
        if was_interrupted or not best or best.value is None:
            raise KeyboardInterrupt
        best.is_cancelled = True
        self._timer = threading.Timer(PATIENCE_SECONDS, self._insist)
        self._timer.start()

    def _insist(self) -> None:
        if self._watched is not None:
            signal.raise_signal(signal.SIGINT)

    def _keep_drawing(self) -> None:
        while not self._closed.wait(REDRAW_SECONDS):
            watched = self._watched
            if watched is None or (seconds := monotonic() - watched[2]) < DELAY_SECONDS:
                continue
            with suppress(Exception):  # the search itself reports what is wrong with a puzzle
                text = describe(*self._standing(*watched[:2]))
                with self._lock:
                    if text and self._watched is watched:
                        self._make_room()
                        self._write(f"{text} ({seconds:.1f} s)")

    def _standing(self, spectator: Spectator, problem: Any) -> tuple[Any, Any]:
        """The value and the bound, in the puzzle's own units. Shaping an answer gets a tenth of the time."""
        if self._job.puzzle.answer is None:
            return spectator.standing()
        if (began := monotonic()) >= self._shaped[2] and (result := spectator.result()):
            value, _, bound = self._job.answer(problem, result)
            self._shaped = value, bound, monotonic() + 10 * (monotonic() - began)
        return self._shaped[:2]

    def _write(self, text: str) -> None:
        text = text[:79]
        sys.stderr.write(f"\r{text:{self._width}}" + ("" if text else "\r"))
        sys.stderr.flush()
        self._width = len(text)


def describe(value: Any, bound: Any) -> str:
    """Such as `best 438, bound 402, gap 8.22%`. The gap is a share of the larger of the two."""
    facts = [
        f"{name} {number(each)}" for name, each in (("best", value), ("bound", bound)) if each is not None
    ]
    if len(facts) == 2:
        size = max(abs(value), abs(bound))
        facts.append(f"gap {float(abs(value - bound) / size) if size else 0:.2%}")
    return ", ".join(facts)
