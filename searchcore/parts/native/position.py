"""A position on its way into a kernel, and out of one."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.link.calling import Callback
from searchcore.compiler.types.infer import States
from searchcore.core.errors import NotCompilable
from searchcore.parts.native.watch import Watch
from searchcore.parts.python.position import Level, Position, Start, may_pause

__unchecked__ = True


def flattened(problem: Any, start: Start) -> tuple[Any, ...]:
    """The children of all levels; `first` and `end` among them for each level; their costs; and `over`."""
    position = start.position or [Level(list(problem.initial_states()), 0)]
    states, places = States(), array("q")
    costs: list[Any] = []
    for children, taken, its_costs in position:
        places.extend((len(states) + taken, len(states) + len(children)))
        states += children
        costs += its_costs or [0] * len(children)
    return states, places, both_ways([*costs, start.rival or 0]), Callback(lambda: int(start.over()))


def unflattened(states: Sequence[Any], places: Sequence[int], costs: Sequence[Any] = ()) -> Position:
    levels = zip([0, *places[1::2]], places[::2], places[1::2], strict=False)
    return [Level(states[start:end], first - start, costs[start:end]) for start, first, end in levels]


def both_ways(amounts: Sequence[Any]) -> tuple[Any, Any]:
    """Numbers as ints and as floats. A kernel takes those of its own type, and so needs no new compile."""
    try:
        return array("q", [x if type(x) is int else 0 for x in amounts]), array("d", amounts)
    except (OverflowError, TypeError):
        raise NotCompilable("a total is no float, and no int of 64 bits") from None


def amount_at(amounts: tuple[Any, Any], index: int, like: Any) -> Any:
    return amounts[0][index] if p.kind(like) == "int" else amounts[1][index]


def is_over(over: Any, watch: Watch, depth: int, waiting: int) -> bool:
    """Whether to pause. Ask just after a look at the limits."""
    return may_pause(watch.expanded, depth, waiting) and p.call_back(over) != 0
