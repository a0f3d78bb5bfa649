"""Running a call: the one place that chooses between the Python and the native back end."""

from __future__ import annotations

import copy
from collections.abc import Callable, Generator, Iterator
from time import perf_counter
from typing import Any, Generic, TypeVar

import attrs

from searchcore.core.errors import InputError, NotCompilable, ProblemError, SearchStopped, UnhashableState
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Observer, Result, Status
from searchcore.runtime.run import FEW_NODES, Run

R = TypeVar("R")
Items = Generator[Any, None, bool]

SWITCH_SECONDS = 0.25
"""How long "auto" searches in Python first: about what loading a cached kernel costs."""

_QUICK_SECONDS = 0.002
"""If a loaded kernel took longer than this to convert its data, "auto" gives Python that long first."""

_MANY_SEARCHES = 4
"""Searches that are each too short to go native do so once they add up to this many that would."""


class OutOfMemory(MemoryError):
    """The system refused a kernel more memory."""


def refused(run: Run) -> Result[Any, Any]:
    """The result of a run that `OutOfMemory` ended."""
    run.stop_reason = "the system refused the search more memory"
    return run.result(Status.LIMIT, ())


class NotLoaded(Exception):
    """A search would have had to compile or load a kernel, and its run does not allow that."""


class _Answered(BaseException):
    """Unwinds the Python search once the native one has the answer."""


def begin(
    problem: Any, backend: str, limits: Limits | None, observer: Observer | None, takes: type = Problem
) -> tuple[Run, str]:
    """A checked call's run, and the back end that it may have: "auto", "python" or "native"."""
    if backend not in ("auto", "python", "native"):
        raise InputError(f'backend must be "auto", "python" or "native", not {backend!r}')
    if takes not in type(problem).__mro__:
        wanted = f"an instance of a searchcore.{takes.__name__} subclass"
        raise ProblemError(f"expected {wanted}, got {problem!r:.80}")
    run = Run(problem, limits, observer)
    if observer is not None and backend != "python":
        run.reason, backend = "an observer selects the Python back end", "python"
    return run, backend


def has_time_to_switch(run: Run, patience: float = SWITCH_SECONDS) -> bool:
    """Whether enough of the time limit is left for going native to pay."""
    return run.limits.seconds is None or run.limits.seconds - run.seconds() >= 2 * patience


def stream(
    run: Run, backend: str, in_python: Callable[[bool], Items], natively: Callable[[], Items]
) -> Iterator[Any]:
    """The items of a search that changes back end where it stands, rather than starting again.

    Each side returns True to leave the rest to the other, which `in_python(may_leave)` does only if it may.
    The clock stands still between items.
    """

    def items() -> Iterator[Any]:
        if backend != "native" and not (yield from in_python(backend == "auto")):
            return
        run.backend, run.due, run.on_look = "native", 0, None
        try:
            if not (yield from natively()):
                return
        except OutOfMemory:
            raise SearchStopped(refused(run)) from None
        except NotCompilable as error:
            if backend == "native":
                raise
            run.reason = str(error)
        run.backend = "python"
        yield from in_python(False)

    run.started = perf_counter()
    try:
        for item in items():
            paused = perf_counter()
            yield item
            run.started += perf_counter() - paused
    except TypeError as error:
        _raise_if_unhashable(error)
        raise


def as_one_of_many(call: Callable[[Any], Result[Any, Any]], elapsed: float, left: float) -> Result[Any, Any]:
    """`call(backend)` for a piece of a search under "auto", which goes native by the age of the whole."""
    if elapsed <= SWITCH_SECONDS or left <= 2 * SWITCH_SECONDS:
        return call("auto")
    try:
        return call("native")
    except NotCompilable as error:
        result = call("python")
        return attrs.evolve(result, reason=result.reason or str(error))


