"""Each engine's declaration, and what derives from them: the engines by name, and which suit a problem."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeGuard, TypeVar

from searchcore.core.errors import InputError
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Result

F = TypeVar("F", bound=Callable[..., Result[Any, Any]])


class Declaration(NamedTuple):
    function: Callable[..., Result[Any, Any]]
    question: str
    rank: int
    needs: tuple[str, ...]
    usual: bool


MODULES: list[str] = []
"""The modules that hold engines. `searchcore` lists them, and they are imported when first needed."""

DEFERRED: dict[str, str] = {}
"""Engines whose module is slow to import, and that module. It is imported only if one of them is named."""

ENGINES: list[str]
PATH_ENGINES: list[str]
"""Names, in order of rank."""

_DECLARED: dict[str, Declaration] = {}


def __getattr__(name: str) -> list[str]:
    if name not in ("ENGINES", "PATH_ENGINES"):
        raise AttributeError(name)
    if name == "ENGINES":
        return [*(n for n in _declared() if n not in DEFERRED), *DEFERRED]
    return [n for n, declared in _declared().items() if declared.question == "path"]


@cache
def _declared() -> dict[str, Declaration]:
    for module in MODULES:
        import_module(module)
    return dict(sorted(_DECLARED.items(), key=lambda item: item[1].rank))


def declare(question: str, rank: int, needs: tuple[str, ...] = (), usual: bool = True) -> Callable[[F], F]:
    """Make an engine known, under its function's name, to `solve --engine`, `check`, `compare` and `trace`.

    Engines of one `question` can be compared, and are listed by `rank`. Without the hooks that it `needs`,
    an engine cannot run, or runs blind. One that is not `usual` joins a comparison only if it is named.
    """

    def register(function: F) -> F:
        _DECLARED[function.__name__] = Declaration(function, question, rank, needs, usual)
        _declared.cache_clear()
        return function

    return register


def engine(name: str) -> Callable[..., Result[Any, Any]]:
    """The engine with this name."""
    if name in DEFERRED:
        import_module(DEFERRED[name])
    if name not in (declared := _declared()):
        raise InputError(
            f"there is no engine named {name!r}; choose from {', '.join(__getattr__('ENGINES'))}"
        )
    return declared[name].function


def question_of(name: str | None) -> str | None:
    """The question that the engine with this name declares."""
    return _declared()[name].question if name in _declared() else None


def applies(name: str, problem: object) -> bool:
    """Whether the problem has the hooks that this engine needs."""
    return name not in _declared() or all(hook(problem, needed) for needed in _declared()[name].needs)


def applicable(
    problem: object, default: str | None = None, arguments: Mapping[str, Any] | None = None
) -> list[str]:
    """The engines that answer the same question as `default` does with these arguments."""
    default, declared = default or default_for(problem), _declared()
    if default not in declared or (arguments or {}).get("objective") in ("max", "count", "sum"):
        return [default]
    peers = (name for name in declared if declared[name].question == declared[default].question)
    return [name for name in peers if name == default or (declared[name].usual and applies(name, problem))]


def default_for(problem: object) -> str:
    """The engine for a problem that comes with no advice: one that propagates is for backtracking."""
    if default := getattr(problem, "_default_engine", None):
        return str(default)
    return "backtrack" if hook(problem, "propagate") else "astar"


def kind_of(problem: object) -> type | None:
    """The interface that it implements: `Problem`, or another class that names its `_default_engine`."""
    bases = reversed(type(problem).__mro__)
    return next((cls for cls in bases if cls is Problem or "_default_engine" in vars(cls)), None)


def is_problem(thing: object) -> TypeGuard[Any]:
    """Whether it is a problem of any kind."""
    return isinstance(thing, Problem) or hasattr(type(thing), "_default_engine")
