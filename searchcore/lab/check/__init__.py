"""Finding the mistakes in a problem by exploring a bounded part of its state space."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from searchcore.core import foreign
from searchcore.core.errors import InputError, ProblemError
from searchcore.core.game import Game, whole_number
from searchcore.core.local import LocalProblem
from searchcore.core.problem import Problem, hook
from searchcore.lab.check.backends import compare_backends
from searchcore.lab.check.games import inspect_game
from searchcore.lab.check.local import inspect_walks
from searchcore.lab.check.report import KINDS, Report
from searchcore.lab.check.rules import inspect_paths
from searchcore.lab.contender import Contender, EngineLike
from searchcore.lab.text import brief
from searchcore.runtime import catalog

_INSPECTORS = (Game, inspect_game), (LocalProblem, inspect_walks), (Problem, inspect_paths)


def check(
    problem: Problem[Any, Any] | LocalProblem[Any, Any] | Game[Any, Any],
    *,
    engine: EngineLike | None = None,
    max_states: int = 2000,
    seconds: float = 10,
    native: bool = True,
    ignore: Iterable[str] = (),
) -> Report:
    """Look for mistakes in a problem. The report gives a small counterexample for each kind that it finds.

    Args:
        problem: A `Problem`, a `LocalProblem` or a `Game`.
        engine: The engine that the problem is meant for. It decides whether negative weights are allowed.
        max_states: The most states to expand.
        seconds: The time that is allowed for exploring, for the tests, and for each back end.
        native: Whether to compile the class for that engine, and compare the back ends.
        ignore: The kinds of finding to leave out.
    """
    problem = foreign.adopt(problem)
    if not isinstance(problem, Problem | LocalProblem | Game):
        raise ProblemError(f"expected an instance of a searchcore.Problem subclass, got {brief(problem)}")
    max_states = whole_number(max_states, "max_states", 1)
    ignored = {ignore} if isinstance(ignore, str) else set(ignore)
    for kind in sorted(ignored - {*KINDS}):
        raise InputError(f"there is no kind of finding named {kind!r}; choose from {', '.join(KINDS)}")
    inspect = next(inspect for kind, inspect in _INSPECTORS if isinstance(problem, kind))
    inspection = inspect(problem, Contender.of(engine or _usual_engine(problem)), max_states, seconds)
    if native:
        compare_backends(inspection)
    return inspection.report(ignored)


def _usual_engine(problem: Any) -> EngineLike:
    if not isinstance(problem, Problem) or not hook(problem, "stage"):
        return catalog.default_for(problem)
    return "dp:objective=max" if hook(problem, "upper_bound") and not hook(problem, "heuristic") else "dp"
