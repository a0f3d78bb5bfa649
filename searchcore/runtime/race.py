"""One call under "auto": Python searches while the kernel is compiled, and whichever ends first answers."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any

from searchcore.core.errors import NotCompilable, SearchStopped
from searchcore.core.result import Result, Status
from searchcore.runtime.converting import converting_seconds
from searchcore.runtime.run import NotLoaded, Run, TooSoon
from searchcore.runtime.ties import Allowance
from searchcore.runtime.trial import SLOWER, GivenUp, Pace, Trial

if TYPE_CHECKING:
    from searchcore.runtime.compiles import Compile

SWITCH_SECONDS = 0.25
"""How long "auto" searches in Python first: about what loading a cached kernel costs."""

ADVANCE_SECONDS = 0.15
_SHARE = 0.5
"""Translating may take that long, and this share of the time that Python has searched.

The share leaves room for the build, which slows the search where the two have one core between them.
"""

_PAYBACK = 2.5
"""Python first searches for this many times as long as converting large data is likely to take."""

_SLICE_SECONDS = 0.02
_POLL_SECONDS = 0.005
_TRIAL_SECONDS, _TRIAL_SHARE, _RETRIAL = 0.1, 0.15, 30
"""A trial lasts this long, or this share of Python's time. It recurs after so many times as long."""


class Answered(BaseException):
    """Unwinds the Python search once the native one has the answer."""


class History:
    """What one engine has learnt of one class in this process."""

    spent = 0.0
    """The Python work done since it last tried to go native, in units of what makes one search do so."""
    many = 4
    """Short searches try once they add up to this many units. It doubles each time."""
    saved = 0.0
    """Python's time in races that could not afford the translation. It counts towards the next one."""
    head_start: float | None = None
    """If it may have a kernel loaded: how long Python searches before that is tried."""
    pace = Pace()
    is_in_order = False
    """Whether its latest kernel breaks ties as Python does."""

    def __init__(self) -> None:
        self.shapes: set[Any] = set()
        """The shapes of start state that go native at once, because of the work that has been done."""
        self.allowance = Allowance()
        self.samples: dict[Any, Any] = {}
        """A start state of each shape that its short searches had, so that they can share one kernel."""


def has_time_to_switch(run: Run) -> bool:
    """Whether enough of the time limit is left for going native to pay."""
    return run.seconds_left() >= 2 * SWITCH_SECONDS


class Compiling:
    """A compile that goes on beside a Python search, in the time that the search can spare."""

    job: Compile | None = None

    def __init__(self, run: Run, credit: float) -> None:
        self._run, self.credit, self._polled = run, credit, 0.0
        run.may_compile, run.compiles = False, {}

    def is_done(self) -> bool:
        """Help it along. It waits for the end if Python is using up the memory that native code will need."""
        run, job = self._run, self.job
        if job is None:
            return True
        if inf > ADVANCE_SECONDS and perf_counter() - self._polled < _POLL_SECONDS:
            return False
        if inf == ADVANCE_SECONDS or 4 * run.grown() > (run.limits.memory_mb or inf) * 2**20:
            return self.wait(lambda: False)
        with suppress(NotLoaded):  # another thread is compiling
            if job.variant is not None or job.is_aside:
                job.advance(run, 0)
            elif self._spare() >= max(_SLICE_SECONDS, 2 * job.wasted):
                job.wasted = 0
                self.wait(lambda: job.variant is not None or self._spare() <= 0)
        self._polled = perf_counter()
        return job.is_done()

    def wait(self, until: Callable[[], bool]) -> bool:
        """Give it all the time, until it is done, or `until()`, or a limit. Gives whether it is done."""
        run, job = self._run, self.job
        while job is not None and not job.is_done():
            if until() or run.interrupted():
                return False
            try:
                job.advance(run, _SLICE_SECONDS)
            except NotLoaded:
                run.idle(_POLL_SECONDS)
        return True

    def is_in_order(self) -> bool:
        """Whether the kernel is known to break ties as Python does."""
        if self._run.same_order is not None:
            return self._run.same_order
        return bool(self.job and self.job.variant and self.job.variant.program.same_order)

    def abandon(self, kill: bool) -> None:
        if self.job is not None:
            self.job.abandon(kill)

    def _spare(self) -> float:
        return _SHARE * (self.credit + self._run.seconds()) + ADVANCE_SECONDS - self._run.compile_seconds


