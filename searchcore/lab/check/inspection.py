"""What a check keeps as it goes, whatever the kind of problem: its findings, its notes and its clock."""

from __future__ import annotations

from collections.abc import Container
from time import perf_counter
from typing import Any

import attrs

from searchcore.core import foreign
from searchcore.core.errors import NotCompilable
from searchcore.core.limits import Limits
from searchcore.lab.check.report import KINDS, Coverage, Finding, Report
from searchcore.lab.check.snapshot import attributes
from searchcore.lab.contender import Contender

_ENGINE_NODES_A_STATE = 25


class Inspection:
    """`engine` and `limits` are for comparing the back ends. A subclass says where a finding was made."""

    compiles: bool | None = None
    not_compilable: NotCompilable | None = None

    def __init__(self, problem: Any, engine: Contender, max_states: int, seconds: float) -> None:
        self.problem, self.engine, self.max_states, self._seconds = problem, engine, max_states, seconds
        self.limits = Limits(seconds=seconds, nodes=max_states * _ENGINE_NODES_A_STATE)
        self.findings: dict[str, Finding] = {}
        self.notes: list[str] = []
        self._attributes = attributes(foreign.original(problem))
        self._deadline, self._was_late = perf_counter() + seconds, False

    def note(self, kind: str, message: str, at: int | None = None) -> None:
        """Keep the first finding of each kind, and count the rest."""
        if known := self.findings.get(kind):
            self.findings[kind] = attrs.evolve(known, count=known.count + 1)
        else:
            self.findings[kind] = Finding(kind, message, *self._example(at))

    def is_late(self) -> bool:
        """Whether to leave out what comes next, since this stage has had its time."""
        is_late = perf_counter() > self._deadline
        self._was_late |= is_late
        return is_late

    def next_stage(self) -> None:
        self._deadline = perf_counter() + self._seconds

    def conclude(self, noun: str = "problem") -> None:
        """After the tests: note the attributes that have changed, and whether any test was left out."""
        for name, now in attributes(foreign.original(self.problem)).items():
            if self._attributes.get(name) not in (None, now):  # filling in a None is only caching
                self.note("impure", f"the methods change the {noun}'s attribute {name!r}")
        if self._was_late:
            self.notes.append("The time ran out before all the tests had run.")

    def report(self, ignored: Container[str]) -> Report:
        name = type(foreign.original(self.problem)).__name__
        findings = tuple(
            self.findings[kind] for kind in KINDS if kind in self.findings and kind not in ignored
        )
        return Report(name, findings, self._coverage(), self.compiles, self.not_compilable, tuple(self.notes))

    def _example(self, at: int | None) -> tuple[Any, tuple[Any, ...] | None]:
        """The state with this number, or else the one in hand, and the actions that lead to it."""
        raise NotImplementedError

    def _coverage(self) -> Coverage:
        raise NotImplementedError
