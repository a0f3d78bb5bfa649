"""One loop, two sets of parts: running an engine's loop on the back end that its run has chosen."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Concatenate, Generic, TypeVar

from searchcore.core.costs import checked_weight
from searchcore.parts.protocols import SOLVED, Route
from searchcore.runtime.run import Run

P = TypeVar("P")

_LONG_PATH = 1000
_RETRACING = "searchcore.runtime.retracing"


class Loop(Generic[P]):
    """`Loop(function, part)(run, *args)` is what the part reports of `function(part, *args)`.

    `part` is a class of `parts.python`. Its twin has the same module and name in `parts.native`. A `mode` is
    a constant that is compiled in: the part gets it, and so does the function, before its arguments. What
    is `given` goes to the part alone. A `signed` loop accepts negative weights. A loop that reports only
    one `path` runs natively on the numbers of a graph's nodes, whatever the nodes are.
    """

    def __init__(
        self,
        function: Callable[Concatenate[P, ...], Any],
        part: Callable[..., P],
        signed: bool = False,
        path: bool = False,
    ) -> None:
        self._function, self._signed, self._path = function, signed, path
        self._part: Any = part
        self._twin: Any = None

    def __call__(self, run: Run, *args: Any, mode: Any = None, given: tuple[Any, ...] = ()) -> Any:
        problem = run.problem
        if run.backend == "native":
            twin = self._twin or self._load_twin(run)
            posed = self._posed(problem) if hasattr(problem, "_bad_step") else problem
            inputs = twin.inputs(posed, mode, *given)
            if inputs[0]:  # with no state to take types from, there is nothing to compile, or to search
                key = type(problem), mode, len(inputs), len(args)
                family = self._kernel.families.get(key) or self._kernel.new_family(
                    key, {"loop": self._function, "part": twin, "mode": mode, "count": len(inputs)}
                )
                report = self._kernel.call(family, run, (posed, *inputs, *args))
                if self._retraces and report[1] == SOLVED and len(report[2]) > _LONG_PATH:
                    counts, _, pairs, *proof = report
                    route = run.imported(_RETRACING).long_route(run, posed, inputs[0], pairs)
                    report = counts, (SOLVED, route, *proof)
                else:
                    report = twin.finish(posed, mode, inputs, report)
                return report if posed is problem else _by_name(posed.nodes, *report)
        if run.observer is None and not given and getattr(problem, "_bad_step", None) is None:
            part = self._part(run, mode)  # the usual case, by a shorter way: a tiny search notices
        else:
            part = self.python_part(run, mode, *given)
        return part.report(self._function(part, *args) if mode is None else self._function(part, mode, *args))

    def python_part(self, run: Run, mode: Any, *given: Any) -> Any:
        """The part by itself, for an engine that runs its loop on one part many times."""
        self._check(run.problem)
        if run.observer is None:
            return self._part(run, mode, *given)
        from searchcore.parts.python.observed import observed

        return observed(self._part)(run, mode, *given)

    def _posed(self, graph: Any) -> Any:
        """A graph as the kernel is to see it."""
        self._check(graph)
        return (self._path and graph._numbered()) or graph

    def _check(self, problem: Any) -> None:
        """Refuse a weight that the problem knows to be bad, which a search might end without meeting."""
        if not self._signed and (step := getattr(problem, "_bad_step", None)):
            checked_weight(*step)

    def _load_twin(self, run: Run) -> Any:
        self._kernel = run.imported("searchcore.runtime.kernel").Kernel(_kernel, self._signed)
        module = run.imported(self._part.__module__.replace(".python.", ".native."))
        twin = getattr(module, self._part.__name__)
        self._retraces = twin.finish is run.imported("searchcore.parts.native.space").Space.finish
        self._twin = twin
        return twin


def _by_name(nodes: tuple[Any, ...], counts: Any, outcome: Any) -> Any:
    """The report of a path, with a graph's nodes in place of their numbers."""
    ending, path, optimal, bound = outcome
    states = tuple(map(nodes.__getitem__, path.states if ending == SOLVED else path))
    return counts, (
        ending,
        Route(path.cost, states, states[1:]) if ending == SOLVED else states,
        optimal,
        bound,
    )


def _kernel(problem: Any, *values: Any, loop: Any, part: Any, mode: Any, count: int) -> Any:
    """What is compiled. The first `count` values are the part's inputs, and the rest the loop's arguments."""
    made = part(problem, mode, *values[:count])
    return made.report(loop(made, *values[count:]) if mode is None else loop(made, mode, *values[count:]))
