"""An engine with its arguments and a label: searchcore's own, or a user's."""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs

from searchcore.core.errors import InputError
from searchcore.core.problem import Problem
from searchcore.core.result import Result
from searchcore.lab.text import brief
from searchcore.puzzles import registry
from searchcore.puzzles.job import Job, engine_name, taken_by
from searchcore.runtime import catalog

EngineLike = str | Callable[..., Result[Any, Any]] | tuple[Any, Mapping[str, Any]]
"""`"astar"`, `"astar:weight=2"`, `"mine.py:engine"`, a function, or one of those and keyword arguments."""

Engines = EngineLike | Iterable[EngineLike] | Mapping[str, EngineLike]

_SET_BY_CALLER = frozenset({"problem", "game", "csp", "backend", "limits", "observer"})


@attrs.frozen
class Contender:
    """`name` is `None` for an engine that is not searchcore's."""

    label: str
    function: Callable[..., Any]
    name: str | None
    arguments: Mapping[str, Any]

    @classmethod
    def of(cls, engine: EngineLike, label: str | None = None) -> Contender:
        function: Any = engine
        arguments: dict[str, Any] = {}
        if _has_arguments(function):
            function, arguments = function[0], dict(function[1])
        if isinstance(function, str):
            function, written = _parse(function)
            arguments = written | arguments
        if isinstance(function, functools.partial) and not function.args:
            function, arguments = function.func, function.keywords | arguments
        if not callable(function):
            raise InputError(f"an engine is a name or a function, not {brief(function)}")
        called = getattr(function, "__name__", type(function).__name__)
        if engine_name(function):
            known = [name for name in inspect.signature(function).parameters if name not in _SET_BY_CALLER]
            for name in arguments.keys() - known:
                raise InputError(f"{called} has no setting {name!r}; it has {', '.join(known)}")
        settings = ",".join(f"{k}={v if isinstance(v, str) else brief(v, 20)}" for k, v in arguments.items())
        label = label or (f"{called}:{settings}" if settings else called)
        return cls(label, function, engine_name(function), arguments)

    @classmethod
    def several(cls, engines: Engines) -> list[Contender]:
        """From one engine, a collection of them, or a mapping from a label to each."""
        if isinstance(engines, Mapping):
            return [cls.of(engine, label and str(label)) for label, engine in engines.items()]
        listed: Any = engines
        is_one = isinstance(engines, str) or _has_arguments(engines) or not isinstance(engines, Iterable)
        return [cls.of(engine) for engine in ([listed] if is_one else listed)]

    def for_puzzle(self, job: Job, problem: Problem[Any, Any]) -> Contender:
        """With the puzzle's own arguments, such as dp's objective, where none were given."""
        usual = job.default_engine(problem)[1]
        arguments = job.arguments(problem, self.name) if self.name else taken_by(self.function, usual)
        return attrs.evolve(self, arguments={**arguments, **self.arguments})

    @property
    def objective(self) -> str:
        """What its value is: a "min", a "max", a "count", a "sum", or the value of a "game"."""
        if catalog.question_of(self.name) == "game":
            return "game"
        return "count" if self.name == "count_solutions" else self.arguments.get("objective") or "min"

    @property
    def question(self) -> tuple[Any, ...] | None:
        """What its value is the answer to: the objective, and any cap or position. `None` if unknown."""
        if self.name is None and self.arguments.get("objective") is None:
            return None
        return self.objective, self.arguments.get("state" if self.objective == "game" else "max_cost")

    def answers(self, job: Job, problem: Problem[Any, Any]) -> bool:
        """Whether it answers the puzzle's own question, the only one whose answer the puzzle can report."""
        return self.question in (None, Contender.of(job.default_engine(problem)).question)

    def takes(self, keyword: str) -> bool:
        return bool(taken_by(self.function, {keyword: None}))

    @property
    def is_random(self) -> bool:
        """Whether it names a `seed`, which was not given."""
        try:
            return "seed" not in self.arguments and "seed" in inspect.signature(self.function).parameters
        except ValueError:
            return False

    def __call__(self, problem: Problem[Any, Any], **offered: Any) -> Result[Any, Any]:
        """Run it, with those of `backend`, `limits`, `observer` and `seed` that it takes."""
        result = self.function(problem, **(taken_by(self.function, offered) | dict(self.arguments)))
        if not isinstance(result, Result):
            raise InputError(f"{self.label} gave {brief(result, 40)}; an engine gives a searchcore.Result")
        return result


def _has_arguments(engine: Any) -> bool:
    return isinstance(engine, tuple) and len(engine) == 2 and isinstance(engine[1], Mapping)


def _parse(text: str) -> tuple[Any, dict[str, Any]]:
    name, _, settings = text.rpartition(":")
    if "=" not in settings:
        name, settings = text, ""
    return registry.resolve(name) if ":" in name else catalog.engine(name), parse_settings(settings)


def parse_settings(text: str) -> dict[str, Any]:
    """`"width=10,objective=max"` as keyword arguments."""
    settings = {}
    for setting in filter(None, text.split(",")):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"a setting is written name=value, not {setting!r}")
        try:
            settings[key] = ast.literal_eval(value)
        except (ValueError, SyntaxError):
            settings[key] = value
    return settings


def split_names(words: Iterable[str]) -> list[str]:
    """Command-line words as names. Commas separate those that have no settings."""
    return [name for word in words for name in ([word] if "=" in word else word.split(",")) if name]
