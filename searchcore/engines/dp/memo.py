"""Memoized depth-first evaluation: the recursion that one would write, on a stack of its own."""

from __future__ import annotations

from itertools import dropwhile
from math import inf
from typing import Any

from searchcore.core.errors import ProblemError
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Event, Result
from searchcore.engines.dp import common
from searchcore.engines.paths import discard
from searchcore.runtime.run import PARTIAL_STATES, Run

TRIES = 3
"""How often a state is searched under a cutoff before it is solved outright, which caps repeated work."""

Plan = tuple[Any, ...]
"""The best way on from a state: `(cost to come, action, next state, its weight, its plan)`."""

_GOAL: Plan = (0,)
_DEAD: Plan = (inf,)
_OPEN: Any = object()


def search(problem: Problem[Any, Any], run: Run, objective: str) -> Result[Any, Any]:
    if objective == "min" or objective == "max":
        return optimise(problem, run, objective == "max")
    return add_up(problem, run, objective == "sum")


def optimise(problem: Problem[Any, Any], run: Run, maximise: bool) -> Result[Any, Any]:
    """The best path.

    With a bound, a state is searched under a *cutoff*: the cost to come that it must beat to improve on the
    best path so far. If it cannot, the memo learns only a floor for it.
    """
    is_goal, successors, observe = problem.is_goal, problem.successors, run.observer
    key, bound = hook(problem, "key"), hook(problem, "upper_bound" if maximise else "heuristic")
    plans: dict[Any, Plan] = {}
    floors: dict[Any, tuple[Any, int]] = {}
    stack: list[tuple[Any, ...]] = []
    expanded = generated = pruned = reopened = 0

    # The start states enter as the steps out of a state that is not there.
    state: Any = None
    steps: Any = iter([(None, start, 0) for start in problem.initial_states()])
    best, cutoff, floor = _DEAD, inf, inf
    while True:
        for action, child, weight in steps:
            generated += 1
            if type(weight) is not int and (weight := common.step_weight(weight, state, maximise)) is None:
                continue
            if observe:
                observe(Event("generate", child, len(stack)))
            cost = -weight if maximise else weight
            name = key(child) if key else child
            plan = plans.get(name)
            if plan is None and is_goal(child):
                plan = _GOAL
                if observe:
                    observe(Event("goal", child, len(stack)))
            if plan is None:
                child_cutoff = inf
                if bound:
                    least, tries = floors.get(name, (None, 0))
                    least = (
                        cost + least if tries else common.floor_through(cost, bound(child), child, maximise)
                    )
                    to_beat = min(cutoff, best[0])
                    if least >= to_beat:
                        floor = min(floor, least)
                        pruned += 1
                        if observe:
                            observe(Event("prune", child, len(stack)))
                        continue
                    reopened += tries > 0
                    if tries < TRIES and to_beat != inf:
                        child_cutoff = to_beat - cost
                stack.append((state, steps, best, cutoff, floor, action, child, weight, name))
                if expanded >= run.due and run.stopped(expanded):
                    counts = expanded, generated, len(plans) + len(floors), pruned, reopened
                    result = _stopped(problem, run, counts, maximise, stack)
                    discard(plans, stack)
                    return result
                expanded += 1
                if observe:
                    observe(Event("expand", child, len(stack) - 1))
                plans[name] = _OPEN
                state, steps, best, cutoff, floor = child, iter(successors(child)), _DEAD, child_cutoff, inf
                break
            if plan is _OPEN:
                raise _cycle(stack, name, child)
            if plan is not _DEAD and cost + plan[0] < best[0]:
                best = (cost + plan[0], action, child, weight, plan)
        else:
            if not stack:
                break
            plan, least = best, floor
            exact = not bound or plan[0] < cutoff or plan[0] <= least
            state, steps, best, cutoff, floor, action, child, weight, name = stack.pop()
            cost = -weight if maximise else weight
            if exact:
                plans[name] = plan
                if plan is not _DEAD and cost + plan[0] < best[0]:
                    best = (cost + plan[0], action, child, weight, plan)
            else:
                del plans[name]
                floors[name] = least, floors.get(name, (None, 0))[1] + 1
                floor = min(floor, cost + least)
            if observe:
                observe(Event("backtrack", child, len(stack)))

    counts = expanded, generated, expanded - reopened, pruned, reopened
    return common.best_result(run, counts, maximise, None if best is _DEAD else _follow(problem, best, key))


