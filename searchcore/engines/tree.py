"""The depth-first walk behind `backtrack`, `count_solutions` and `iter_solutions`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf
from typing import Any, Literal, NamedTuple

from searchcore.core.errors import ProblemError
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Event, Result, Status
from searchcore.engines import paths
from searchcore.engines.paths import Node, checked_estimate, checked_weight, plain
from searchcore.engines.position import Level, Route, steps_from
from searchcore.runtime.run import Run

_STEPS_BETWEEN_LOOKS = 255
_MOST_CHILDREN = 100_000


class Branch(NamedTuple):
    """Part of a tree: what lies under `starts`, some successors of the last state in the path `above`."""

    above: tuple[Any, ...]
    starts: tuple[Any, ...]


class Query(NamedTuple):
    """What is asked of a search tree."""

    goal: Literal["first", "min", "max", "count", "each"]
    at_most: int | None = None
    memo: bool = False
    branch: Branch | None = None


class Walk:
    """One walk over a problem's simple paths. `goals()` pauses at each goal, and keeps the counts current."""

    def __init__(
        self,
        problem: Problem[Any, Any],
        run: Run,
        query: Query,
        position: Sequence[Level] | None = None,
        counts: Sequence[int] = (0, 0, 0, 0),
    ) -> None:
        self.problem, self.run, self.query, self.counts = problem, run, query, counts
        self._resume = position
        self._places: list[tuple[Node | None, int]] = []
        self.deepest: Node | None = None
        self.stopped = False

    def goals(self, pause_at: int = -1) -> Iterator[Node | None]:
        """The goal nodes, depth first. Under an objective, only those that beat all before them.

        After `pause_at` expansions it yields `None`, and `position()` says where it stands.
        """
        problem, run, (goal, _, memo, branch) = self.problem, self.run, self.query
        is_goal, successors, observe = problem.is_goal, problem.successors, run.observer
        key, propagate = hook(problem, "key"), hook(problem, "propagate")
        optimising, best = goal in ("min", "max"), inf if goal == "min" else -inf
        counting = goal in ("count", "each")  # then a stop gives the current path, not the deepest
        above, starts = branch or ((), problem.initial_states())
        # The keys on the current path, and those of remembered dead ends.
        blocked = dict.fromkeys(map(key, above) if key else above)
        dead: set[Any] = set()
        stack: list[tuple[Any, Iterator[Any], Any, int, int]] = []
        expanded, generated, stored, pruned = self.counts
        depth = taken = 0
        doubts = 0  # counts what keeps a finished subtree from being a dead end by any route
        deepest = -1

        # The start states enter as the steps out of a node that is not there.
        node: Any = None
        state, cost = None, 0
        steps: Iterator[Any] = ((None, start, 0) for start in starts)
        for stage in Route(problem).follow(self._resume or ()):
            steps, taken = iter(stage.steps[stage.level.taken :]), stage.level.taken
            if depth + 1 < len(self._resume or ()):
                blocked[name := key(stage.node[0]) if key else stage.node[0]] = None
                stack.append((node, steps, name, 0, taken))
                node, (state, cost), depth = stage.node, stage.node[:2], depth + 1
        while True:
            for action, placed, weight in steps:
                if type(weight) is not int or weight < 0:
                    weight = checked_weight(weight, state)
                    if weight == inf:
                        continue
                generated, taken = generated + 1, taken + 1
                if not generated & _STEPS_BETWEEN_LOOKS and expanded and run.stopped(expanded - 1):
                    self.stopped = True
                    break
                if observe:
                    observe(Event("generate", placed, depth))
                child = propagate(placed) if propagate else placed
                if child is not None or not propagate:
                    name, total = key(child) if key else child, cost + weight
                    if name in blocked:
                        doubts += optimising and name not in dead
                    elif is_goal(child):
                        doubts += optimising
                        if not optimising or (total < best if goal == "min" else total > best):
                            if observe:
                                observe(Event("goal", child, depth))
                            best, self.counts = total, (expanded, generated, stored, pruned)
                            yield child, total, depth, action, node
                            continue
                    elif optimising and not _may_beat(total + outlook(problem, goal, child), goal, best):
                        doubts += 1
                    else:
                        new = (child, total, depth, action, node)
                        if expanded == pause_at:
                            self._places = [*((frame[0], frame[4]) for frame in stack), (node, taken - 1)]
                            self.counts = expanded, generated - 1, stored, pruned
                            yield None
                        if depth > deepest or counting:
                            self.deepest, deepest = new, depth
                        if expanded >= run.due and run.stopped(expanded):
                            self.stopped = True
                            break
                        expanded += 1
                        if observe:
                            observe(Event("expand", child, depth))
                        blocked[name] = None
                        stored = max(stored, len(blocked))
                        stack.append((node, steps, name, doubts, taken))
                        node, state, cost, depth = new, child, total, depth + 1
                        steps, taken = iter(successors(child)), 0
                        break
                pruned += 1
                if observe:
                    observe(Event("prune", placed, depth))
            else:
                if not stack:
                    break
                depth -= 1
                if observe:
                    observe(Event("backtrack", state, depth))
                node, steps, name, doubts_before, taken = stack.pop()
                state, cost = node[:2] if node else (None, 0)
                if not memo or doubts != doubts_before:
                    del blocked[name]
                elif optimising:
                    dead.add(name)
            if self.stopped:
                paths.discard(blocked, stack)
                break
        self.counts = expanded, generated, stored, pruned

    def position(self) -> list[Level] | None:
        """Where the walk paused; `None` if a state on the path has endless successors."""
        position = []
        for node, taken in self._places:
            children = [child for _, child, _ in islice(steps_from(self.problem, node), _MOST_CHILDREN)]
            if len(children) == _MOST_CHILDREN:
                return None
            position.append(Level(children, taken))
        return position

    def partial(self) -> tuple[Any, ...] | None:
        return paths.path_to(self.deepest).states if self.stopped and self.deepest else None


