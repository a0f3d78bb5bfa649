"""Each engine's declaration, and what derives from them: the engines by name, and which suit a problem."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from searchcore.core.errors import InputError
from searchcore.core.problem import hook
from searchcore.core.result import Result

F = TypeVar("F", bound=Callable[..., Result[Any, Any]])


class Declaration(NamedTuple):
    function: Callable[..., Result[Any, Any]]
    question: str
    rank: int
    needs: tuple[str, ...]
    usual: bool


DECLARED: dict[str, Declaration] = {}
ENGINES: list[str] = []
PATH_ENGINES: list[str] = []
"""Names, in order of rank. `searchcore` imports every engine, so these are whole before they are read."""


def declare(question: str, rank: int, needs: tuple[str, ...] = (), usual: bool = True) -> Callable[[F], F]:
    """Make an engine known, under its function's name, to `solve --engine`, `check`, `compare` and `trace`.

    Engines of one `question` can be compared, and are listed by `rank`. Without the hooks that it `needs`,
    an engine cannot run, or runs blind. One that is not `usual` joins a comparison only if it is named.
    """

    def register(function: F) -> F:
        DECLARED[function.__name__] = Declaration(function, question, rank, needs, usual)
        ENGINES[:] = sorted(DECLARED, key=lambda name: DECLARED[name].rank)
        PATH_ENGINES[:] = [name for name in ENGINES if DECLARED[name].question == "path"]
        return function

    return register


def engine(name: str) -> Callable[..., Result[Any, Any]]:
    """The engine with this name."""
    if name not in ENGINES:
        raise InputError(f"there is no engine named {name!r}; choose from {', '.join(ENGINES)}")
    return DECLARED[name].function


def applies(name: str, problem: object) -> bool:
    """Whether the problem has the hooks that this engine needs."""
    return name not in DECLARED or all(hook(problem, needed) for needed in DECLARED[name].needs)


def applicable(
    problem: object, default: str | None = None, arguments: Mapping[str, Any] | None = None
) -> list[str]:
    """The engines that answer the same question as `default` does with these arguments."""
    default = default or default_for(problem)
    if default not in DECLARED or (arguments or {}).get("objective") in ("max", "count", "sum"):
        return [default]
    peers = (name for name in ENGINES if DECLARED[name].question == DECLARED[default].question)
    return [name for name in peers if name == default or (DECLARED[name].usual and applies(name, problem))]


def default_for(problem: object) -> str:
    """The engine for a problem that comes with no advice: one that propagates is for backtracking."""
    return "backtrack" if hook(problem, "propagate") else "astar"
