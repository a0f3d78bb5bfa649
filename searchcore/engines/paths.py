"""What the path engines share: search nodes, checked weights and the making of results."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from searchcore.core.errors import InputError, ProblemError
from searchcore.core.result import Result, Status
from searchcore.runtime.run import Run

Node = tuple[Any, Any, int, Any, Any]
"""`(state, cost so far, depth, action taken, parent node)`: a plain tuple, as it is built so often."""


class Path(NamedTuple):
    cost: Any
    states: tuple[Any, ...]
    actions: tuple[Any, ...]


def plain(number: Any) -> Any:
    """A Python number in place of a NumPy one, whose sums would wrap."""
    return number.item() if hasattr(number, "item") else number


def checked_weight(weight: Any, state: object) -> Any:
    """The weight of a step out of `state` as a Python number, if a path engine can take it."""
    if type(weight) is not float:
        weight = plain(weight)
    try:
        if weight >= 0:
            return weight
    except TypeError:
        raise ProblemError(f"a step from {state!r} has the weight {weight!r}, which is no number") from None
    if weight < 0:
        raise ProblemError(f"a step from {state!r} has the negative weight {weight}; only dp accepts those")
    raise ProblemError(f"a step from {state!r} has a NaN weight")


def checked_estimate(estimate: Any, state: object) -> Any:
    """What `heuristic(state)` gave, as a Python number."""
    if type(estimate) is not float:
        estimate = plain(estimate)
    if estimate is None or estimate != estimate:
        raise ProblemError(f"the heuristic of {state!r} is {'None' if estimate is None else 'NaN'}")
    return estimate


def cost_cap(max_cost: float | None) -> Any:
    """The `max_cost` argument as a number to compare with."""
    if max_cost is None:
        return math.inf
    if not max_cost >= 0:
        raise InputError(f"max_cost must be 0 or more, not {max_cost!r}")
    return plain(max_cost)


def path_to(node: Node) -> Path:
    cost, states, actions = node[1], [], []
    while node is not None:
        state, _, _, action, node = node
        states.append(state)
        actions.append(action)
    return Path(cost, tuple(states[::-1]), tuple(actions[-2::-1]))


def solved(run: Run, counts: Sequence[int], path: Path, optimal: bool, bound: Any = None) -> Result[Any, Any]:
    bound = path.cost if optimal else bound
    return run.result(Status.SOLVED, counts, *path, optimal=optimal, bound=bound)


def unsolvable(run: Run, counts: Sequence[int], cap: Any) -> Result[Any, Any]:
    return run.result(Status.UNSOLVABLE, counts, bound=None if cap == math.inf else cap)


def stopped(run: Run, counts: Sequence[int], partial: Sequence[Any], bound: Any = None) -> Result[Any, Any]:
    return run.result(run.stop_status, counts, bound=bound, partial=partial)


def discard(table: dict[Any, Any], *lists: list[Any]) -> None:
    """Free a large table in the background: doing so at once would hold up a stop for seconds."""

    def drain() -> None:
        for items in lists:
            while items:
                del items[-1000:]
        while table:
            table.popitem()

    if len(table) > 200_000:
        threading.Thread(target=drain, daemon=True).start()
