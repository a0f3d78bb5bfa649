"""The same problem with another heuristic, or with other CSP settings."""

from __future__ import annotations

import copy
import functools
import inspect
from collections.abc import Callable, Container, Iterable, Mapping
from itertools import count
from typing import Any

from searchcore.core import foreign
from searchcore.core.errors import InputError
from searchcore.core.problem import Problem
from searchcore.lab.contender import Contender, parse_settings
from searchcore.puzzles import registry

Heuristic = str | Callable[..., Any]
"""A method's name, `"zero"`, `"file.py:function"`, `function(problem, state)` or `function(state)`."""

Orderings = bool | str | Mapping[str, Any] | Iterable[str | Mapping[str, Any]]

_BLIND = ("bfs", "bidirectional_bfs", "dijkstra", "count_solutions")


def uses_heuristic(engine: Contender) -> bool:
    if engine.name in ("backtrack", "dp"):
        return bool(engine.arguments.get("objective", "min" if engine.name == "dp" else None) == "min")
    return engine.name not in _BLIND


def named_heuristics(heuristics: Mapping[str, Heuristic] | Iterable[Heuristic]) -> dict[str, Heuristic]:
    if isinstance(heuristics, Mapping):
        return dict(heuristics)
    named: dict[str, Heuristic] = {}
    for h in [heuristics] if isinstance(heuristics, str) or callable(heuristics) else heuristics:
        named[unused(h if isinstance(h, str) else getattr(h, "__name__", type(h).__name__), named)] = h
    return named


def unused(label: str, taken: Container[str]) -> str:
    """The label, with a number after it if it is taken."""
    return next(name for n in count(1) if (name := label + f" ({n})" * (n > 1)) not in taken)


def _zero(problem: Any, state: Any) -> int:
    return 0


def heuristic_function(problem: Problem[Any, Any], heuristic: Heuristic) -> Any:
    """What to put in a class's body under the name `heuristic`."""
    if isinstance(heuristic, str) and ":" not in heuristic:
        owner = type(foreign.original(problem))
        if callable(getattr(owner, heuristic, None)):
            return inspect.getattr_static(owner, heuristic)
        if heuristic == "zero":
            return _zero
        raise InputError(f"{owner.__name__} has no method {heuristic!r} to use as a heuristic")
    function = registry.resolve(heuristic) if isinstance(heuristic, str) else heuristic
    if not callable(function):
        raise InputError(f"a heuristic is a method's name or a function, not {type(function).__name__}")
    return function


def with_heuristic(problem: Problem[Any, Any], heuristic: Heuristic) -> Problem[Any, Any]:
    """A copy whose class overrides `heuristic`, so that it compiles like any other."""
    if isinstance(problem, foreign.Foreign):
        if isinstance(heuristic, str) and callable(getattr(problem.source, heuristic, None)):
            return foreign.guided(problem, heuristic)
        if _takes_problem(function := heuristic_function(problem, heuristic)):
            return foreign.guided(problem, function)
    twin, function = copy.copy(problem), heuristic_function(problem, heuristic)
    object.__setattr__(twin, "__class__", _subclass(problem.__class__, function))
    return twin


def _takes_problem(function: Any) -> bool:
    return sum(p.default is p.empty for p in inspect.signature(function).parameters.values()) >= 2


@functools.lru_cache(maxsize=64)
def _subclass(base: Any, function: Any) -> type:
    method = function
    if not isinstance(function, staticmethod | classmethod):
        if not _takes_problem(function):
            method = staticmethod(function)
        elif not inspect.isfunction(function):
            method = functools.partialmethod(function)
    body = {"heuristic": method, "__slots__": (), "__module__": base.__module__}
    return type(base.__name__, (base,), body)


def csp_settings(problem: Problem[Any, Any], orderings: Orderings) -> list[dict[str, Any]]:
    """The changes to try. `True` is the problem as it is, and then one setting changed at a time."""
    if not orderings:
        return [{}]
    from searchcore import csp

    if not isinstance(problem, csp.CSP):
        raise InputError(f"orderings are for a searchcore.csp.CSP, and {type(problem).__name__} is not one")
    if orderings is not True:
        items = [orderings] if isinstance(orderings, str | Mapping) else orderings
        listed = [parse_settings(item) if isinstance(item, str) else dict(item) for item in items]
        for settings in listed:
            problem.using(**settings)
        return listed
    choices = {
        "variable_order": csp.VARIABLE_ORDERS,
        "value_order": csp.VALUE_ORDERS,
        "inference": csp.INFERENCES,
    }
    now = problem.settings
    return [{}, *({name: choice} for name in choices for choice in choices[name] if choice != now[name])]


def words(settings: Mapping[str, Any]) -> list[str]:
    """Changed settings, for a label."""
    return [f"{name}={value}" for name, value in settings.items()]
