"""The actions of a long path, found by a kernel of their own where replaying it in Python would be slow.

A search leaves actions out, since they need not compile and are seldom wanted. Python always replays the
first steps. That times the rest, and shows whether compiled code gives the same actions.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from time import perf_counter
from typing import Any
from weakref import WeakKeyDictionary

from searchcore.compiler.types.infer import States
from searchcore.core.costs import plain
from searchcore.core.errors import NotCompilable
from searchcore.parts.native.replay import replay, to_goal
from searchcore.parts.protocols import Route
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Halted, NotLoaded, Run

CHECKED_STEPS = 200

_DEAR_STEP_SECONDS = 4e-6
"""Below this, making Python objects of the actions would take most of what the kernel saves."""
_LOAD_SECONDS, _COMPILE_SECONDS = 0.05, 0.5

_owed: WeakKeyDictionary[type, float | None] = WeakKeyDictionary()
"""For each class, the time that its long replays come to. None if its actions must be left to Python."""


def long_route(run: Run, problem: Any, starts: Sequence[Any], pairs: Sequence[tuple[Any, Any]]) -> Route:
    """The path to a goal through these `(state, cost so far)` pairs."""
    started = perf_counter()
    head = replay(problem.successors, starts, pairs[: CHECKED_STEPS + 1])
    pace, owed = (perf_counter() - started) / CHECKED_STEPS, _owed.get(type(problem), 0.0)
    route = None
    if owed is not None and pace >= _DEAR_STEP_SECONDS:
        _owed[type(problem)] = owed = owed + pace * len(pairs)
        if owed >= _LOAD_SECONDS:
            with suppress(NotLoaded, Halted):
                route = _natively(run, problem, head, pairs, may_compile=owed >= _COMPILE_SECONDS)
                _owed[type(problem)] = owed if route else None
    return to_goal(problem, route or replay(problem.successors, starts, pairs))


def _natively(run: Run, problem: Any, head: Route, pairs: Any, may_compile: bool) -> Route | None:
    """None if the actions do not compile, or if copies of them would not do."""
    again = replay(problem.successors, head.states[:1], pairs[: CHECKED_STEPS + 1])
    if not all(map(_may_be_copied, head.actions, again.actions)):
        return None
    own = Run(problem, None, None)
    own.may_compile, own.compiles = may_compile, None if may_compile else {}
    states = States([state for state, _ in pairs])
    try:
        cost, actions = _ACTIONS(own, problem, states, [cost for _, cost in pairs])
    except NotCompilable:
        return None
    finally:
        run.compile_seconds += own.compile_seconds
    if len(actions) + 1 < len(states) or repr(actions[:CHECKED_STEPS]) != repr(list(head.actions)):
        return None
    return Route(plain(cost), (*head.states, *states[CHECKED_STEPS + 1 :]), tuple(actions))


def _may_be_copied(action: Any, again: Any) -> bool:
    """Whether it is made afresh at each step, or else is a plain value."""
    if isinstance(action, tuple):
        return all(map(_may_be_copied, action, again))
    if type(action) in (list, dict) and action is not again:
        return all(map(_may_be_copied, *(x.values() if type(x) is dict else x for x in (action, again))))
    return type(action) in (int, float, bool, str, bytes, type(None)) or isinstance(action, Enum)


def _actions_along(problem: Any, states: Any, costs: Any) -> tuple[Any, list[Any]]:
    """It gives fewer actions than there are steps if it finds no way on."""
    cost, actions = 0, []
    for at in range(1, len(states)):
        for action, child, weight in problem.successors(states[at - 1]):
            if child == states[at] and cost + weight == costs[at]:
                cost += weight
                actions.append(action)
                break
        else:
            break
    return cost, actions


_ACTIONS = Kernel(_actions_along)
