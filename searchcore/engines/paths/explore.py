"""The distance to every reachable state: Dijkstra's algorithm with no goal."""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, Mapping, Sequence, ValuesView
from typing import Any, Generic

import attrs

from searchcore.core.costs import cost_cap, exceeds
from searchcore.core.errors import SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, decoded, hook
from searchcore.core.result import Backend, Observer, Result, Status
from searchcore.engines.paths.results import fitted
from searchcore.parts.protocols import EXHAUSTED, STOPPED, Outcome
from searchcore.parts.python.survey import Settled, Survey
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run


def explore(
    problem: Problem[S, A],
    max_cost: float | None = None,
    *,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> Distances[S, A]:
    """The least cost of reaching each state, up to `max_cost`. It ignores `is_goal` and the heuristic.

    A limit raises `SearchStopped`, whose `result.solution` is the mapping for the states settled so far.
    """
    return _RUNNER(problem, backend, limits, observer, cost_cap(max_cost))


def settle_all(tree: Survey, cap: Any) -> Outcome:
    while True:
        for state, cost in tree.children(True):
            if cap is not None and exceeds(cost, cap):
                tree.prune(state)
            else:
                tree.push(state, cost, cost)
        if not tree.pop():
            return Outcome(EXHAUSTED)
        if tree.stopped():
            return Outcome(STOPPED)
        tree.settle()


class Distances(Mapping[S, Any], Generic[S, A]):
    """A read-only mapping from state to distance, nearest first. States with equal keys share an entry."""

    def __init__(self, run: Run, counts: Sequence[int], settled: Any) -> None:
        self._problem, self._key, self._settled = run.problem, hook(run.problem, "key"), settled
        self._summary = run.result(Status.SOLVED, counts)
        self.stats, self.backend, self.reason = self._summary.stats, run.backend, run.reason

    def path_to(self, state: S) -> Result[S, A]:
        """A cheapest path to a state, as an engine would give it; `KeyError` if it was not reached."""
        cost, states, actions = self._look_up(self._settled.route, state)
        solution = decoded(self._problem, states, actions) if self._problem.is_goal(states[-1]) else None
        path = {"value": cost, "states": states, "actions": actions, "solution": solution}
        return attrs.evolve(self._summary, **path, optimal=True, bound=cost)

    def farthest(self) -> tuple[S, Any]:
        """A state at the greatest distance, and that distance."""
        if not self:
            raise ValueError("no state was reached")
        return self._settled.last()  # type: ignore[no-any-return]

    def values(self) -> ValuesView[Any]:
        return _Values(self)

    def items(self) -> ItemsView[S, Any]:
        return _Items(self)

    def __getitem__(self, state: S) -> Any:
        return self._look_up(self._settled.cost, state)

    def __iter__(self) -> Iterator[S]:
        return self._settled.states()  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self._settled)

    def __repr__(self) -> str:
        return f"<distances to {len(self):,} states>"

    def _look_up(self, find: Any, state: S) -> Any:
        name = self._key(state) if self._key else state
        try:
            return find(name)
        except KeyError:
            raise KeyError(state) from None


class _Values(ValuesView[Any]):
    _mapping: Distances[Any, Any]

    def __iter__(self) -> Iterator[Any]:
        return self._mapping._settled.costs()  # type: ignore[no-any-return]


class _Items(ItemsView[Any, Any]):
    _mapping: Distances[Any, Any]

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return zip(self._mapping, self._mapping._settled.costs(), strict=True)


def _solve(run: Run, cap: Any) -> Distances[Any, Any]:
    run.answer_is_a_copy = run.backend == "native"
    counts, outcome, settled = _LOOP(run, fitted(run, cap))
    if not isinstance(settled, Settled):
        from searchcore.engines.paths.packed import Packed

        settled = Packed(run.problem, *settled)
    distances: Distances[Any, Any] = Distances(run, counts, settled)
    if outcome.ending == STOPPED:
        raise SearchStopped(attrs.evolve(run.result(run.stop_status, counts), solution=distances))
    return distances


_LOOP = Loop(settle_all, Survey)
_RUNNER = Runner(_solve, raising=True)