class Race:
    """It begins when the Python search is due to go native, and `look` is that run's `on_look` from then on.

    If the engine has `ties`, the first to finish does not always answer: see `runtime.ties`.
    """

    def __init__(self, run: Run, natively: Callable[[Run], Any], history: History, ties: bool) -> None:
        self._run, self._natively, self._history, self._ties = run, natively, history, ties
        self.compiling = Compiling(run, history.saved + history.spent * SWITCH_SECONDS + run.planned)
        self._is_pending, self._is_early = True, False
        self._node_bytes = run.grown() / max(1, run.expanded)
        self._lost = 0.0
        """The time that went on native attempts, which the run's clock includes."""
        self._next = _PAYBACK * converting_seconds(run.problem) - self.compiling.credit
        """How long Python is to have searched before the next attempt."""
        self._rival: tuple[float, int] | None = None
        """After native code was found slow: how long it ran, and how many nodes it expanded."""

    def look(self, _: int) -> None:
        run = self._run
        seconds = run.seconds() - self._lost
        if self._is_early and run.may_differ:
            self._is_early, self._next = False, 0.0
        if self._rival and seconds > 2 * self._rival[0]:
            self._attempt(patience=inf)  # the steps have become dearer for Python too
        elif self._rival and run.expanded >= self._rival[1]:
            self._rival = None
        while seconds >= self._next and self.compiling.is_done():
            self._attempt(max(_TRIAL_SECONDS, _TRIAL_SHARE * seconds))

    def settle(self, answer: Any) -> None:
        """Python has ended first. If its answer could differ from the native one, wait for that after all."""
        run, compiling = self._run, self.compiling
        if not (self._ties and run.may_differ) or run.held is not None or _is_the_only_one(answer):
            return
        while self._is_pending and not compiling.is_in_order() and compiling.wait(compiling.is_in_order):
            if run.interrupted():
                return
            self._attempt(inf)
            if self._is_pending and compiling.job is None:
                run.idle(_POLL_SECONDS)

    def close(self, kill: bool) -> None:
        """The next call may have the kernel that is being built, or the time that this one did not use."""
        run, history, job = self._run, self._history, self.compiling.job
        self.compiling.abandon(kill)
        history.saved, history.is_in_order = 0.0, self.compiling.is_in_order()
        if job is not None and job.variant is not None:
            history.head_start = 0.0
        elif job is not None:
            history.saved = max(0.0, self.compiling.credit + run.seconds() - job.spent / _SHARE)

    def _attempt(self, patience: float) -> None:
        """Start again natively. It returns only if Python is to go on."""
        run, history, compiling = self._run, self._history, self.compiling
        seconds = run.seconds() - self._lost
        history.pace = Pace(seconds / max(1, run.expanded), self._node_bytes)
        native = copy.copy(run)
        native.due = native.expanded = 0
        native.reason = native.stop_reason = None
        trial = Trial(native, history.pace, patience, self._ties)
        compiling.job, self._next, self._rival, self._is_pending = None, inf, None, False
        try:
            answer = on_trial(native, self._natively, trial)
            if not self._is_behind(native):
                history.head_start = native.converting_seconds
                raise Answered(answer)
        except TooSoon:
            self._is_pending = self._is_early = True
        except NotLoaded as pending:
            compiling.job, self._is_pending = pending.args[0], True
            self._next = 0.0 if compiling.job else seconds + _SLICE_SECONDS
        except NotCompilable as error:
            run.reason = str(error)
            self._next = self._doubt()
        except GivenUp as given_up:
            run.reason = given_up.args[0]
            if run.reason == SLOWER:
                self._next = _RETRIAL * trial.seconds()
                self._rival = (trial.seconds(), trial.reached) if trial.reached > run.expanded else None
        finally:
            run.compile_seconds, run.same_order = native.compile_seconds, native.same_order
            lost = run.seconds() - self._lost - seconds
            self._lost, compiling.credit = self._lost + lost, compiling.credit - 3 * lost

    def _is_behind(self, native: Run) -> bool:
        """Whether time ran out before it caught up. Python, which stops next, then has more to report."""
        return (
            native.stop_reason is not None and native.expanded < self._run.expanded and native.interrupted()
        )

    def _doubt(self) -> float:
        """When to try again, if the refusal was a remembered one: its guards may have missed a change."""
        for job in (self._run.compiles or {}).values():
            if job.trusted_for is not None:
                seconds, job.trusted_for, job.error = job.trusted_for, None, None
                self.compiling.job = job
                return float(seconds)
        return inf


def on_trial(run: Run, natively: Callable[[Run], Any], trial: Trial) -> Any:
    """`natively(run)`, or `GivenUp`."""
    run.on_look = trial.look
    try:
        answer = natively(run)
    except SearchStopped:
        trial.check_stop()
        raise
    finally:
        run.on_look = None
    if run.held is not None:
        trial.check_stop()
    return answer


def _is_the_only_one(answer: Any) -> bool:
    """Whether no tie and no rounding had a part in it: a whole count, or a proof that there is no path."""
    ended = isinstance(answer, Result) and answer.status in (Status.SOLVED, Status.UNSOLVABLE)
    return ended and answer.states is None and not isinstance(answer.value, float)
