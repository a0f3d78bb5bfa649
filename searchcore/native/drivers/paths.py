"""The drivers of the path engines."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any

from searchcore.compiler.types.infer import States
from searchcore.core.problem import Problem, hook
from searchcore.core.result import Result
from searchcore.engines import paths
from searchcore.engines.beam import RAN_DRY
from searchcore.engines.best_first import proved_bound
from searchcore.engines.paths import Path, plain
from searchcore.native.drivers.replay import disagreement, replay, walk
from searchcore.parts.native import beam as beam_kernel
from searchcore.parts.native import best_first as best_first_kernel
from searchcore.parts.native import bfs as bfs_kernel
from searchcore.parts.native import ida_star as ida_star_kernel
from searchcore.parts.native.nodes import EXHAUSTED, SOLVED
from searchcore.runtime.kernel import Kernel
from searchcore.runtime.run import Run

_BEST_FIRST = Kernel(best_first_kernel.best_first)
_BFS = Kernel(bfs_kernel.bfs)
_BIDIRECTIONAL = Kernel(bfs_kernel.bidirectional)
_IDA_STAR = Kernel(ida_star_kernel.ida_star)
_BEAM = Kernel(beam_kernel.beam)

_ORDERS = {0: "cost", 1: "sum", inf: "estimate"}
_WIDEST_RANGE = 1 << 28
AnyProblem = Problem[Any, Any]
AnyResult = Result[Any, Any]


def key_range(problem: AnyProblem) -> int | None:
    """The problem's `key_range()`, if it is small enough to give each key a slot."""
    size = problem.key_range() if callable(problem.key_range) else None
    return int(size) if size is not None and 0 < size <= _WIDEST_RANGE else None


def kernel_cap(cap: Any) -> Any:
    """`max_cost` as a kernel takes it: `None` for no cap, and a float where an int would not fit."""
    return None if cap == inf else float(cap) if type(cap) is int and cap >= 2**63 else cap


def _checked(problem: AnyProblem, starts: States, pairs: Sequence[Any]) -> Path:
    path = replay(problem.successors, starts, pairs)
    if not problem.is_goal(path.states[-1]):
        raise disagreement(problem.is_goal, f"whether {path.states[-1]!r} is a goal")
    return path


def _unsolved(
    run: Run, ending: int, counts: Any, pairs: Sequence[Any], cap: Any, bound: Any = None
) -> AnyResult:
    if ending == EXHAUSTED:
        return paths.unsolvable(run, counts, cap)
    return paths.stopped(run, counts, [state for state, _ in pairs], bound)


def best_first(problem: AnyProblem, run: Run, greed: float, cap: Any) -> AnyResult:
    if not (starts := States(problem.initial_states())):
        return paths.unsolvable(run, (), cap)
    order = _ORDERS.get(greed, "weighted")
    share = greed if order == "weighted" else None
    ending, counts, pairs, priority = _BEST_FIRST(
        run, problem, starts, key_range(problem), share, kernel_cap(cap), order=order
    )
    if ending != SOLVED:
        return _unsolved(run, ending, counts, pairs, cap, proved_bound(priority, greed))
    path = _checked(problem, starts, pairs)
    return paths.solved(run, counts, path, greed <= 1, proved_bound(path.cost, greed))


def bfs(problem: AnyProblem, run: Run, cap: Any) -> AnyResult:
    if not (starts := States(problem.initial_states())):
        return paths.unsolvable(run, (), cap)
    ending, counts, pairs, optimal = _BFS(run, problem, starts, key_range(problem), kernel_cap(cap))
    if ending != SOLVED:
        return _unsolved(run, ending, counts, pairs, cap)
    return paths.solved(run, counts, _checked(problem, starts, pairs), optimal)


def ida_star(problem: AnyProblem, run: Run, cap: Any) -> AnyResult:
    if not (starts := States(problem.initial_states())):
        return paths.unsolvable(run, (), cap)
    ending, counts, pairs, bound = _IDA_STAR(run, problem, starts, kernel_cap(cap))
    if ending != SOLVED:
        return _unsolved(run, ending, counts, pairs, cap, bound)
    return paths.solved(run, counts, _checked(problem, starts, pairs), True)


def beam(problem: AnyProblem, run: Run, width: int, cap: Any) -> AnyResult:
    if not (starts := States(problem.initial_states())):
        return paths.unsolvable(run, (), cap)
    ending, counts, pairs, dropped = _BEAM(
        run, problem, starts, key_range(problem), min(width, 2**62), kernel_cap(cap)
    )
    if ending == SOLVED:
        return paths.solved(run, counts, _checked(problem, starts, pairs), False)
    if ending == EXHAUSTED and dropped:
        run.stop_reason = RAN_DRY
        return paths.stopped(run, counts, [state for state, _ in pairs])
    return _unsolved(run, ending, counts, pairs, cap)


def bidirectional(problem: AnyProblem, run: Run, cap: Any) -> AnyResult:
    ends = States(problem.initial_states())
    count = len(ends)
    ends += problem.goals()
    if not 0 < count < len(ends):
        return paths.unsolvable(run, (), cap)
    dense = None if hook(problem, "key") else key_range(problem)
    ending, counts, head, tail, back, finished, equal = _BIDIRECTIONAL(
        run, problem, ends, count, dense, kernel_cap(cap)
    )
    if cap < inf and not equal:
        return bfs(problem, run, cap)
    if ending != SOLVED:
        return paths.unsolvable(run, counts, cap) if ending == EXHAUSTED else paths.stopped(run, counts, head)

    if tail and back:  # the side that moved last took the step between the two halves
        tail.append(head[-1])
    elif tail:
        head.append(tail[-1])
    states, actions, weights = walk(problem.successors, ends[ends.index(head[0])], head[1:])
    if tail:
        later, moves, more = walk(problem.predecessors, ends[ends.index(tail[0], count)], tail[1:])
        states += later[-2::-1]
        actions += moves[::-1]
        weights += more[::-1]
    cost = 0
    for weight in weights:
        cost += weight if type(weight) is int else plain(weight)
    if cost > cap:
        return paths.unsolvable(run, counts, cap)
    return paths.solved(run, counts, Path(cost, tuple(states), tuple(actions)), finished and equal)
