"""Every cheapest path: A* that keeps tied steps and goes on until no tie is left."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import inf
from typing import Any, Generic

import attrs

from searchcore.core.costs import cost_cap, exceeds, plain
from searchcore.core.errors import SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, decoded
from searchcore.core.result import Backend, Observer, Result, Stats, Status
from searchcore.engines.paths.path_count import count_paths
from searchcore.engines.paths.results import fitted
from searchcore.parts.protocols import EXHAUSTED, STOPPED, Outcome
from searchcore.parts.python.survey import Ties
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run


def all_shortest(
    problem: Problem[S, A],
    *,
    max_cost: float | None = None,
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> ShortestPaths[S, A]:
    """All the cheapest paths to a goal that visit no state twice, given a heuristic that never overestimates.

    It ignores `key`, since paths through symmetric states are different paths. A limit raises
    `SearchStopped`.
    """
    return _RUNNER(problem, backend, limits, observer, cost_cap(max_cost))


def all_cheapest(tree: Ties, cap: Any) -> Outcome:
    """The outcome's bound is the cost of the cheapest goal, if the search ends and there is one."""
    least = None
    while True:
        for state, cost in tree.children(True):
            hope = cost + tree.lower_bound(state)
            if hope == inf or (cap is not None and exceeds(hope, cap)) or exceeds(hope, least):
                tree.prune(state)
            else:
                tree.push(state, cost, hope)
        while True:
            if not tree.pop() or (least is not None and exceeds(tree.priority, least)):
                return Outcome(EXHAUSTED, bound=least)
            if not tree.is_goal(tree.state):
                break
            tree.accept()
            least = tree.cost if least is None else min(least, tree.cost)
        if tree.stopped():
            return Outcome(STOPPED, bound=tree.priority)


@attrs.frozen(eq=False)
class ShortestPaths(Generic[S, A]):
    """`count` paths, each of cost `value`, that pass through `states`. Iterating gives each as a `Result`."""

    status: Status
    value: Any
    count: int
    states: frozenset[S] = attrs.field(repr=lambda states: f"<{len(states):,} states>")
    stats: Stats
    backend: str
    reason: str | None
    _problem: Problem[S, A] = attrs.field(repr=False)
    _costs: Mapping[S, Any] = attrs.field(repr=False)

    def __bool__(self) -> bool:
        return self.count > 0

    def __iter__(self) -> Iterator[Result[S, A]]:
        problem, costs = self._problem, self._costs
        starts = dict.fromkeys(problem.initial_states())
        stack: list[Iterator[Any]] = [((None, start, 0) for start in starts)]
        path: dict[S, Any] = {}  # each state so far, and the action into it
        while stack:
            cost = costs[next(reversed(path))] if path else 0
            for action, state, weight in stack[-1]:
                if state in costs and state not in path and not exceeds(cost + plain(weight), costs[state]):
                    if problem.is_goal(state):
                        yield self._result((*path, state), (*path.values(), action)[1:])
                        continue
                    path[state] = action
                    stack.append(iter(problem.successors(state)))
                    break
            else:
                stack.pop()
                if path:
                    path.popitem()

    def _result(self, states: tuple[S, ...], actions: tuple[A, ...]) -> Result[S, A]:
        solution, value = decoded(self._problem, states, actions), self.value
        return Result(
            self.status, value, states, actions, solution, True, value, None, self.stats, self.backend
        )


def _solve(run: Run, cap: Any) -> ShortestPaths[Any, Any]:
    """The first `goals` of `states` are the cheapest goals. Tied steps into `i` leave `sources[i]`."""
    counts, outcome, graph = _LOOP(run, fitted(run, cap))
    counted, run.on_look = None, None
    if outcome.ending != STOPPED:
        states, costs, goals, sources = graph
        starts = set(run.problem.initial_states())
        first = [i for i, cost in enumerate(costs) if not cost and states[i] in starts]
        # Paths are counted backwards, from the goals to the starts.
        counted = count_paths(sources, range(goals), first, lambda: run.stopped(counts[0] - 1))
    if counted is None:
        raise SearchStopped(run.result(run.stop_status, counts, bound=outcome.bound))
    count, used = counted
    on_paths = {states[i]: costs[i] for i in used}
    status, value = (Status.SOLVED, min(costs[:goals])) if goals else (Status.UNSOLVABLE, None)
    stats = run.result(status, counts).stats
    return ShortestPaths(
        status, value, count, frozenset(on_paths), stats, run.backend, run.reason, run.problem, on_paths
    )


_LOOP = Loop(all_cheapest, Ties)
_RUNNER = Runner(_solve, raising=True)
