"""Breadth-first search from both ends."""

from __future__ import annotations

from typing import Any

from searchcore.core.costs import cost_cap, exceeds
from searchcore.core.errors import ProblemError
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S
from searchcore.core.result import Backend, Observer, Result
from searchcore.engines.paths import bfs
from searchcore.engines.paths.results import fitted, path_result
from searchcore.parts.protocols import EXHAUSTED, SOLVED, STOPPED, Outcome
from searchcore.parts.python.sides import Sides
from searchcore.runtime.catalog import declare
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run

_PATIENCE = 8
"""The narrower side grows, unless it has done this many times the other's work: it may be endless."""


@declare("path", rank=20, needs=("goals", "predecessors"))
def bidirectional_bfs(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Result[S, A]:
    """A path of the fewest steps, found by growing the smaller side by a whole layer until they meet.

    The problem needs `goals` and `predecessors`; its `key` is ignored. `value` and `optimal` are as in
    `bfs`, which takes over under a `max_cost` if the weights turn out to differ.
    """
    check_reversible("bidirectional_bfs", problem)
    return _RUNNER(problem, backend, limits, observer, cost_cap(max_cost))


def from_both_ends(sides: Sides, cap: Any) -> Outcome:
    """The outcome is `optimal` if every weight was the same, even where there is no path."""
    steps = forwards = backwards = 0
    while not sides.met and sides.width(False) and sides.width(True) and _fits(sides, steps, cap):
        ahead, behind = sides.width(False), sides.width(True)
        if behind < ahead:
            backward = backwards <= _PATIENCE * (forwards + ahead)
        else:
            backward = forwards > _PATIENCE * (backwards + behind)
        forwards, backwards = (forwards, backwards + behind) if backward else (forwards + ahead, backwards)
        sides.turn_to(backward)
        steps += 1
        while sides.pop():
            if sides.stopped():
                return Outcome(SOLVED if sides.met and _fits(sides, steps, cap) else STOPPED)
            for state, _ in sides.children(False):
                if not sides.met and sides.push(state):
                    sides.meet(state)
    return Outcome(SOLVED if sides.met and _fits(sides, steps, cap) else EXHAUSTED, optimal=sides.is_even())


def check_reversible(engine: str, problem: object) -> None:
    if not (callable(getattr(problem, "goals", None)) and callable(getattr(problem, "predecessors", None))):
        raise ProblemError(
            f"{engine} needs {type(problem).__name__} to define goals() and predecessors(state)"
        )


def _fits(sides: Sides, steps: int, cap: Any) -> bool:
    """Whether a path of so many steps is known to be within the cap."""
    return cap is None or (sides.is_even() and not exceeds(steps * sides.step_weight(), cap))


def _solve(run: Run, cap: Any) -> Result[Any, Any]:
    counts, (ending, path, even, _) = _LOOP(run, fitted(run, cap))
    if cap is not None and ending == EXHAUSTED and not even:
        return bfs.solve(run, cap)
    return path_result(run, cap, counts, (ending, path, even, None))


_LOOP = Loop(from_both_ends, Sides, path=True)
_RUNNER = Runner(_solve)
