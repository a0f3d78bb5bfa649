"""What an engine gives back, and what it tells an observer."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, Generic, Literal, NamedTuple, Self

import attrs

from searchcore.core.errors import SearchStopped
from searchcore.core.problem import A, S

Backend = Literal["auto", "python", "native"]

Improvement = tuple[float, Any, Any]
"""`(seconds, value, bound)`: when a better answer was found, and what had been proved by then."""

PARTIAL_STATES = 10_000
"""`Result.partial` is cut to this many states, so that building it cannot delay a stop."""


class Status(enum.Enum):
    """How a search ended. `UNSOLVABLE` is a proof; `LIMIT` and `CANCELLED` are not."""

    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    LIMIT = "limit"
    CANCELLED = "cancelled"


@attrs.frozen(slots=False)  # several times quicker to build than with slots, which a tiny search notices
class Stats:
    """The work that a search did. `seconds` leaves out `compile_seconds`; `stored` is the peak."""

    expanded: int = 0
    generated: int = 0
    stored: int = 0
    pruned: int = 0
    reopened: int = 0
    iterations: int = 0
    seconds: float = 0.0
    compile_seconds: float = 0.0


@attrs.frozen(slots=False)
class Result(Generic[S, A]):
    """The answer of any engine. Its numbers are Python's own, never NumPy's."""

    status: Status
    value: Any = None
    states: tuple[S, ...] | None = None
    actions: tuple[A, ...] | None = None
    solution: Any = None
    optimal: bool = False
    bound: Any = None
    partial: tuple[S, ...] | None = None
    stats: Stats = Stats()
    backend: str = "python"
    reason: str | None = None
    history: tuple[Improvement, ...] = attrs.field(default=(), eq=False, repr=False)

    def raise_if_stopped(self) -> Self:
        """This result if the search finished; `SearchStopped` after a limit or a cancel."""
        if self.status is Status.LIMIT or self.status is Status.CANCELLED:
            raise SearchStopped(self)
        return self


class _Step(NamedTuple):
    kind: str
    state: Any
    depth: int


class Event(_Step):
    """One step of a search: the tuple `(kind, state, depth)`.

    `kind` is "expand", "generate", "prune", "backtrack" or "goal". `details` holds whatever else the engine
    knows of the step, such as its "action", "g" and "h". They take no part in unpacking or comparing.
    """

    details: Mapping[str, Any] = MappingProxyType({})

    def with_details(self, **details: Any) -> Self:
        """An equal event that also has these details."""
        event = type(self)(*self)
        event.details = {**self.details, **details}
        return event


Observer = Callable[[Event], object]
OnImprove = Callable[[Result[Any, Any]], object]