def _follow(problem: Problem[Any, Any], plan: Plan, key: Any) -> tuple[Any, tuple[Any, ...], tuple[Any, ...]]:
    """The path that a plan takes from before the start."""
    _, _, start, total, plan = plan
    states, actions = [start], []
    while plan is not _GOAL:
        _, action, child, weight, plan = plan
        if key:
            action, child = _like_step(problem, states[-1], key(child), weight)
        total += weight
        states.append(child)
        actions.append(action)
    return total, tuple(states), tuple(actions)


def _like_step(problem: Problem[Any, Any], state: Any, name: Any, weight: Any) -> tuple[Any, Any]:
    """The real move that matches one that may have been planned from another state with the same key."""
    for action, child, its_weight in problem.successors(state):
        if its_weight == weight and problem.key(child) == name:
            return action, child
    raise ProblemError(f"key() merges {state!r} with a state that has other steps")


def _stopped(
    problem: Problem[Any, Any], run: Run, counts: tuple[int, ...], maximise: bool, stack: list[Any]
) -> Result[Any, Any]:
    """Unwind as if no step were left to try, which gives the best complete path so far."""
    plan = _DEAD
    for _, _, best, _, _, action, child, weight, _ in dropwhile(lambda f: f[2] is _DEAD, reversed(stack)):
        if plan is not _DEAD:
            plan = (plan[0] + (-weight if maximise else weight), action, child, weight, plan)
        if best[0] <= plan[0]:
            plan = best
    path = None if plan is _DEAD else _follow(problem, plan, hook(problem, "key"))
    partial = [frame[-3] for frame in stack[:PARTIAL_STATES]]
    return common.best_result(run, counts, maximise, path, common.start_floor(problem, maximise), partial)


def _cycle(stack: list[Any], name: Any, child: Any) -> ProblemError:
    """Every frame ends with the step being followed: `..., next state, weight, its name`."""
    first = next(depth for depth, frame in enumerate(stack) if frame[-1] == name)
    return common.cycle_error([*(frame[-3] for frame in stack[first:]), child])


def add_up(problem: Problem[Any, Any], run: Run, weighted: bool) -> Result[Any, Any]:
    """The number of paths to a goal or, if `weighted`, the sum of their products of weights."""
    is_goal, successors, observe = problem.is_goal, problem.successors, run.observer
    key = hook(problem, "key")
    totals: dict[Any, Any] = {}
    stack: list[tuple[Any, ...]] = []
    expanded = generated = 0
    reached = False

    state: Any = None
    steps: Any = iter([(None, start, 1) for start in problem.initial_states()])
    total: Any = 0
    while True:
        for _, child, weight in steps:
            generated += 1
            if not weighted:
                weight = 1
            elif type(weight) is not int:
                weight = common.number(weight, state)
            if observe:
                observe(Event("generate", child, len(stack)))
            name = key(child) if key else child
            known = totals.get(name)
            if known is _OPEN:
                raise _cycle(stack, name, child)
            if known is not None:
                total += weight * known
            elif is_goal(child):
                total += weight
                reached = True
                if observe:
                    observe(Event("goal", child, len(stack)))
            else:
                stack.append((state, steps, total, child, weight, name))
                if expanded >= run.due and run.stopped(expanded):
                    total = 0
                    for _, _, so_far, _, weight, _ in reversed(stack):
                        total = so_far + weight * total
                    partial = [frame[-3] for frame in stack[:PARTIAL_STATES]]
                    discard(totals, stack)
                    return common.total_result(run, (expanded, generated, expanded), total, reached, partial)
                expanded += 1
                if observe:
                    observe(Event("expand", child, len(stack) - 1))
                totals[name] = _OPEN
                state, steps, total = child, iter(successors(child)), 0
                break
        else:
            if not stack:
                return common.total_result(run, (expanded, generated, expanded), total, reached)
            known = total
            state, steps, total, child, weight, name = stack.pop()
            totals[name] = known
            total += weight * known
            if observe:
                observe(Event("backtrack", child, len(stack)))