class Runner(Generic[R]):
    """Checks a call, chooses its back end, and gives `solve(run, *args)`, where `run.backend` is the choice.

    "auto" goes native by the clock; give `switch_nodes` instead where the back ends may break ties
    differently. An engine whose answer is no `Result` is `raising`: a stop is then a `SearchStopped`.
    """

    def __init__(
        self,
        solve: Callable[..., R],
        switch_nodes: int | None = None,
        raising: bool = False,
        takes: type = Problem,
    ) -> None:
        self._solve, self._switch_nodes, self._raising, self._takes = solve, switch_nodes, raising, takes
        self._compiled: dict[type, float] = {}
        """For each class with a loaded kernel, how long its last problem's data took to convert."""
        self._spent: dict[type, float] = {}
        """The Python work done on each class, in units of what makes one search go native."""

    def __call__(
        self, problem: Any, backend: str, limits: Limits | None, observer: Observer | None, *args: Any
    ) -> R:
        run, backend = begin(problem, backend, limits, observer, self._takes)
        if backend == "native":
            return self._native(run, args)
        try:
            return self._auto(run, args) if backend == "auto" else self._solve(run, *args)
        except TypeError as error:
            _raise_if_unhashable(error)
            raise

    def _native(self, run: Run, args: tuple[Any, ...]) -> R:
        run.backend = "native"
        try:
            answer = self._solve(run, *args)
        except OutOfMemory:
            stop = refused(run)
            if self._raising:
                raise SearchStopped(stop) from None
            return stop  # type: ignore[return-value]
        self._compiled[type(run.problem)] = run.converting_seconds
        return answer

    def _auto(self, run: Run, args: tuple[Any, ...]) -> R:
        """Search in Python, and start again natively once that pays. Python goes on if that fails."""
        cls, patience = type(run.problem), SWITCH_SECONDS
        converting = self._compiled.get(cls)
        if converting is not None and converting > _QUICK_SECONDS and not self._switch_nodes:
            patience = converting
        elif converting is not None:
            due, run.may_compile = run.due, False
            try:
                return self._native(run, args)
            except NotCompilable as error:
                run.reason = str(error)
            except NotLoaded:
                pass
            run.backend, run.due, run.may_compile = "python", due, True

        earlier = self._spent.get(cls, 0)

        def switch(expanded: int) -> None:
            if expanded < FEW_NODES and run.seconds() < patience:
                return
            share = expanded / self._switch_nodes if self._switch_nodes else run.seconds() / patience
            due = share >= 1 or (earlier >= _MANY_SEARCHES and expanded >= FEW_NODES)
            if not (due and has_time_to_switch(run, patience)):
                return
            run.on_look, self._spent[cls] = None, 0
            fresh = copy.copy(run)
            fresh.due = 0
            try:
                raise _Answered(self._native(fresh, args))
            except NotCompilable as error:
                run.reason = str(error)
                run.take_over(fresh)

        if run.reason is None:
            run.on_look, run.look_at = switch, self._switch_nodes or 0
        try:
            answer = self._solve(run, *args)
        except _Answered as answered:
            return answered.args[0]  # type: ignore[no-any-return]
        finally:
            tried, run.on_look = run.on_look is None, None
        if not tried and isinstance(answer, Result) and (stats := answer.stats).expanded >= FEW_NODES:
            nodes = self._switch_nodes
            self._spent[cls] = earlier + (stats.expanded / nodes if nodes else stats.seconds / patience)
        return answer


def _raise_if_unhashable(error: TypeError) -> None:
    """Say what to do if a part's table refused a state. An error in the user's own method stays as it is."""
    frames, link = [], error.__traceback__
    while link is not None:
        frames += [link.tb_frame] * (link.tb_frame.f_code.co_name != "__hash__")
        link = link.tb_next
    if (
        type(error) is TypeError
        and "unhashable" in str(error)
        and frames[-1].f_globals.get("__name__", "").startswith("searchcore.")
    ):
        advice = "use a tuple for a list, a frozenset for a set, and frozen classes"
        raise UnhashableState(f"a state must be hashable, but one is not ({error}); {advice}") from error
