"""The choice between the Python and the native back end."""

from __future__ import annotations

import copy
import importlib
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from searchcore.errors import InputError, NotCompilable, ProblemError
from searchcore.limits import Limits
from searchcore.problem import Problem
from searchcore.result import Observer
from searchcore.run import Run

R = TypeVar("R")

SWITCH_SECONDS = 0.25
"""How long "auto" searches in Python first: about what loading a cached kernel costs."""


class NotLoaded(Exception):
    """A driver would have had to compile or load a kernel, and its run does not allow that."""


class _Answered(BaseException):
    """Unwinds the Python search once the native one has the answer."""


class Engine(Generic[R]):
    """A Python search and its native driver, both called as `f(problem, run, *args)`.

    `driver` is "module.function" under `searchcore.native.drivers`, imported on first use. "auto" goes
    native by the clock; give `switch_nodes` instead where the back ends may break ties differently.
    """

    def __init__(self, search: Callable[..., R], driver: str, switch_nodes: int | None = None) -> None:
        self._search = search
        self._driver_name = driver
        self._driver: Callable[..., R] | None = None
        self._switch_nodes = switch_nodes
        self._compiled: set[type] = set()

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
            before = run.seconds()
            module, _, function = self._driver_name.rpartition(".")
            self._driver = getattr(importlib.import_module(f"searchcore.native.drivers.{module}"), function)
            run.compile_seconds += run.seconds() - before
        answer = self._driver(run.problem, run, *args)
        self._compiled.add(type(run.problem))
        return answer

    def _auto(self, run: Run, args: tuple[Any, ...]) -> R:
        """Search in Python, and start again natively once that pays. Python goes on if that fails."""
        if type(run.problem) in self._compiled:
            due, run.may_compile = run.due, False
            try:
                return self._native(run, args)
            except NotCompilable as error:
                run.reason = str(error)
            except NotLoaded:
                pass
            run.backend, run.due, run.may_compile = "python", due, True

        def switch(expanded: int) -> None:
            if not self._repays(run, expanded):
                return
            run.on_look = None
            fresh = copy.copy(run)
            fresh.due = 0
            try:
                raise _Answered(self._native(fresh, args))
            except NotCompilable as error:
                run.reason, run.compile_seconds = str(error), fresh.compile_seconds

        if run.reason is None:
            run.on_look, run.look_at = switch, self._switch_nodes or 0
        try:
            return self._search(run.problem, run, *args)
        except _Answered as answered:
            return answered.args[0]  # type: ignore[no-any-return]
        finally:
            run.on_look = None

    def _repays(self, run: Run, expanded: int) -> bool:
        now, allowed = run.seconds(), run.limits.seconds
        if allowed is not None and allowed - now < 2 * SWITCH_SECONDS:
            return False
        return now >= SWITCH_SECONDS if self._switch_nodes is None else expanded >= self._switch_nodes
