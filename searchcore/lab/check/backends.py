"""Whether a class compiles, and whether the two back ends then give one answer."""

from __future__ import annotations

from typing import Any

import attrs

from searchcore.core.errors import NotCompilable
from searchcore.core.game import GameResult
from searchcore.core.limits import Limits
from searchcore.core.result import Result, Status
from searchcore.lab.check.space import Space
from searchcore.lab.contender import Contender
from searchcore.lab.text import brief, differ, number
from searchcore.puzzles.registry import describe
from searchcore.runtime import catalog

_FINISHED = Status.SOLVED, Status.UNSOLVABLE


@attrs.frozen
class Verdict:
    compiles: bool | None
    error: NotCompilable | None = None
    note: str | None = None


def try_both(space: Space, engine: Contender, limits: Limits) -> Verdict:
    answers = run_both(space, engine, limits)
    if isinstance(answers, Verdict):
        return answers
    python, native = answers
    if python.status not in _FINISHED or native.status not in _FINISHED:
        reason = (native if python.status in _FINISHED else python).reason
        return Verdict(True, note=f"The back ends were not compared, as {engine.label} stopped: {reason}.")
    if contrast := _contrast(python, native, same_path=engine.name in catalog.PATH_ENGINES):
        space.note("backends", f"{engine.label} gives {contrast[0]} in Python, and {contrast[1]} natively")
        return Verdict(True)
    return Verdict(True, note=f"Both back ends give the same answer under {engine.label}.")


def run_both(
    subject: Any, engine: Contender, limits: Limits
) -> tuple[Result[Any, Any], Result[Any, Any]] | Verdict:
    """Python's answer and the native one for `subject.problem`, or the verdict if either fails.

    An exception is a finding only if no mistake found earlier may explain it.
    """
    answers = {}
    for backend in ("native", "python"):
        try:
            answers[backend] = engine(subject.problem, backend=backend, limits=limits)
        except NotCompilable as error:
            return Verdict(False, error)
        except Exception as error:
            if not subject.findings:
                subject.note("error", f"{engine.label} on the {backend} back end fails: {describe(error)}")
            note = f"The back ends were not compared, as {engine.label} failed: {describe(error)}"
            return Verdict(bool(answers) or None, note=note)
    return answers["python"], answers["native"]


def _contrast(a: Result[Any, Any], b: Result[Any, Any], same_path: bool) -> tuple[str, str] | None:
    if a.status is not b.status:
        return a.status.value, b.status.value
    if (same_path or isinstance(a, GameResult) or (a.optimal and b.optimal)) and differ(a.value, b.value):
        return f"the value {number(a.value)}", number(b.value)
    if same_path and a.states != b.states:
        return f"the path {brief(a.actions)}", brief(b.actions)
    return None
