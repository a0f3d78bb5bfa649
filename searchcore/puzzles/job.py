"""A puzzle with its options chosen: reading its instances, and solving one the way it asks."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, TypeGuard, cast

import attrs

from searchcore.core.errors import InputError, SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem
from searchcore.core.result import Result, Status
from searchcore.puzzles.answers import Settled
from searchcore.puzzles.plugins import Puzzle
from searchcore.puzzles.source import Source
from searchcore.runtime import catalog

Item = Problem[Any, Any] | Sequence[Problem[Any, Any]] | InputError

_EXTRAS = {"threads": 1, "on_improve": None}
"""A puzzle's `solve` gets these only if it names them: one that takes any keyword may pass them all on."""


class Job:
    """`options` may leave out those that keep their defaults. `engine` is the user's choice, if any."""

    engine: str | None = None

    def __init__(self, puzzle: Puzzle, options: Mapping[str, Any] | None = None) -> None:
        self.puzzle = puzzle
        self.options = {option.name: _default(option) for option in puzzle.options} | dict(options or {})

    def call(self, function: Callable[..., Any], *args: Any, **offered: Any) -> Any:
        """Call one of the puzzle's functions, with those options and `offered` values that it names."""
        return function(*args, **taken_by(function, self.options | offered, len(args)))

    def items(self, source: Source | None = None) -> Iterator[Item]:
        """What the reader yields, chunks included; the example if there is no source.

        An `InputError` is raised if the reader gives up, or finds no instance.
        """
        puzzle = self.puzzle
        if source is None:
            if not isinstance(puzzle.example, str):
                yield puzzle.example
                return
            source = Source.from_text(puzzle.example)
            source.is_example = True
        if puzzle.read is None:
            raise InputError(f"{puzzle.name} reads no files; give it a reader with searchcore.Puzzle")
        empty, asks = True, self.engine and "engine" in _named(puzzle.read)
        try:
            found = self.call(puzzle.read, source, **({"engine": self.engine} if asks else {}))
            for item in [found] if catalog.is_problem(found) else found:
                empty = False
                yield _checked(item, source)
        except InputError as error:
            raise source._placed(error) from error.__cause__
        if empty:
            raise source.error(f"found no {puzzle.name} puzzle in it")

    def problems(self, source: Source | None = None) -> Iterator[Problem[Any, Any] | InputError]:
        """The instances one at a time. An error that ends the file comes last."""
        try:
            for item in self.items(source):
                yield from item if is_chunk(item) else [cast(Any, item)]
        except InputError as error:
            yield error

    def default_engine(self, problem: Problem[Any, Any]) -> tuple[str, dict[str, Any]]:
        """The name of the puzzle's own choice of engine for this problem, and its keyword arguments."""
        choice = self.puzzle.engine
        if choice == "astar" and catalog.kind_of(problem) not in (Problem, None):  # the puzzle has not chosen
            choice = catalog.default_for(problem)
        plan = self.call(choice, problem) if callable(choice) and not engine_name(choice) else choice
        name, arguments = plan if isinstance(plan, tuple) else (plan, {})
        return engine_name(name) or name, dict(arguments)

    def engines(self, problem: Problem[Any, Any]) -> list[str]:
        """The names of the engines that answer the puzzle's question about this problem."""
        default, arguments = self.default_engine(problem)
        listed = self.puzzle.engines
        if listed is None or default == "count_solutions":
            return catalog.applicable(problem, default, arguments)
        return [name for name in listed if name == default or catalog.applies(name, problem)]

    def arguments(self, problem: Problem[Any, Any], engine: str) -> dict[str, Any]:
        """The puzzle's keyword arguments, as far as the named engine takes them."""
        default, arguments = self.default_engine(problem)
        if engine == default or not arguments:
            return arguments
        taken, objective = taken_by(catalog.engine(engine), arguments), arguments.get("objective")
        if objective not in (None, "min") and "objective" not in taken:
            raise InputError(f"{engine} cannot find the {objective!r} that {self.puzzle.name} asks for")
        return taken

    def reporter(self, problem: Problem[Any, Any], engine: str | None) -> Job:
        """What reports that engine's result. A puzzle that shows an optimum leaves a count to a bare job."""
        if engine != "count_solutions" or engine in (self.puzzle.engines or ()):
            return self
        default, arguments = self.default_engine(problem)
        arranges = catalog.question_of(default) in ("arrangement", "count") and not arguments.get("objective")
        return self if arranges else Job(Puzzle(self.puzzle.name))

    def unsolvable(self, problem: Problem[Any, Any]) -> str | None:
        """Why the problem has no solution, if the puzzle knows without searching."""
        if isinstance(problem, Settled):
            return problem.obstacle
        return self.call(self.puzzle.unsolvable, problem) if self.puzzle.unsolvable else None

    def takes(self, problem: Problem[Any, Any], engine: str | None = None) -> frozenset[str]:
        """The keywords that the named engine, or the puzzle's own way, names: `threads`, for example."""
        if engine is None and self.puzzle.solve is not None:
            return _named(self.puzzle.solve).difference(self.options)
        return _named(catalog.engine(engine or self.default_engine(problem)[0]))

    def solve(
        self,
        problem: Problem[Any, Any],
        engine: str | None = None,
        backend: str = "auto",
        limits: Limits | None = None,
        **extras: Any,
    ) -> Result[Any, Any]:
        """The result of the named engine, or of the puzzle's own way, with those `extras` that it `takes`."""
        try:
            if reason := self.unsolvable(problem):
                counting = (engine or self.default_engine(problem)[0]) == "count_solutions"
                return Result(Status.UNSOLVABLE, 0 if counting else None, optimal=counting, reason=reason)
            if isinstance(problem, Settled):
                value = problem.value
                return Result(Status.SOLVED, value, solution=problem.answer, optimal=True, bound=value)
            if engine is None and self.puzzle.solve is not None:
                named = self.takes(problem)
                offered = {name: extras.get(name, usual) for name, usual in _EXTRAS.items() if name in named}
                offered |= {"backend": backend, "limits": limits, "executor": extras.get("executor")}
                return self.call(self.puzzle.solve, problem, **offered)  # type: ignore[no-any-return]
            default, arguments = self.default_engine(problem)
            if default == "count_solutions" and engine not in (None, default):
                raise InputError(f"{engine} cannot count solutions; use {default}, or leave out --engine")
            if engine is None:
                engine = default
            else:
                arguments = self.arguments(problem, engine)
            function = catalog.engine(engine)
            return function(
                problem, backend=backend, limits=limits, **(taken_by(function, extras) | arguments)
            )
        except SearchStopped as stopped:
            return attrs.evolve(stopped.result, value=None, solution=None)

    def answer(self, problem: Problem[Any, Any], result: Result[Any, Any]) -> tuple[Any, Any, Any]:
        """The value, the solution and the bound to report."""
        if self.puzzle.answer is None or not has_answer(result):
            return result.value, result.solution, result.bound
        value, solution, *bound = self.call(self.puzzle.answer, problem, result)
        # A bound is in the units of the engine's value, which the puzzle may have changed.
        return value, solution, bound[0] if bound else result.bound if value == result.value else None


