"""The pytest fixture that benchmarks a solver on one back end. `searchcore.testing` offers it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

from searchcore.core.errors import InputError, NotCompilable
from searchcore.lab.contender import Contender, EngineLike
from searchcore.lab.timing import Tally
from searchcore.puzzles.job import taken_by

try:
    from pytest import fixture
except ImportError:  # `assert_sound` serves other test runners too

    def fixture(function: Any) -> Any:  # type: ignore[no-redef]
        return function


@fixture
def solver_benchmark(benchmark: Any) -> Callable[..., Any]:
    """A pytest fixture: `solver_benchmark(solver, problem, *, backend="auto", **arguments)`.

    It times `solver(problem, backend=..., **arguments)` with pytest-benchmark, and gives what that returned.
    The solver is an engine, its name, or a function such as `problems.sudoku.solve`. One call warms it up,
    and every round then runs on one back end: for "auto", native if the problem compiles and otherwise
    Python. The benchmark's `extra_info` gets the "solver", "nodes", "value" and "backend", which
    `searchcore report` shows.
    """

    def run(solver: EngineLike, problem: Any, *, backend: str = "auto", **arguments: Any) -> Any:
        limits = {"limits": arguments.pop("limits")} if "limits" in arguments else {}  # no part of its label
        engine = Contender.of((solver, arguments) if arguments else solver)
        if backend != "auto" and not engine.takes("backend"):
            raise InputError(f"{engine.label} takes no backend, so it cannot be held to {backend!r}")

        def options(on: str) -> dict[str, Any]:
            return {**taken_by(engine.function, {"backend": on}), **engine.arguments, **limits}

        fixed = options(_warmed_up(lambda on: engine.function(problem, **options(on)), backend))
        tally = Tally(fixed.get("backend"))
        answer = benchmark(lambda: tally.add(engine.function(problem, **fixed)))
        benchmark.extra_info.update({"solver": engine.label, **tally.facts(), **benchmark.extra_info})
        return answer

    return run


def _warmed_up(solve: Callable[[str], Any], backend: str) -> str:
    """The back end on which the solver has now run once."""
    if backend == "auto":
        with contextlib.suppress(NotCompilable):
            return _warmed_up(solve, "native")
        backend = "python"
    solve(backend)
    return backend
