"""Finding the mistakes in a problem by exploring a bounded part of its state space."""

from __future__ import annotations

from collections.abc import Iterable
from time import perf_counter
from typing import Any

from searchcore.core import foreign
from searchcore.core.errors import InputError, ProblemError
from searchcore.core.game import Game
from searchcore.core.limits import Limits
from searchcore.core.local import LocalProblem
from searchcore.core.problem import Problem, hook
from searchcore.lab.check import rules
from searchcore.lab.check.backends import Verdict, try_both
from searchcore.lab.check.futures import Futures
from searchcore.lab.check.games import check_game
from searchcore.lab.check.local import check_local
from searchcore.lab.check.report import KINDS, Coverage, Report
from searchcore.lab.check.snapshot import attributes
from searchcore.lab.check.space import Space
from searchcore.lab.contender import Contender, EngineLike
from searchcore.lab.text import brief
from searchcore.runtime import catalog

_ENGINE_NODES_A_STATE = 25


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
    if not isinstance(max_states, int) or max_states < 1:
        raise InputError(f"max_states must be a whole number, 1 or more, not {max_states!r}")
    ignored = {ignore} if isinstance(ignore, str) else set(ignore)
    for kind in sorted(ignored - {*KINDS}):
        raise InputError(f"there is no kind of finding named {kind!r}; choose from {', '.join(KINDS)}")
    if isinstance(problem, LocalProblem | Game):
        contender = Contender.of(engine or catalog.default_for(problem))
        check_kind = check_game if isinstance(problem, Game) else check_local
        return check_kind(problem, contender, max_states, seconds, native, ignored)
    limits = Limits(seconds=seconds, nodes=max_states * _ENGINE_NODES_A_STATE)
    contender = Contender.of(engine or _usual_engine(problem))

    space = Space(problem, propagates=contender.name in ("backtrack", "count_solutions"))
    notes = _inspect(space, max_states, seconds, contender.arguments.get("objective"))
    if contender.name not in ("dp", "anytime_beam"):
        rules.weights(space)
    verdict = try_both(space, contender, limits) if native else Verdict(None)

    goals = len(space.where(lambda node: node.goal))
    complete = bool(space.nodes) and not space.where(lambda node: node.edges is None)
    return Report(
        type(foreign.original(problem)).__name__,
        tuple(space.findings[kind] for kind in KINDS if kind in space.findings and kind not in ignored),
        Coverage(len(space.nodes), space.steps, goals, complete),
        verdict.compiles,
        verdict.error,
        (*notes, verdict.note) if verdict.note else tuple(notes),
    )


def _usual_engine(problem: Problem[Any, Any]) -> EngineLike:
    if not hook(problem, "stage"):
        return catalog.default_for(problem)
    return "dp:objective=max" if hook(problem, "upper_bound") and not hook(problem, "heuristic") else "dp"


def _inspect(space: Space, max_states: int, seconds: float, objective: str | None) -> list[str]:
    """Explore, and apply the rules. The result says what could not be tested."""
    before = attributes(foreign.original(space.problem))
    space.deadline = perf_counter() + seconds
    space.explore(max_states)
    if "mutated" in space.findings:
        return ["Little else can be tested until states stay as they are."]
    late = perf_counter() > space.deadline
    space.deadline = perf_counter() + seconds
    futures = Futures(space)
    rules.hashes(space)
    rules.heuristic(space, futures)
    rules.reverse_heuristic(space)
    rules.upper_bound(space, futures)
    rules.keys(space, futures)
    rules.goals(space)
    rules.predecessors(space)
    rules.propagate(space)
    rules.stages(space, futures, objective)
    rules.steadiness(space)
    for name, now in attributes(foreign.original(space.problem)).items():
        if before.get(name) not in (None, now):  # filling in an attribute that was None is only caching
            space.note("impure", f"the methods change the problem's attribute {name!r}")

    notes = ["The time ran out before all the tests had run."] * (late or perf_counter() > space.deadline)
    if not space.where(lambda node: node.goal):
        notes.append("No goal was reached, so nothing was tested against one; try a smaller instance too.")
    return notes
