"""The engines by name, and which of them apply to a problem."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import searchcore
from searchcore.core.errors import InputError
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Result

PATH_ENGINES = ("bfs", "bidirectional_bfs", "dijkstra", "astar", "ida_star", "greedy", "beam")
ENGINES = (*PATH_ENGINES, "backtrack", "count_solutions", "dp")

_NEEDS = {
    "bidirectional_bfs": ("goals", "predecessors"),
    "greedy": ("heuristic",),
    "beam": ("heuristic",),
}


def engine(name: str) -> Callable[..., Result[Any, Any]]:
    """The engine with this name, imported on first use."""
    if name not in ENGINES:
        raise InputError(f"there is no engine named {name!r}; choose from {', '.join(ENGINES)}")
    return getattr(searchcore, name)  # type: ignore[no-any-return]


def applies(name: str, problem: Problem[Any, Any]) -> bool:
    """Whether the problem has the hooks without which this engine cannot run, or runs blind."""
    return all(hook(problem, needed) for needed in _NEEDS.get(name, ()))


def applicable(
    problem: Problem[Any, Any], default: str | None = None, arguments: Mapping[str, Any] | None = None
) -> list[str]:
    """The engines that answer the same question as `default` does with these arguments.

    With no default, a problem that propagates is for backtracking, and any other for the path engines.
    """
    default = default or default_for(problem)
    objective = (arguments or {}).get("objective")
    if default == "count_solutions" or objective in ("max", "count", "sum"):
        return [default]
    if default in PATH_ENGINES:
        return [name for name in PATH_ENGINES if name == default or applies(name, problem)]
    return [default]


def default_for(problem: Problem[Any, Any]) -> str:
    """The engine for a problem that comes with no advice."""
    return "backtrack" if hook(problem, "propagate") else "astar"
