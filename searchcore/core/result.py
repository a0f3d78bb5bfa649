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
    """How a search ended.

    Attributes:
        SOLVED: It finished with an answer.
        UNSOLVABLE: It proved that there is no solution.
        LIMIT: It reached a limit, so its result holds only what it had found by then.
        CANCELLED: The same, because `Limits.cancel` was set.
    """

    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    LIMIT = "limit"
    CANCELLED = "cancelled"


@attrs.frozen(slots=False)  # several times quicker to build than with slots, which a tiny search notices
class Stats:
    """The work that a search did.

    Attributes:
        expanded: The states whose successors were listed.
        generated: The successors that were produced; in local search, the moves that were tried.
        stored: The most states that were held at one time.
        pruned: The states that were dropped without being expanded.
        reopened: The times that a state was taken up again because a better way to it was found.
        iterations: The passes of an engine that makes several.
        seconds: The time spent searching, which leaves out `compile_seconds`.
        compile_seconds: The time spent compiling, or loading from the cache.
    """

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
    """The answer of any engine. Its numbers are Python's own, never NumPy's.

    Attributes:
        status: How the search ended.
        value: A path's weight, a count, an objective or a score. A search that was stopped gives the best
            answer or the count so far. It is `None` if there is no answer.
        states: The path, including the start and the goal; `None` if there is no path.
        actions: The action of each step along that path.
        solution: The answer in a form for people, which the problem's `solution` hook may choose.
        optimal: Whether the search proved that `value` is the best.
        bound: What the search proved of the best value: a lower bound when it minimises.
        partial: After a stop, the path to the most promising state, cut to its first 10,000 states.
        stats: The work that was done.
        backend: Which back end gave the answer: "python" or "native".
        reason: Which limit was reached, or why native code was not used.
        history: `(seconds, value, bound)` for each improvement, from an engine that improves its answer.
    """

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
        """Raise `SearchStopped` if a limit or a cancel ended the search, and otherwise give this result."""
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
