"""What `dp` adds natively: it sweeps an even graph by depth, and replays the best path for its actions."""

from __future__ import annotations

from math import inf, isclose
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.types.infer import States
from searchcore.core.errors import NotCompilable
from searchcore.core.problem import Problem, hook
from searchcore.engines.dp import memo, stages
from searchcore.parts.native.primitives import blame
from searchcore.parts.native.recurrence import best_route
from searchcore.parts.native.replay import disagreement, follow, route_of, to_goal
from searchcore.parts.native.space import Space
from searchcore.parts.native.sweep import Sweep
from searchcore.parts.native.vec import Vec
from searchcore.parts.protocols import EVEN, STOPPED, UNEVEN, Route
from searchcore.parts.python.recurrence import Evaluated
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import NotLoaded, Run

__unchecked__ = True

TRIAL_NODES = 20_000
"""After so many expansions, a depth-first search of a graph that looks even gives way to one by depth."""

LONG_PATH = 30_000
"""From this many steps on, finding a path's actions is worth a kernel of its own."""

_CHECKED_STEPS = 20


def evaluate(run: Run, objective: str) -> Any:
    """Stage by stage if the problem has stages, or turns out to be even; else depth first."""
    if hook(run.problem, "stage"):
        return stages.LOOP(run, mode=objective, given=(run,))
    has_rival = not run.may_compile  # under "auto" Python may answer instead, so the two must agree
    trials = TRIAL_NODES, memo.SAME_ROUNDING if has_rival else TRIAL_NODES
    trial: Evaluated = memo.LOOP(run, mode=objective, given=(run, *trials))
    if trial.ending != EVEN:
        return trial
    if trial.counts[0] >= memo.SAME_ROUNDING:
        run.same_order = False
    try:
        found = _BY_DEPTH(run, mode=objective, given=(run, has_rival))
        if found.ending == STOPPED:
            return trial._replace(ending=STOPPED, counts=found.counts)
        if found.ending != UNEVEN:
            return found
    except NotCompilable:
        pass  # a total on the way to a dead end may overflow forwards, though no total does backwards
    return memo.LOOP(run, mode=objective, given=(run, 0, 0))


def replayed(run: Run, found: Evaluated, maximise: bool) -> Evaluated:
    """A kernel's report as a Python part would have given it, with real paths."""
    problem = run.problem
    starts = States(problem.initial_states())
    if found.ending == STOPPED and found.path and hook(problem, "key"):
        found = found._replace(path=best_route(problem, starts, found.path, maximise).states)
    return found._replace(best=_best_path(problem, run, starts, found, maximise)) if found.best else found


def _best_path(
    problem: Problem[Any, Any], run: Run, starts: States, found: Evaluated, maximise: bool
) -> Route:
    path = _follow(problem, run, starts, found.best, maximise) if len(found.best) > LONG_PATH else None
    expected = -found.value if maximise else found.value
    if not path and not hook(problem, "key"):  # the first step to each state is usually the only one
        path = route_of(*follow(problem.successors, starts[starts.index(found.best[0])], found.best[1:]))
        path = path if path.cost == expected else None
    path = path or best_route(problem, starts, found.best, maximise)
    agrees = path[0] == expected or (type(expected) is float and _is_rounding(problem, path, expected))
    # After a stop, the replay may find a better step between two states than the one being followed.
    agrees = agrees or (found.ending == STOPPED and (path[0] > expected) == maximise)
    if not agrees:
        raise disagreement(problem.successors, "the best path")
    return to_goal(problem, path)


def _is_rounding(problem: Problem[Any, Any], path: Route, expected: float) -> bool:
    """Whether adding in another order explains the difference: large weights may all but cancel."""
    if isclose(path[0], expected, rel_tol=1e-9):
        return True
    sizes = (abs(float(step[2])) for state in path[1][:-1] for step in problem.successors(state))
    return bool(abs(path[0] - expected) <= 1e-9 * sum(size for size in sizes if size != inf))


def _follow(
    problem: Problem[Any, Any], run: Run, starts: States, targets: list[Any], maximise: bool
) -> Route | None:
    """The same natively, or `None` if that kernel is not ready, or its actions are not just Python's."""
    _, head, expected = best_route(problem, starts, targets[: _CHECKED_STEPS + 1], maximise)
    try:
        total, actions, states = _FOLLOW(
            run, problem, States(head[:1]), States(targets), States(expected[:1]), maximise=maximise
        )
    except (NotCompilable, NotLoaded):
        return None
    if repr(tuple(actions[:_CHECKED_STEPS])) != repr(expected):
        return None
    return Route(total, (head[0], *states) if states else tuple(targets), tuple(actions))


def _steps_along(problem: Any, starts: Any, targets: Any, some_action: Any, maximise: bool) -> Any:
    """Take the best step to each target's key in turn: `(weight, actions, states if they may differ)`."""
    space = Space(problem, starts)
    state, total = space.like, space.zero
    like = p.settle("action", some_action[0])
    actions, states = Vec(like), Vec(state)
    for i in range(1, len(targets)):
        wanted = space.key(p.settle("state", targets[i]))
        found, best, best_action, best_child = False, space.zero, like, state
        blame("successors", state)
        for action, child, weight in problem.successors(state):
            child, weight = p.settle("state", child), p.amount("cost", weight)
            if space.key(child) == wanted and (not found or (weight > best if maximise else weight < best)):
                found, best, best_action, best_child = True, weight, p.settle("action", action), child
        if not found:
            p.fault("key() merges states that have different steps")
        state, total = best_child, p.exact("cost", p.add(total, best))
        actions.append(best_action)
        if space.keyed:
            states.append(state)
    return total, actions.as_list(), states.as_list()


_BY_DEPTH: Loop[Any] = Loop(stages.by_stages, Sweep, signed=True)
_FOLLOW = Kernel(_steps_along, signed=True)
