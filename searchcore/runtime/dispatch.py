"""The choice between the Python and the native back end."""

from __future__ import annotations

import copy
from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, TypeVar

from searchcore.core.errors import InputError, NotCompilable, ProblemError, SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Observer, Result, Status
from searchcore.runtime.run import FEW_NODES, Run

R = TypeVar("R")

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
    """A driver would have had to compile or load a kernel, and its run does not allow that."""


class _Answered(BaseException):
    """Unwinds the Python search once the native one has the answer."""


class Engine(Generic[R]):
    """A Python search and its native driver, both called as `f(problem, run, *args)`.

    `driver` is "module.function" under `searchcore.native.drivers`, imported on first use. "auto" goes
    native by the clock; give `switch_nodes` instead where the back ends may break ties differently.
    An engine whose answer is no `Result` is `raising`: a stop is then a `SearchStopped`.
    """

    def __init__(
        self, search: Callable[..., R], driver: str, switch_nodes: int | None = None, raising: bool = False
    ) -> None:
        self._raising = raising
        self._search = search
        self._driver_name = driver
        self._driver: Callable[..., R] | None = None
        self._switch_nodes = switch_nodes
        self._compiled: dict[type, float] = {}
        """For each class with a loaded kernel, how long its last problem's data took to convert."""
        self._spent: dict[type, float] = {}
        """The Python work done on each class, in units of what makes one search go native."""

    def __call__(
        self,
        problem: Problem[Any, Any],
        backend: str,
        limits: Limits | None,
        observer: Observer | None,
        *args: Any,
    ) -> R:
        if backend not in ("auto", "python", "native"):
            raise InputError(f'backend must be "auto", "python" or "native", not {backend!r}')
        if Problem not in type(problem).__mro__:
            raise ProblemError(f"expected an instance of a searchcore.Problem subclass, got {problem!r:.80}")
        run = Run(problem, limits, observer)
        if observer is not None and backend != "python":
            run.reason = "an observer selects the Python back end"
        elif backend == "native":
            return self._native(run, args)
        elif backend == "auto":
            return self._auto(run, args)
        return self._search(problem, run, *args)

    def _native(self, run: Run, args: tuple[Any, ...]) -> R:
        run.backend = "native"
        if self._driver is None:
            module, _, function = self._driver_name.rpartition(".")
            with run.compiling():
                self._driver = getattr(
                    import_module(
                        f"searchcore{module[1:]}"
                        if module[0] == "."
                        else f"searchcore.native.drivers.{module}"
                    ),
                    function,
                )
        try:
            answer = self._driver(run.problem, run, *args)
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
            allowed = run.limits.seconds
            in_time = allowed is None or allowed - run.seconds() >= 2 * patience
            if not (in_time and (share >= 1 or (earlier >= _MANY_SEARCHES and expanded >= FEW_NODES))):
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
            answer = self._search(run.problem, run, *args)
        except _Answered as answered:
            return answered.args[0]  # type: ignore[no-any-return]
        finally:
            tried, run.on_look = run.on_look is None, None
        if not tried and isinstance(answer, Result) and (stats := answer.stats).expanded >= FEW_NODES:
            nodes = self._switch_nodes
            self._spent[cls] = earlier + (stats.expanded / nodes if nodes else stats.seconds / patience)
        return answer
