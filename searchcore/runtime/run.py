"""One call of an engine: its clock, its limits and the making of its result. Both back ends use it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from math import inf
from time import perf_counter, sleep
from typing import TYPE_CHECKING, Any

from searchcore.core.limits import Limits
from searchcore.core.problem import decoded
from searchcore.core.result import PARTIAL_STATES, Improvement, Observer, Result, Stats, Status
from searchcore.runtime import collector, memory

if TYPE_CHECKING:
    from searchcore.runtime.incumbent import Answer, Incumbent

FEW_NODES = 64
"""A search without limits is not looked at before it has expanded this many nodes."""

_NO_COUNTS = [(0,) * (6 - given) for given in range(7)]
_STOPS = (Status.LIMIT, Status.CANCELLED)
_NO_LIMITS = Limits()
_LOOK_SECONDS = 0.01
_LONGEST_STRIDES = {"python": 256, "native": 1 << 18}
"""A kernel also has a timer, in case its steps become dearer."""
_IMPORTED: dict[str, Any] = {}

_compile_lock = threading.RLock()
"""Held while the compiler is imported or at work. A fork waits for it, so no child inherits half a step."""
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_compile_lock.acquire,
        after_in_parent=_compile_lock.release,
        after_in_child=_compile_lock._at_fork_reinit,  # type: ignore[attr-defined]
    )


class Halted(Exception):
    """A limit has ended a kernel, or its compile, at a point where it has nothing to report."""


class OutOfMemory(Halted, MemoryError):
    """The system refused a kernel more memory."""


class NotLoaded(Exception):
    """A kernel is not ready, and the run may not wait for it. The argument is its `Compile`, if one began."""


class TooSoon(NotLoaded):
    """A kernel may break ties otherwise than Python, and the run is still to give Python's answer."""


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
    """Whether to wait for a kernel that is not ready."""
    compiles: dict[Any, Any] | None = None
    """If it is not to wait: the compiles that it has begun, or None if it may not even begin one."""
    is_kernel_ready: Callable[[], bool] | None = None
    """For a search that changes back end where it stands: while this is false, it stays in Python."""
    other_starts: Sequence[Any] = ()
    """Start states of other lengths, which a new kernel is to suit as well."""
    may_differ = True
    """Whether it may use a kernel that breaks ties otherwise than Python does. See `runtime.ties`."""
    same_order: bool | None = None
    """Whether the back ends break ties alike in this search. None until a kernel has run."""
    expanded = 0
    """The nodes expanded, as of the last look."""
    held: float | None = None
    """The bytes that the search held, if it was stopped for want of memory."""
    answer_is_a_copy = False
    """Whether the kernel's tables will be copied out at the end, which the memory limit must allow for."""
    on_look: Callable[[int], None] | None = None
    """Called at each look at the limits, with the nodes expanded: "auto" changes back end here."""
    look_at = 0
    """A number of nodes at which to look, whatever the clock says."""
    planned = 0.0
    """The seconds that the search is known to go on for. "auto" counts them as if it had spent them."""
    best: Incumbent | None = None
    """For an engine that improves its answer: the best so far. Copies of the run share it."""

    holds: list[collector.Hold] | None = None
    """A list if it may put off full collections. Copies of the run share it, and its maker releases it."""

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
            self._watch = memory.Watch(limits.memory_mb)
        self.started = perf_counter()

    def seconds(self) -> float:
        """The time searched so far, without compiling."""
        return perf_counter() - self.started - self.compile_seconds

    def seconds_left(self) -> float:
        """Compiling counts towards the time limit, unless the run is one that waits for its kernel."""
        if self.limits.seconds is None:
            return inf
        return self.limits.seconds - self.seconds() - (0 if self.compiles is None else self.compile_seconds)

    def grown(self) -> int:
        """The bytes that the search has taken."""
        return self._watch.grown() if self._watch else 0

    def interrupted(self) -> bool:
        """Whether it is cancelled or out of time, which are the limits that hold during a compile."""
        cancel = self.limits.cancel
        if (cancel is not None and cancel.is_set()) or (self.best is not None and self.best.is_cancelled):
            self.stop_status, self.stop_reason = Status.CANCELLED, "cancelled"
        elif self.limits.seconds is not None and self.seconds_left() <= 0:
            self.stop_reason = f"time limit of {self.limits.seconds:g} seconds reached"
        else:
            return False
        return True

    def heed_cancel(self) -> None:
        if self.limits.cancel is not None and self.limits.cancel.is_set() and self.interrupted():
            raise Halted

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """Hold the compile lock, and leave the block's time and memory out of the search's account."""
        started, watch = perf_counter(), self._watch
        before = memory.resident() if watch else 0
        try:
            while not _compile_lock.acquire(timeout=_LOOK_SECONDS if self.may_compile else 0):
                if not self.may_compile:
                    raise NotLoaded(None)
                self.heed_cancel()
            try:
                yield
            finally:
                _compile_lock.release()
        finally:
            if watch:
                watch.excuse(memory.resident() - before)
            self.compile_seconds += perf_counter() - started

    def idle(self, seconds: float) -> None:
        """Wait for a compile that another thread or process is at."""
        started = perf_counter()
        sleep(seconds)
        self.compile_seconds += perf_counter() - started

    def imported(self, name: str) -> Any:
        """A module that only the native back end needs. Loading it counts as compiling."""
        if name in _IMPORTED:
            return _IMPORTED[name]
        with self.compiling():
            return _IMPORTED.setdefault(name, import_module(name))

    def stopped(self, expanded: int, wanted: int = 0) -> bool:
        """Whether the search must stop rather than go on and take `wanted` more bytes. Sets `due`."""
        limits, now, done, self.expanded = self.limits, self.seconds(), expanded - self.expanded, expanded
        if (self.unlimited and self.best is None) or not self.interrupted():
            if limits.nodes is not None and expanded >= limits.nodes:
                self.stop_reason = f"nodes limit of {limits.nodes} reached"
            elif self.stop_reason is None:
                self.stop_reason = self._memory_shortage(now, wanted)
        if self.stop_reason is not None:
            self.due = 0
            return True
        if self.on_look is not None:
            self.on_look(expanded)
        self.due = expanded + self._next_stride(now, done)
        if expanded < self.look_at < self.due:
            self.due = self.look_at
        if limits.nodes is not None and self.due > limits.nodes:
            self.due = int(limits.nodes)
        return False

    def halted(self, cause: Halted) -> Result[Any, Any]:
        """The result of a run that has nothing to report."""
        if isinstance(cause, OutOfMemory):
            self.stop_reason, self.held = "the system refused the search more memory", self.held or 0
        return self.result(self.stop_status, (max(0, self.expanded),))

    def _memory_shortage(self, now: float, wanted: int) -> str | None:
        allowed = self.limits.memory_mb
        interval = _LOOK_SECONDS if allowed is None else _LOOK_SECONDS / 10
        if now - self._weighed < interval and not wanted and allowed != 0:
            return None
        self._watch = self._watch or memory.Watch(None)
        shortage = self._watch.shortage(wanted, self.backend == "native", self.answer_is_a_copy)
        self._weighed = self.seconds()  # not `now`: on some systems asking takes longer than the interval
        if shortage:
            self.held = self._watch.grown()
        elif self.holds is not None and self.backend == "python":
            if not self.holds:
                self.holds.append(collector.Hold())
            self.holds[0].review(now, self.expanded)
        return f"memory limit of {allowed:g} MB reached" if shortage and "limit" in shortage else shortage

    def _next_stride(self, now: float, done: int) -> int:
        """How many nodes to expand before the next look, aiming at one look every few milliseconds."""
        limits = self.limits
        if self.backend == "python" and not self.unlimited:
            return 1
        aim = _LOOK_SECONDS if limits.memory_mb is None else _LOOK_SECONDS / 10
        growth = min(16.0, aim / max(now - self._looked, 1e-9))
        self._looked = now
        return max(1, min(_LONGEST_STRIDES[self.backend], int(done * growth)))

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
        solution: Any = None,
    ) -> Result[Any, Any]:
        """The result of this run. `counts` are the leading fields of `Stats`, in order.

        After a stop, pass `run.stop_status` as the status. An answer that is no path has only a `solution`.
        With a `best`, the answer and the bound are the best that any start of the search has had.
        """
        history: tuple[Improvement, ...] = ()
        if (best := self.best) is not None and optimal and value == best.value:
            history = tuple(best.history)
        elif best is not None:
            best.prove(bound)
            value, states, actions, *rest = best.settle(
                self, counts, (value, states, actions, solution), optimal
            )
            solution, history = rest[0] if rest else None, tuple(best.history)
            if not optimal and status is not Status.UNSOLVABLE:
                bound = best.bound_beside(value)
        if solution is None and states is not None:
            solution = decoded(self.problem, states, actions)
        compiling = self.compile_seconds
        seconds = perf_counter() - self.started - compiling
        stats = Stats(*counts, *_NO_COUNTS[len(counts)], seconds, compiling)  # type: ignore[call-arg]
        reason = self.reason
        if status in _STOPS:
            reason = self.stop_reason if reason is None else f"{self.stop_reason}; in Python: {reason}"
        path = None if partial is None else tuple(partial[:PARTIAL_STATES])
        return Result(
            status,
            value,
            states,
            actions,
            solution,
            optimal,
            bound,
            path,
            stats,
            self.backend,
            reason,
            history,
        )

    def interim(
        self, counts: Sequence[int], answer: Answer, bound: Any, history: tuple[Improvement, ...]
    ) -> Result[Any, Any]:
        """What `on_improve` gets. It is `optimal` only if it meets the bound."""
        value, states, actions, *rest = answer
        solution = rest[0] if rest else None
        if solution is None and states is not None:
            solution = decoded(self.problem, states, actions)
        stats = Stats(*counts, *_NO_COUNTS[len(counts)], history[-1][0], self.compile_seconds)  # type: ignore[call-arg]
        found = value, states, actions, solution, bound == value, bound
        return Result(Status.SOLVED, *found, None, stats, self.backend, self.reason, history)
