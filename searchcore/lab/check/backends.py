"""Whether a class compiles, and whether the two back ends then give one answer."""

from __future__ import annotations

from typing import Any

from searchcore.core.errors import NotCompilable
from searchcore.core.game import GameResult
from searchcore.core.local import LocalProblem
from searchcore.core.result import Result, Status
from searchcore.lab.check.inspection import Inspection
from searchcore.lab.text import brief, differ, number
from searchcore.puzzles.registry import describe
from searchcore.runtime import catalog

_FINISHED = Status.SOLVED, Status.UNSOLVABLE


def compare_backends(inspection: Inspection) -> None:
    """An exception is a finding only if no mistake found earlier may explain it."""
    label, answers = inspection.engine.label, {}
    for backend in ("native", "python"):
        try:
            answers[backend] = inspection.engine(
                inspection.problem, backend=backend, limits=inspection.limits
            )
        except NotCompilable as error:
            inspection.compiles, inspection.not_compilable = False, error
            return
        except Exception as error:
            if not inspection.findings:
                inspection.note("error", f"{label} on the {backend} back end fails: {describe(error)}")
            inspection.notes.append(f"The back ends were not compared, as {label} failed: {describe(error)}")
            return
        inspection.compiles = True
    python, native = answers["python"], answers["native"]
    if stopped := [answer for answer in (python, native) if answer.status not in _FINISHED]:
        inspection.notes.append(f"The back ends were not compared, as {label} stopped: {stopped[0].reason}.")
    elif contrast := _contrast(inspection, python, native):
        inspection.note("backends", f"{label} gives {contrast[0]} in Python, and {contrast[1]} natively")
    else:
        inspection.notes.append(f"Both back ends give the same answer under {label}.")


def _contrast(inspection: Inspection, a: Result[Any, Any], b: Result[Any, Any]) -> tuple[str, str] | None:
    """Within a budget, a game or a local search takes one course, and so must give one value."""
    if a.status is not b.status:
        return a.status.value, b.status.value
    same_path = inspection.engine.name in catalog.PATH_ENGINES
    same_course = same_path or isinstance(a, GameResult) or isinstance(inspection.problem, LocalProblem)
    if (same_course or (a.optimal and b.optimal)) and differ(a.value, b.value):
        return f"the value {number(a.value)}", number(b.value)
    if same_path and a.states != b.states:
        return f"the path {brief(a.actions)}", brief(b.actions)
    return None
