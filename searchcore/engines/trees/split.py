"""Counting one tree on many workers: cut it into subtrees, count each, and add up."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from functools import partial
from math import inf
from typing import Any, NamedTuple

import attrs

from searchcore.core.costs import checked_weight
from searchcore.core.limits import Limits
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Backend, Result, Status
from searchcore.engines.trees.results import Query, counted
from searchcore.parts.python.walk import Start
from searchcore.runtime.dispatch import as_one_of_many
from searchcore.runtime.run import Run
from searchcore.runtime.workers.batch import solve_all
from searchcore.runtime.workers.pipeline import worker_count

PARTS_PER_WORKER = 64
"""Subtrees differ widely in size; with many of them, the workers finish at about the same time."""

_MOST_EXPANSIONS = 4
"""Cutting gives up after this many expansions for each part wanted, on a tree that hardly branches."""

_GRACE_SECONDS = 0.1
"""How long after the time limit the workers' last counts are waited for."""

Ask = Callable[..., Result[Any, Any]]


class _Part(NamedTuple):
    problem: Problem[Any, Any]
    start: Start = Start()


class _Halt:
    """Stands in for the `cancel` event: it is also set once the time is up or the answer is known."""

    def __init__(self, run: Run) -> None:
        self.done = False
        self._run = run

    def is_set(self) -> bool:
        limits = self._run.limits
        late = limits.seconds is not None and self._run.seconds() > limits.seconds + _GRACE_SECONDS
        return self.done or late or (limits.cancel is not None and limits.cancel.is_set())


def count(ask: Ask, run: Run, query: Query, executor: Any, backend: Backend) -> Result[Any, Any]:
    """`ask` is the engine that each worker calls."""
    limits = run.limits
    if step := getattr(run.problem, "_bad_step", None):  # a small tree is counted here, by no loop
        checked_weight(*step)
    if backend == "native":
        # Workers that share this disk then load the kernel, and a refusal comes before any work.
        run.compile_seconds = ask(run.problem, query, backend, Limits(nodes=0), None).stats.compile_seconds
        run.backend = "native"
    parts, total, counts = _cut(run, PARTS_PER_WORKER * worker_count(executor))

    now, halt = time.time(), _Halt(run)
    deadline = None if limits.seconds is None else now + limits.seconds - run.seconds()
    task = partial(_count_part, ask, query, now, deadline)
    shared = Limits(memory_mb=limits.memory_mb, cancel=halt)  # type: ignore[arg-type]
    stop: Result[Any, Any] | None = None
    unfinished = len(parts)
    if parts and not run.stopped(counts[0]):
        waiting: Any = (part for part in parts if not halt.is_set())
        with closing(solve_all(waiting, task, executor, backend=backend, limits=shared)) as results:  # type: ignore[type-var]
            try:
                for result in results:
                    total += result.value or 0
                    _add_work(run, counts, result)
                    if query.at_most is not None and total >= query.at_most:
                        break
                    if result.optimal:
                        unfinished -= 1
                    elif stop is None:
                        stop, halt.done = result, deadline is None or time.time() < deadline
            finally:
                halt.done = True
        if unfinished and not run.stopped(counts[0]) and stop is not None:
            run.stop_status, run.stop_reason = Status.LIMIT, stop.reason
    if query.at_most is not None and total >= query.at_most:
        return counted(run, query, counts, query.at_most, False, None)
    return counted(run, query, counts, total, unfinished > 0, stop.partial if stop else None)


def _cut(run: Run, wanted: int) -> tuple[list[_Part], int, list[int]]:
    """The parts, the goals met above them, and the work done. The top of the tree is taken breadth first."""
    problem = run.problem
    if own := getattr(problem, "_split_tree", None):
        return [_Part(part) for part in own(wanted)], 0, [0, 0, 0, 0]
    key, propagate = hook(problem, "key") or (lambda state: state), hook(problem, "propagate")
    queue: deque[tuple[tuple[Any, ...], Any]] = deque(((), start) for start in problem.initial_states())
    goals = expanded = generated = pruned = 0
    while 0 < len(queue) < wanted and expanded < _MOST_EXPANSIONS * wanted and not run.stopped(expanded):
        above, state = queue.popleft()
        generated += 1
        if (propagate and (state := propagate(state)) is None) or key(state) in map(key, above):
            pruned += 1
        elif problem.is_goal(state):
            goals += 1
        else:
            expanded += 1
            above = (*above, state)
            steps = problem.successors(state)
            queue.extend((above, child) for _, child, weight in steps if checked_weight(weight, state) < inf)
    parts = [_Part(problem, Start(above, (state,))) for above, state in queue]
    return parts, goals, [expanded, generated, 0, pruned]


def _add_work(run: Run, counts: list[int], result: Result[Any, Any]) -> None:
    stats = result.stats
    counts[0] += stats.expanded
    counts[1] += stats.generated
    counts[2] = max(counts[2], stats.stored)
    counts[3] += stats.pruned
    if result.backend == "native":
        run.backend, run.reason = "native", None
    elif result.optimal and run.backend == "python":
        run.reason = run.reason or result.reason


def _count_part(
    ask: Ask,
    query: Query,
    began: float,
    deadline: float | None,
    part: _Part,
    *,
    limits: Limits,
    backend: Backend = "auto",
) -> Result[Any, Any]:
    """Runs on a worker. Times are the wall clock's, which processes and machines share."""
    query, now = query._replace(start=part.start), time.time()
    left = inf if deadline is None else max(0.0, deadline - now)
    if deadline is not None:
        limits = attrs.evolve(limits, seconds=left)
    call = partial(ask, part.problem, query, limits=limits, observer=None)
    return as_one_of_many(call, now - began) if backend == "auto" else call(backend)
