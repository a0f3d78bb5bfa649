"""Every cheapest path: A* that keeps tied steps and goes on until no tie is left."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from math import inf
from typing import Any, Generic, NoReturn

import attrs

from searchcore.core.errors import SearchStopped
from searchcore.core.limits import Limits
from searchcore.core.problem import A, Problem, S, hook
from searchcore.core.result import Backend, Event, Observer, Result, Stats, Status
from searchcore.engines import paths
from searchcore.engines.explore import decoded
from searchcore.engines.path_count import count_paths
from searchcore.engines.paths import checked_estimate, checked_weight
from searchcore.runtime.dispatch import Engine
from searchcore.runtime.run import Run

ROUNDING = 1e-12
"""Float costs within this share of each other are tied: sums differ with the order of their terms."""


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
    return _ENGINE(problem, backend, limits, observer, paths.cost_cap(max_cost))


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
                if state in costs and state not in path and cost + paths.plain(weight) <= tied(costs[state]):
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


def tied(cost: Any) -> Any:
    """The most that still counts as equal to this cost."""
    return cost + cost * ROUNDING if type(cost) is float else cost


def summary(
    run: Run,
    counts: Sequence[int],
    states: Sequence[Any],
    costs: Sequence[Any],
    goals: int,
    sources: Sequence[Sequence[int]],
) -> ShortestPaths[Any, Any]:
    """The answer on either back end, from the states that tied steps join to a cheapest goal.

    The first `goals` of them are those goals, and `sources[i]` lists where the tied steps into `i` start.
    """
    starts = set(run.problem.initial_states())
    first = [i for i, cost in enumerate(costs) if not cost and states[i] in starts]
    run.on_look = None
    # Paths are counted backwards, from the goals to the starts.
    counted = count_paths(sources, range(goals), first, lambda: run.stopped(counts[0] - 1))
    if counted is None:
        stop(run, counts, costs[0])
    count, used = counted
    on_paths = {states[i]: costs[i] for i in used}
    status, value = (Status.SOLVED, min(costs[:goals])) if goals else (Status.UNSOLVABLE, None)
    stats = run.result(status, counts).stats
    return ShortestPaths(
        status, value, count, frozenset(on_paths), stats, run.backend, run.reason, run.problem, on_paths
    )


def stop(run: Run, counts: Sequence[int], bound: Any) -> NoReturn:
    raise SearchStopped(run.result(run.stop_status, counts, bound=bound))


def _search(problem: Problem[Any, Any], run: Run, cap: Any) -> ShortestPaths[Any, Any]:
    is_goal, successors, observe = problem.is_goal, problem.successors, run.observer
    heuristic = hook(problem, "heuristic")
    best: dict[Any, Any] = {}
    arrivals: dict[Any, list[tuple[Any, Any, Any]]] = {}  # (from where, its cost then, the cost on arrival)
    frontier: list[tuple[Any, int, Any, Any, int]] = []
    goals: dict[Any, None] = {}
    expanded = generated = pruned = age = depth = 0
    cap = tied(cap)

    state, cost = None, 0
    steps: Any = [(None, start, 0) for start in problem.initial_states()]
    while True:
        for _, child, weight in steps:
            generated += 1
            if type(weight) is not int or weight < 0:
                weight = checked_weight(weight, state)
            total, known = cost + weight, best.get(child, inf)
            if total == inf or total > tied(known):
                continue
            if total < known:
                estimate = checked_estimate(heuristic(child), child) if heuristic else 0
                if estimate == inf or total > cap or total + estimate > cap:
                    pruned += 1
                    continue
                best[child] = total
                age -= 1
                heappush(frontier, (total + max(estimate, 0), age, child, total, depth))
                if observe:
                    observe(Event("generate", child, depth))
            if depth:
                arrivals.setdefault(child, []).append((state, cost, total))

        steps = ()
        if not frontier or frontier[0][0] > cap:
            break
        priority, _, state, cost, depth = heappop(frontier)
        if cost != best[state]:
            continue
        if is_goal(state):
            goals[state], cap = None, min(cap, tied(cost))
            if observe:
                observe(Event("goal", state, depth))
            continue
        if expanded >= run.due and run.stopped(expanded):
            counts = expanded, generated, len(best), pruned
            paths.discard(best, frontier)
            paths.discard(arrivals)
            stop(run, counts, min(priority, cap))
        expanded += 1
        if observe:
            observe(Event("expand", state, depth))
        steps, depth = successors(state), depth + 1

    states = [goal for goal in goals if best[goal] <= cap]
    ends, numbers = len(states), {goal: i for i, goal in enumerate(states)}
    sources: list[list[int]] = []
    for state in states:
        sources.append([])
        for source, then, total in arrivals.get(state, ()):
            if then == best[source] and total <= tied(best[state]):
                if source not in numbers:
                    numbers[source] = len(states)
                    states.append(source)
                sources[-1].append(numbers[source])
    costs = [best[state] for state in states]
    return summary(run, (expanded, generated, len(best), pruned), states, costs, ends, sources)


_ENGINE = Engine(_search, "survey.all_shortest", raising=True)
