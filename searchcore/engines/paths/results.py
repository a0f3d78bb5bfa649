"""From what a path engine's loop found to the `Result` that its caller gets."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any

from searchcore.core.result import Result, Status
from searchcore.parts.protocols import EXHAUSTED, SOLVED, Outcome
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Run

_FOUND = Status.SOLVED  # looking a member up takes as long as several calls


def path_runner(function: Callable[..., Outcome], part: Callable[..., Any]) -> Runner[Result[Any, Any]]:
    """The runner of a loop `function(part, cap)` whose outcome needs nothing added."""
    loop = Loop(function, part, path=True)
    return Runner(lambda run, cap: path_result(run, cap, *loop(run, fitted(run, cap))))


def path_result(run: Run, cap: Any, counts: Sequence[int], outcome: tuple[Any, ...]) -> Result[Any, Any]:
    """Here the outcome's node has become a `Route`, or after a stop the states of a partial path."""
    ending, path, optimal, bound = outcome
    if ending == SOLVED:
        cost, states, actions = path
        return run.result(
            _FOUND, counts, cost, states, actions, optimal=optimal, bound=cost if optimal else bound
        )
    if ending == EXHAUSTED:
        return run.result(Status.UNSOLVABLE, counts, bound=cap)
    return run.result(run.stop_status, counts, bound=bound, partial=path)


def fitted(run: Run, cap: Any) -> Any:
    """The cap as a loop takes it: natively a float, if it is an int beyond 64 bits."""
    if type(cap) is int and cap >= 2**63 and run.backend == "native":
        return float(min(cap, sys.float_info.max))
    return cap
