"""One call of an engine: its clock, its limits and the making of its result. Both back ends use it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from time import perf_counter
from typing import Any

from searchcore.core.limits import Limits
from searchcore.core.problem import decoded
from searchcore.core.result import PARTIAL_STATES, Observer, Result, Stats, Status
from searchcore.runtime import memory

FEW_NODES = 64
"""A search without limits is not looked at before it has expanded this many nodes."""

_NO_COUNTS = (0,) * 6
_STOPS = (Status.LIMIT, Status.CANCELLED)
_NO_LIMITS = Limits()
_LOOK_SECONDS = 0.01
_LONGEST_STRIDE = 1 << 18
_IMPORTED: dict[str, Any] = {}


class Run:
    """A part asks `expanded >= run.due and run.stopped(expanded)` before each expansion.

    It outlives every start of a kernel, so what must survive a restart or a change of back end goes here.
    """

    backend = "python"
    reason: str | None = None
    stop_status = Status.LIMIT
    stop_reason: str | None = None
    compile_seconds = 0.0
    converting_seconds = 0.0
    """The part of the search's time that went on laying out the problem's data for the last kernel."""
    may_compile = True
    answer_is_a_copy = False
    """Whether the kernel's tables will be copied out at the end, which the memory limit must allow for."""
    on_look: Callable[[int], None] | None = None
    """Called at each look at the limits, with the nodes expanded: "auto" changes back end here."""
    look_at = 0
    """A number of nodes at which to look, whatever the clock says."""

    _stride = FEW_NODES
    _looked = 0.0
    _weighed = 0.0
    _watch: memory.Watch | None = None

    def __init__(self, problem: Any, limits: Limits | None, observer: Observer | None) -> None:
        self.problem = problem
        self.limits = limits or _NO_LIMITS
        self.observer = observer
        self.unlimited = limits is None
        self.due = FEW_NODES if limits is None else 0
        if limits is not None and limits.memory_mb is not None:
            self._resident = memory.resident()
            self._watch = memory.Watch(limits.memory_mb)
        self.started = perf_counter()

    def seconds(self) -> float:
        """The time searched so far, without compiling."""
        return perf_counter() - self.started - self.compile_seconds

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """Leave the time and the memory that this block takes out of the search's account."""
        started, allowed = perf_counter(), self.limits.memory_mb
        used = 0 if allowed is None else max(0, memory.resident() - self._resident)
        try:
            yield
        finally:
            if allowed is not None:
                self._resident = memory.resident() - used
                self._watch = memory.Watch(max(0, allowed - used / 2**20))
            self.compile_seconds += perf_counter() - started

    def imported(self, name: str) -> Any:
        """A module that only the native back end needs. Loading it counts as compiling."""
        if name in _IMPORTED:
            return _IMPORTED[name]
        with self.compiling():
            return _IMPORTED.setdefault(name, import_module(name))

    def take_over(self, attempt: Run) -> None:
        """Go on after a native attempt, made on a copy of this run, has stepped aside."""
        self.compile_seconds, self._watch = attempt.compile_seconds, attempt._watch

    def stopped(self, expanded: int, wanted: int = 0) -> bool:
        """Whether the search must stop rather than go on and take `wanted` more bytes. Sets `due`."""
        limits, now = self.limits, self.seconds()
        if limits.cancel is not None and limits.cancel.is_set():
            self.stop_status, self.stop_reason = Status.CANCELLED, "cancelled"
        elif limits.nodes is not None and expanded >= limits.nodes:
            self.stop_reason = f"nodes limit of {limits.nodes} reached"
        elif limits.seconds is not None and now >= limits.seconds:
            self.stop_reason = f"time limit of {limits.seconds:g} seconds reached"
        elif self.stop_reason is None:
            self.stop_reason = self._memory_shortage(now, wanted)
        if self.stop_reason is not None:
            self.due = 0
            return True
        if self.on_look is not None:
            self.on_look(expanded)
        self.due = expanded + self._next_stride(now)
        if expanded < self.look_at < self.due:
            self.due = self.look_at
        if limits.nodes is not None and self.due > limits.nodes:
            self.due = int(limits.nodes)
        return False

    def look(self, expanded: int, wanted: int) -> int:
        """`stopped`, as a kernel calls it: -1 to stop, or else when to look next."""
        return -1 if self.stopped(expanded, wanted) else self.due

    def _memory_shortage(self, now: float, wanted: int) -> str | None:
        allowed = self.limits.memory_mb
        interval = _LOOK_SECONDS if allowed is None else _LOOK_SECONDS / 10
        if now - self._weighed < interval and not wanted and allowed != 0:
            return None
        self._weighed = now
        self._watch = self._watch or memory.Watch(None)
        shortage = self._watch.shortage(wanted, self.backend == "native", self.answer_is_a_copy)
        return f"memory limit of {allowed:g} MB reached" if shortage and "limit" in shortage else shortage

    def _next_stride(self, now: float) -> int:
        """How many nodes to expand before the next look, aiming at one look every few milliseconds."""
        limits = self.limits
        if not self.unlimited and self.backend == "python":
            return 1
        if not self._looked and not self.unlimited:
            self._stride = 1
        aim = _LOOK_SECONDS if limits.memory_mb is None else _LOOK_SECONDS / 10
        growth = min(16.0, aim / max(now - self._looked, 1e-9))
        self._looked = now
        self._stride = max(1, min(_LONGEST_STRIDE, int(self._stride * growth)))
        return self._stride

    def result(
        self,
        status: Status,
        counts: Sequence[int],
        value: Any = None,
        states: tuple[Any, ...] | None = None,
        actions: tuple[Any, ...] | None = None,
        *,
        optimal: bool = False,
        bound: Any = None,
        partial: Sequence[Any] | None = None,
    ) -> Result[Any, Any]:
        """The result of this run. `counts` are the leading fields of `Stats`, in order.

        After a stop, pass `run.stop_status` as the status.
        """
        solution = None if states is None else decoded(self.problem, states, actions)
        compiling = self.compile_seconds
        stats = Stats(
            *counts, *_NO_COUNTS[len(counts) :], perf_counter() - self.started - compiling, compiling
        )  # type: ignore[call-arg]
        reason = self.reason
        if status in _STOPS:
            reason = self.stop_reason if reason is None else f"{self.stop_reason}; in Python: {reason}"
        path = None if partial is None else tuple(partial[:PARTIAL_STATES])
        return Result(
            status, value, states, actions, solution, optimal, bound, path, stats, self.backend, reason
        )
