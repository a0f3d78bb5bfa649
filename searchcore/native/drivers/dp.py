"""The driver of `dp`."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, isclose
from typing import Any, NamedTuple

from searchcore.compiler.primitives import Callback
from searchcore.compiler.types.infer import States
from searchcore.core.errors import NotCompilable, ProblemError
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Result
from searchcore.engines.dp import common
from searchcore.engines.paths import plain
from searchcore.native.drivers.paths import key_range
from searchcore.native.drivers.replay import disagreement
from searchcore.parts.native.dp.follow import follow
from searchcore.parts.native.dp.memo import memo
from searchcore.parts.native.dp.recurrence import CYCLE, EVEN, FINISHED, STOPPED, UNEVEN
from searchcore.parts.native.dp.stages import stages
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

TRIAL_NODES = 20_000
"""After so many expansions, a depth-first search of a graph that looks even gives way to one by depth."""

LONG_PATH = 30_000
"""From this many steps on, finding a path's actions is worth a kernel of its own."""

_MEMO, _STAGES, _FOLLOW = (Kernel(kernel, signed=True) for kernel in (memo, stages, follow))
_CHECKED_STEPS = 20
_NO_FLOOR = 2**63 - 1

Path = tuple[Any, tuple[Any, ...], tuple[Any, ...]]


class _Outcome(NamedTuple):
    ending: int
    counts: tuple[int, ...]
    value: Any
    reached: bool
    best: list[Any]
    partial: list[Any]
    floor: Any = -inf


def dp(problem: Problem[Any, Any], run: Run, objective: str) -> Result[Any, Any]:
    adds, maximise = objective in ("count", "sum"), objective == "max"
    starts = States(problem.initial_states())
    found = _search(problem, run, starts, objective) if starts else _Outcome(FINISHED, (), 0, False, [], [])
    key = hook(problem, "key")
    if found.ending == CYCLE:
        names = list(map(key, found.partial)) if key else found.partial
        raise common.cycle_error(found.partial[names.index(names[-1]) :])

    partial: Sequence[Any] | None = None if found.ending == FINISHED else found.partial
    if partial and key:
        partial = _replay(problem, starts, partial, maximise)[1]
    if adds:
        return common.total_result(run, found.counts, found.value, found.reached, partial)
    path = _best_path(problem, run, starts, found, maximise) if found.best else None
    floor = None if partial is None else max(found.floor, common.start_floor(problem, maximise))
    return common.best_result(run, found.counts, maximise, path, floor, partial)


def _search(problem: Problem[Any, Any], run: Run, starts: States, objective: str) -> _Outcome:
    """Stage by stage if the problem has stages, or turns out to be even; else depth first."""
    arguments = (
        run,
        problem,
        starts,
        key_range(problem),
        Callback(lambda state: _object(problem, state, objective)),
    )

    def by_stages() -> _Outcome:
        ending, counts, value, reached, best, goal, partial, floor = _STAGES(*arguments, objective=objective)
        return _Outcome(
            ending, counts, value, reached, best + goal, partial, -inf if floor == -_NO_FLOOR else floor
        )

    if hook(problem, "stage"):
        return by_stages()
    trial = _Outcome(*_MEMO(*arguments, TRIAL_NODES, objective=objective))
    if trial.ending != EVEN:
        return trial
    try:
        found = by_stages()
        if found.ending == STOPPED:
            return trial._replace(ending=STOPPED, counts=found.counts)
        if found.ending != UNEVEN:
            return found
    except NotCompilable:
        pass  # a total on the way to a dead end may overflow forwards, though no total does backwards
    return _Outcome(*_MEMO(*arguments, 0, objective=objective))


def _object(problem: Problem[Any, Any], state: Any, objective: str) -> int:
    """Raise the error that the Python engine has for this state, if it has one."""
    maximise, optimises = objective == "max", objective in ("min", "max")
    if optimises and (bound := hook(problem, "upper_bound" if maximise else "heuristic")):
        common.floor_through(0, bound(state), state, maximise)
    stage = hook(problem, "stage")
    for _, child, weight in problem.successors(state):
        if objective == "sum":
            common.number(weight, state)
        elif optimises and common.step_weight(weight, state, maximise) is None:
            continue
        if stage and not problem.is_goal(child) and not stage(child) > stage(state):
            raise common.stage_error(state, stage(state), child, stage(child))
    return 0


def _best_path(problem: Problem[Any, Any], run: Run, starts: States, found: _Outcome, maximise: bool) -> Path:
    path = _follow(problem, run, starts, found.best, maximise) if len(found.best) > LONG_PATH else None
    path = path or _replay(problem, starts, found.best, maximise)
    expected = -found.value if maximise else found.value
    agrees = path[0] == expected or (type(expected) is float and _is_rounding(problem, path, expected))
    # After a stop, the replay may find a better step between two states than the one being followed.
    agrees = agrees or (found.ending == STOPPED and (path[0] > expected) == maximise)
    if not agrees or not problem.is_goal(path[1][-1]):
        raise disagreement(problem.successors, "the best path")
    return path


def _is_rounding(problem: Problem[Any, Any], path: Path, expected: float) -> bool:
    """Whether adding in another order explains the difference: large weights may all but cancel."""
    if isclose(path[0], expected, rel_tol=1e-9):
        return True
    sizes = (abs(float(step[2])) for state in path[1][:-1] for step in problem.successors(state))
    return bool(abs(path[0] - expected) <= 1e-9 * sum(size for size in sizes if size != inf))


def _replay(problem: Problem[Any, Any], starts: States, targets: Sequence[Any], maximise: bool) -> Path:
    """The real path through the targets, or through states with their keys, by the best step each time."""
    key = hook(problem, "key")
    state = starts[starts.index(targets[0])]
    total: Any = 0
    states, actions = [state], []
    for target in targets[1:]:
        name, best = key(target) if key else target, None
        for action, child, weight in problem.successors(state):
            if (key(child) if key else child) == name:
                weight = weight if type(weight) is int else plain(weight)
                if best is None or (weight > best[2] if maximise else weight < best[2]):
                    best = action, child, weight
        if best is None:
            if key:
                raise ProblemError(f"key() merges {state!r} with a state that has other steps")
            raise disagreement(problem.successors, f"the steps from {state!r}")
        state, total = best[1], total + best[2]
        states.append(state)
        actions.append(best[0])
    return total, tuple(states), tuple(actions)


def _follow(
    problem: Problem[Any, Any], run: Run, starts: States, targets: list[Any], maximise: bool
) -> Path | None:
    """The same natively, or `None` if the actions do not compile to just what Python gives."""
    _, head, expected = _replay(problem, starts, targets[: _CHECKED_STEPS + 1], maximise)
    run.may_compile = True
    try:
        total, actions, states = _FOLLOW(
            run, problem, States(head[:1]), States(targets), States(expected[:1]), maximise=maximise
        )
    except NotCompilable:
        return None
    if repr(tuple(actions[:_CHECKED_STEPS])) != repr(expected):
        return None
    return total, (head[0], *states) if states else tuple(targets), tuple(actions)
