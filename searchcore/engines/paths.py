"""What the path engines share: search nodes, checked weights and the making of results."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from searchcore.core.costs import checked_estimate as checked_estimate
from searchcore.core.costs import checked_weight as checked_weight
from searchcore.core.costs import cost_cap as cost_cap
from searchcore.core.costs import plain as plain
from searchcore.core.result import Result, Status
from searchcore.runtime.run import Run

Node = tuple[Any, Any, int, Any, Any]
"""`(state, cost so far, depth, action taken, parent node)`: a plain tuple, as it is built so often."""


class Path(NamedTuple):
    cost: Any
    states: tuple[Any, ...]
    actions: tuple[Any, ...]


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
