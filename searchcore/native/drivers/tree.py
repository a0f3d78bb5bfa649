"""The drivers of the backtracking engines."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from searchcore.compiler.primitives import Callback
from searchcore.compiler.types.infer import States
from searchcore.core.errors import NotCompilable
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Result
from searchcore.engines import tree
from searchcore.engines.paths import Path
from searchcore.engines.position import Level
from searchcore.engines.tree import Query
from searchcore.native.drivers.replay import disagreement, replay
from searchcore.parts.native import tree as kernels
from searchcore.parts.native.nodes import SOLVED, STOPPED
from searchcore.parts.native.tally import GAVE_UP, tally
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

_FIND = Kernel(kernels.find)
_GOALS = Kernel(kernels.goals)
_TALLY = Kernel(tally)
_NEVER = 2**63 - 1

AnyProblem = Problem[Any, Any]


def search(problem: AnyProblem, run: Run, query: Query) -> Result[Any, Any]:
    if query.goal == "count":
        return _count(problem, run, query)
    if not (starts := States(problem.initial_states())):
        return tree.found(run, query, (), None, False, None)
    ending, counts, best, deepest = _FIND(run, problem, starts, goal=query.goal, memo=query.memo)
    path = _replayed(problem, starts, best) if best else None
    return tree.found(run, query, counts, path, ending == STOPPED, [state for state, _ in deepest] or None)


def _replayed(problem: AnyProblem, starts: Sequence[Any], pairs: Sequence[Any]) -> Path:
    steps: Callable[[Any], Any] = problem.successors
    if propagate := hook(problem, "propagate"):
        starts = list(map(propagate, starts))

        def steps(state: Any) -> Iterator[tuple[Any, Any, Any]]:
            return ((action, propagate(child), weight) for action, child, weight in problem.successors(state))

    path = replay(steps, starts, pairs)
    if not problem.is_goal(path.states[-1]):
        raise disagreement(problem.is_goal, f"whether {path.states[-1]!r} is a goal")
    return path


def _count(problem: AnyProblem, run: Run, query: Query) -> Result[Any, Any]:
    above, starts = query.branch or ((), tuple(problem.initial_states()))
    if not starts:
        return tree.counted(run, query, (), 0, False, None)
    wanted = min(query.at_most or _NEVER, _NEVER)
    if not (outcome := _quick_count(problem, run, above, starts, wanted)):
        states, places = States([*above, *starts]), array("q", [0, 0] * len(above) + [0, len(starts)])
        ending, counts, count, _, placed, _ = _GOALS(
            run, problem, states, places, (0, 0, 0, 0), wanted, _NEVER, keep=False
        )
    else:
        ending, counts, count, placed = outcome
    stopped = ending == STOPPED
    partial = [*above, *map(problem.propagate, placed)] if stopped else None
    return tree.counted(run, query, counts, count, stopped, partial)


def _quick_count(
    problem: AnyProblem, run: Run, above: Sequence[Any], starts: Sequence[Any], wanted: int
) -> Any:
    """The outcome of `tally`, or `None` if the careful walk is needed."""
    if hook(problem, "key"):  # states can go on changing while their keys repeat
        return None

    def repeats(placed: list[Any]) -> int:
        return int(len({*above, *map(problem.propagate, placed)}) < len(above) + len(placed))

    with suppress(NotCompilable):
        outcome = _TALLY(run, problem, States(starts), wanted, Callback(repeats))
        if outcome[0] != GAVE_UP:
            return outcome
    run.due = 0
    return None


class Batch(NamedTuple):
    """Some goals, and then either a `position` to go on from, or a stop's `partial`, or the end."""

    goals: list[Any]
    counts: Sequence[int]
    position: list[Level] | None
    partial: list[Any] | None


def next_goals(
    run: Run,
    position: Sequence[Level],
    path: Sequence[Any],
    counts: Sequence[int],
    wanted: int,
    patience: int,
) -> Batch:
    """Go on from a position, whose `path` is given. After one goal, look for more only so far."""
    problem, states, places = run.problem, States(path), array("q")
    for children, taken in position:
        start = len(states) - len(path)
        places.extend((start + taken, start + len(children)))
        states += children
    if not states:
        return Batch([], counts, None, None)
    ending, counts, _, goals, rest, resume = _GOALS(
        run, problem, states, places, tuple(counts), wanted, counts[0] + patience, keep=True
    )
    if ending != SOLVED:
        return Batch(goals, counts, None, list(map(problem.propagate, rest)) if ending == STOPPED else None)
    ends = resume[1::2]
    levels = zip([0, *ends], resume[::2], ends, strict=False)
    return Batch(goals, counts, [Level(rest[start:end], first - start) for start, first, end in levels], None)
