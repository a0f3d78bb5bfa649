"""Running one engine under an observer: its events, up to a limit, and its answer in any case."""

from __future__ import annotations

import copy
import threading
from typing import Any, NamedTuple

import attrs

from searchcore.core.limits import Limits
from searchcore.core.result import Event, Result, Status
from searchcore.csp.model import Choices
from searchcore.lab.contender import Contender

KINDS = ("generate", "expand", "prune", "backtrack", "goal")
MOST_SAMPLES = 400
ANSWER_SECONDS, ANSWER_MB = 10, 2048
"""The limits of the run that finds the answer of a cut trace, where the caller has set none."""


class Recording(NamedTuple):
    """`told` counts the events that were heard. Of a local search, `events` holds a sample."""

    engine: Contender
    problem: Any
    events: list[Event]
    told: int
    cut: bool
    result: Result[Any, Any]

    @classmethod
    def of(cls, engine: Contender, problem: Any, max_events: int, limits: Limits) -> Recording:
        listener = _Listener(max_events, limits.cancel)
        result = engine(problem, observer=listener, limits=attrs.evolve(limits, cancel=listener.stop))
        if listener.cut and result.status is Status.CANCELLED:
            seconds = ANSWER_SECONDS if limits.seconds is None else limits.seconds
            megabytes = ANSWER_MB if limits.memory_mb is None else limits.memory_mb
            result = engine(problem, limits=attrs.evolve(limits, seconds=seconds, memory_mb=megabytes))
        events = listener.sample.events() if listener.sample else listener.events
        return cls(engine, problem, events, listener.told, listener.cut, result)

    @property
    def is_local(self) -> bool:
        return bool(self.events) and _is_local(self.events[0])


def _is_local(event: Event) -> bool:
    return "cost" in event.details


class _Listener:
    """An observer that keeps events until it is full, and then stops the search."""

    def __init__(self, max_events: int, cancel: threading.Event | None) -> None:
        self.events: list[Event] = []
        self.sample: _Sample | None = None
        self.told, self.cut, self.stop = 0, False, _EitherEvent(cancel)
        self._max_events = max_events

    def __call__(self, event: Event) -> None:
        if event.kind not in KINDS:
            return
        if not self.told and _is_local(event):
            self.sample = _Sample(min(self._max_events, MOST_SAMPLES))
        if self.sample:
            self.sample.add(event)
        elif len(self.events) < self._max_events:
            self.events.append(event)
        else:
            self.cut = True
            self.stop.set()
            return
        self.told += 1


class _Sample:
    """Evenly spaced moves of a local search of any length, and its best state.

    Whenever it is full, it drops every other move, and from then on takes half as many.
    """

    def __init__(self, size: int) -> None:
        self._size, self._stride, self._moves = size, 1, 0
        self._kept: list[Event] = []
        self._best: list[Event] = []

    def add(self, event: Event) -> None:
        if event.kind == "goal":
            self._best = [_snapshot(event)]
            return
        if self._moves % self._stride == 0:
            self._kept.append(_snapshot(event))
            if len(self._kept) > self._size:
                del self._kept[1::2]
                self._stride *= 2
        self._moves += 1

    def events(self) -> list[Event]:
        return sorted(self._kept + self._best, key=lambda event: event.depth)


def _snapshot(event: Event) -> Event:
    """A local search goes on to change its state in place."""
    if isinstance(event.state, Choices):
        return event
    return event._replace(state=copy.deepcopy(event.state)).with_details(**event.details)


class _EitherEvent(threading.Event):
    """Set by the recording, or by the caller's own event."""

    def __init__(self, other: threading.Event | None) -> None:
        super().__init__()
        self._other = other

    def is_set(self) -> bool:
        return super().is_set() or (self._other is not None and self._other.is_set())