def outlook(problem: Problem[Any, Any], goal: str, state: Any) -> Any:
    """The problem's bound on the weight still to come from a state."""
    if goal == "min":
        heuristic = problem.heuristic
        return checked_estimate(heuristic(state), state) if callable(heuristic) else 0
    upper_bound = problem.upper_bound
    bound = plain(upper_bound(state)) if callable(upper_bound) else inf
    if bound is None or bound != bound:
        raise ProblemError(f"the upper bound of {state!r} is {'None' if bound is None else 'NaN'}")
    return bound


def _may_beat(hope: Any, goal: str, best: Any) -> bool:
    return bool(hope < best if goal == "min" else hope > best)


def search(problem: Problem[Any, Any], run: Run, query: Query) -> Result[Any, Any]:
    walk = Walk(problem, run, query)
    count, last = 0, None
    for node in walk.goals():
        count, last = count + 1, node
        if query.goal == "first" or count == query.at_most:
            break
    if query.goal == "count":
        return counted(run, query, walk.counts, count, walk.stopped, walk.partial())
    return found(run, query, walk.counts, last and paths.path_to(last), walk.stopped, walk.partial())


def counted(
    run: Run, query: Query, counts: Sequence[int], count: int, stopped: bool, partial: Sequence[Any] | None
) -> Result[Any, Any]:
    """The result of counting, on either back end."""
    if stopped:
        return run.result(run.stop_status, counts, count, bound=count, partial=partial)
    if count == query.at_most:
        return run.result(Status.SOLVED, counts, count, bound=count)
    return run.result(Status.SOLVED if count else Status.UNSOLVABLE, counts, count, optimal=True, bound=count)


def found(
    run: Run,
    query: Query,
    counts: Sequence[int],
    path: paths.Path | None,
    stopped: bool,
    partial: Sequence[Any] | None,
) -> Result[Any, Any]:
    """The result of looking for one path, on either back end."""
    if stopped:
        bound = None if query.goal == "first" else _root_bound(run.problem, query.goal, path)
        return run.result(run.stop_status, counts, *(path or ()), bound=bound, partial=partial)
    if path is None:
        return run.result(Status.UNSOLVABLE, counts)
    return paths.solved(run, counts, path, optimal=query.goal != "first")


def _root_bound(problem: Problem[Any, Any], goal: str, best: paths.Path | None) -> Any:
    """What an unfinished branch and bound has proved: no path beats the outlook of every start."""
    propagate = hook(problem, "propagate")
    starts = list(problem.initial_states())
    if propagate:
        starts = [state for state in map(propagate, starts) if state is not None]
    hopes = [0 if problem.is_goal(state) else outlook(problem, goal, state) for state in starts]
    if best is not None:
        hopes.append(best.cost)
    bound = min(hopes, default=inf) if goal == "min" else max(hopes, default=inf)
    return None if abs(bound) == inf else bound