def is_chunk(item: Item) -> TypeGuard[Sequence[Problem[Any, Any]]]:
    return not (catalog.is_problem(item) or isinstance(item, InputError))


def has_answer(result: Result[Any, Any]) -> bool:
    """Whether there is something to show: a solution, or the best one found before a stop."""
    return result.value is not None and result.status is not Status.UNSOLVABLE


def engine_name(engine: object) -> str | None:
    """The name of one of searchcore's engines, where a puzzle gives the function itself."""
    name = getattr(engine, "__name__", None)
    return name if name in catalog.ENGINES and catalog.engine(name) is engine else None


def taken_by(function: Callable[..., Any], values: Mapping[str, Any], positional: int = 1) -> dict[str, Any]:
    """Those of the values that a function takes by keyword, after so many positional arguments."""
    names = (_keywords if isinstance(function, Hashable) else _keywords.__wrapped__)(function, positional)
    return {name: value for name, value in values.items() if names is None or name in names}


def _named(function: Callable[..., Any]) -> frozenset[str]:
    return (_keywords if isinstance(function, Hashable) else _keywords.__wrapped__)(
        function, 1
    ) or frozenset()


def _default(option: Any) -> Any:
    return False if option.type is bool and option.default is None else option.default


@functools.lru_cache(maxsize=64)
def _keywords(function: Callable[..., Any], positional: int) -> frozenset[str] | None:
    """`None` if the function takes any."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        return frozenset()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return frozenset(parameter.name for parameter in parameters[positional:])


def _checked(item: Any, source: Source) -> Item:
    if isinstance(item, InputError):
        return source._placed(item)
    if not catalog.is_problem(item) and (isinstance(item, str) or not hasattr(item, "__len__")):
        raise InputError(f"the reader must yield problems, not {type(item).__name__}")
    return cast(Item, item)
