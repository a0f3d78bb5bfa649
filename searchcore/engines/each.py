"""`iter_solutions`: a walk that pauses at each goal, and can change back end without starting again."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from importlib import import_module
from time import perf_counter
from typing import Any

from searchcore.core.errors import NotCompilable, SearchStopped
from searchcore.core.problem import hook
from searchcore.engines import paths, tree
from searchcore.engines.paths import Node
from searchcore.engines.position import Level, Route
from searchcore.engines.tree import Query, Walk
from searchcore.runtime.dispatch import SWITCH_SECONDS, OutOfMemory, refused
from searchcore.runtime.run import Run

SWITCH_NODES = 40_000
""""auto" goes by work, not by the clock: the back ends may take the items of a set in different orders."""

_NODES_A_PATH = 50
"""A whole path is rebuilt in Python, which pays only if finding it takes this many expansions."""

_LARGEST_BATCH = 4096
_LONGEST_PATIENCE = 1 << 18
_QUERY = Query("each")


class Solutions:
    """`position` and `counts` are those of the last change of back end, or of the last native batch."""

    def __init__(self, run: Run, backend: str, as_results: bool) -> None:
        self.run, self.backend, self.as_results = run, backend, as_results
        self.needs_paths = as_results or hook(run.problem, "path_solution") is not None
        self.position: list[Level] | None = None
        self.counts: Sequence[int] = (0, 0, 0, 0)
        self.found = 0

    def __iter__(self) -> Iterator[Any]:
        run = self.run
        run.started = perf_counter()
        for item in self._items():
            self.found += 1
            paused = perf_counter()
            yield item
            run.started += perf_counter() - paused

    def _items(self) -> Iterator[Any]:
        if self.backend == "native":
            self.position = [Level(list(self.run.problem.initial_states()), 0)]
        elif not (yield from self._in_python(may_leave=self.backend == "auto")):
            return
        if (yield from self._natively()):
            yield from self._in_python(may_leave=False)

    def _in_python(self, may_leave: bool) -> Generator[Any, None, bool]:
        """Gives True if it left the rest to the native back end."""
        run = self.run
        run.backend = "python"
        walk = Walk(run.problem, run, _QUERY, self.position, self.counts)
        for node in walk.goals(pause_at=SWITCH_NODES if may_leave else -1):
            if node is not None:
                yield self._item(node, walk.counts)
            elif self._repays() and (position := walk.position()):
                self.position, self.counts = position, walk.counts
                return True
        if walk.stopped:
            self._stop(walk.counts, walk.partial())
        return False

    def _repays(self) -> bool:
        allowed = self.run.limits.seconds
        in_time = allowed is None or allowed - self.run.seconds() >= 2 * SWITCH_SECONDS
        return in_time and not (self.needs_paths and self.found * _NODES_A_PATH > SWITCH_NODES)

    def _natively(self) -> Generator[Any, None, bool]:
        """Gives True if Python must go on from `position`."""
        run, route, wanted, patience = self.run, Route(self.run.problem), 1, 1024
        run.backend, run.due = "native", 0
        with run.compiling():
            driver = import_module("searchcore.native.drivers.tree")
        while self.position is not None:
            path = [run.problem.propagate(children[taken - 1]) for children, taken in self.position[:-1]]
            try:
                batch = driver.next_goals(run, self.position, path, self.counts, wanted, patience)
            except NotCompilable as error:
                if self.backend == "native":
                    raise
                run.reason = str(error)
                return True
            except OutOfMemory:
                raise SearchStopped(refused(run)) from None
            except Exception:  # Python meets it too, after the solutions that come before it
                return True
            self.position, self.counts = batch.position, batch.counts
            if not self.needs_paths:
                yield from map(run.problem.solution, batch.goals)
                wanted = min(4 * wanted, _LARGEST_BATCH)
            elif batch.goals:
                yield self._item(route.follow(batch.position)[-1].node, batch.counts)
            patience = min(4 * patience, _LONGEST_PATIENCE)
            if batch.partial is not None:
                self._stop(batch.counts, batch.partial)
        return False

    def _item(self, node: Node, counts: Sequence[int]) -> Any:
        if not self.needs_paths:
            return self.run.problem.solution(node[0])
        result = paths.solved(self.run, counts, paths.path_to(node), False)
        return result if self.as_results else result.solution

    def _stop(self, counts: Sequence[int], partial: Sequence[Any] | None) -> None:
        raise SearchStopped(tree.counted(self.run, _QUERY, counts, self.found, True, partial))
