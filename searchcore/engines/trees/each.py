"""`iter_solutions`: backtracking that pauses at each goal, and changes back end without starting again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from searchcore.core.errors import NotCompilable, SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Observer, Status
from searchcore.engines.trees.backtrack import PIECE, backtracking
from searchcore.engines.trees.results import Query, counted
from searchcore.parts.protocols import SOLVED
from searchcore.parts.python.position import Retracer, Start
from searchcore.parts.python.space import Node, route_to
from searchcore.parts.python.walk import Walked
from searchcore.runtime import race, ties
from searchcore.runtime.dispatch import Items, begin, stream
from searchcore.runtime.run import Halted, NotLoaded, Run

_NODES_A_PATH = 50
"""A whole path is rebuilt in Python, which pays only if finding it takes this many expansions."""

_LARGEST_BATCH = 4096
_LONGEST_PATIENCE = 1 << 18
_EACH = "each", False, False


def iter_solutions(
    problem: Problem[S, A],
    *,
    paths: bool = False,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Iterator[Any]:
    """The decoded solution of each path that `count_solutions` counts, found as it is asked for.

    With `paths`, each item is a whole `Result`. A limit raises `SearchStopped`; the time between items
    does not count towards it.
    """
    if own := getattr(problem, "_iter_tree", None):
        items: Iterator[Any] = own(paths, backend, limits, observer)
        if items is not NotImplemented:
            return items
    run, allowed = begin(problem, backend, limits, observer)
    solutions = _Solutions(run, paths)
    return stream(run, allowed, solutions.in_python, solutions.natively, tied=True)


class _Leave(Exception):
    """Unwinds the Python loop when the native one is to go on."""


class _Solutions:
    """`start` is where the last change of back end, or the last native batch, left the walk."""

    def __init__(self, run: Run, as_results: bool) -> None:
        self.run, self.as_results = run, as_results
        self.needs_paths = as_results or hook(run.problem, "path_solution") is not None
        self.start, self.found = Start(), 0

    def in_python(self, may_leave: bool) -> Items:
        run = self.run
        walk = PIECE.python_part(run, _EACH, run, self.start)

        def leave(expanded: int) -> None:
            is_ready = run.is_kernel_ready or (lambda: run.seconds() >= race.SWITCH_SECONDS)
            if ties.runs_out(run, expanded) or is_ready():
                dear = self.needs_paths and self.found * _NODES_A_PATH > expanded
                if race.has_time_to_switch(run) and not dear and (position := walk.standing()):
                    walk.generated -= 1
                    self.start = Start(position, walk.counts())
                    raise _Leave
                run.is_kernel_ready = lambda: False  # it tries just once more, when the allowance ends

        if may_leave:
            run.on_look, run.due = leave, min(run.due, run.look_at)
        try:
            while (outcome := backtracking(walk, _EACH, 1, None))[0] == SOLVED:
                yield self._item(walk.answer, walk.counts())
        except _Leave:
            return True
        finally:
            run.on_look = None
        self._raise_if_stopped(walk.report(outcome))
        return False

    def natively(self) -> Items:
        run, retracer, wanted, patience = self.run, Retracer(self.run.problem), 1, 1024
        while True:
            try:
                walked = PIECE(
                    run, wanted, None, mode=_EACH, given=(run, self.start._replace(patience=patience))
                )
            except (NotCompilable, NotLoaded, Halted):
                raise
            except Exception:  # Python meets it too, after the solutions that come before it
                return True
            if not self.needs_paths:
                self.found += walked.found
                yield from map(run.problem.solution, walked.goals)
                wanted = min(4 * wanted, _LARGEST_BATCH)
            elif walked.goals:
                yield self._item(retracer.follow(walked.position)[-1].node, walked.counts)
            self._raise_if_stopped(walked)
            if not walked.position:
                return False
            self.start = Start(position=walked.position, counts=walked.counts)
            patience = min(4 * patience, _LONGEST_PATIENCE)

    def _item(self, node: Node, counts: Sequence[int]) -> Any:
        self.found += 1
        if not self.needs_paths:
            return self.run.problem.solution(node[0])
        result = self.run.result(Status.SOLVED, counts, *route_to(node))
        return result if self.as_results else result.solution

    def _raise_if_stopped(self, walked: Walked) -> None:
        if walked.stopped:
            raise SearchStopped(
                counted(self.run, Query("count"), walked.counts, self.found, True, walked.partial)
            )
