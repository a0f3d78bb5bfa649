"""The interface that every puzzle implements and every engine runs."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, runtime_checkable

if TYPE_CHECKING:
    from searchcore.core.graph import Graph


@runtime_checkable
class State(Protocol):
    """Anything hashable and comparable for equality. Engines never order states."""

    def __hash__(self) -> int: ...

    def __eq__(self, other: object, /) -> bool: ...


S = TypeVar("S", bound=Hashable)
A = TypeVar("A")
T = TypeVar("T", bound=Hashable)
B = TypeVar("B")


class Problem(ABC, Generic[S, A]):
    """A puzzle: `Problem[State, Action]`.

    Write `initial`, `is_goal` and `successors`; the other methods are optional hooks. All of them are
    pure, and the problem does not change during a run. A path ends at the first goal that it reaches.

    These hooks have no default, so define one only if you need it:

    - `goals()`, `predecessors(state)` and `reverse_heuristic(state)` are for bidirectional search;
    - `stage(state)` and `dominance(state)` are for `dp` and `anytime_beam`;
    - `path_solution(actions)` takes the place of `solution` when the last state does not show the answer.
    """

    __slots__ = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "initial_states" in vars(cls) and cls.initial is Problem.initial:
            cls.initial = _first_initial_state  # type: ignore[method-assign]

    @abstractmethod
    def initial(self) -> S:
        """The state to start from."""

    @abstractmethod
    def is_goal(self, state: S) -> bool:
        """Whether a path may end here."""

    @abstractmethod
    def successors(self, state: S) -> Iterable[tuple[A, S, float]]:
        """The `(action, next state, weight)` steps out of a state."""

    @staticmethod
    def of(
        start: T,
        successors: Callable[[T], Iterable[tuple[B, T, float]]],
        is_goal: Callable[[T], bool],
        heuristic: Callable[[T], float] | None = None,
    ) -> Problem[T, B]:
        """A problem made of plain functions, lambdas or closures, which compile as methods do."""
        from searchcore.core import functional

        return functional.of(start, successors, is_goal, heuristic)

    @staticmethod
    def from_graph(
        graph: Any,
        source: Any,
        target: Any,
        *,
        weight: Any = "weight",
        heuristic: Any = None,
        reverse_heuristic: Any = None,
    ) -> Graph[Any]:
        """The problem of getting from one node to another in anything shaped like a networkx graph.

        Its `between(source, target)` is the same graph with other ends, and copies nothing.
        """
        from searchcore.core.graph import from_graph

        return from_graph(graph, source, target, weight, heuristic, reverse_heuristic)

    @staticmethod
    def from_aima(problem: Any) -> Problem[Any, Any]:
        """A problem written for aima-python, in the style of its third edition or its fourth."""
        from searchcore.core import foreign

        return foreign.from_aima(problem)

    @staticmethod
    def from_simpleai(problem: Any) -> Problem[Any, Any]:
        """A problem written for simpleai, as a `SearchProblem`."""
        from searchcore.core import foreign

        return foreign.from_simpleai(problem)

    def initial_states(self) -> Iterable[S]:
        """Every state that a path may start from. A class that defines this needs no `initial`."""
        return (self.initial(),)

    def heuristic(self, state: S) -> float:
        """A lower bound on the weight still to come; infinity marks a dead end."""
        return 0

    def upper_bound(self, state: S) -> float:
        """An upper bound on the weight still to come, for maximising."""
        return math.inf

    def propagate(self, state: S) -> S | None:
        """The state with forced choices made, or `None` for a dead end. It loses no solution."""
        return state

    if TYPE_CHECKING:
        # These have no default at run time, since `goals` and `predecessors` are natural names for
        # data, and a dataclass would take an inherited method for the default of such a field.

        def goals(self) -> Iterable[S]:
            """Every goal state, for bidirectional search."""

        def predecessors(self, state: S) -> Iterable[tuple[A, S, float]]:
            """The `(action, previous state, weight)` steps into a state, for bidirectional search."""

        def reverse_heuristic(self, state: S) -> float:
            """A lower bound on the weight from a start to this state, for `bidirectional_astar`."""

        def stage(self, state: S) -> int:
            """A number that every step raises. `dp` then works stage by stage and forgets finished ones."""

        def dominance(self, state: S) -> tuple[Hashable, float]:
            """`(group, used)`, for `dp` with `stage`: of two states in one stage and group, the one that
            has used no more has a future at least as good."""

        def path_solution(self, actions: tuple[A, ...]) -> Any:
            """A path decoded for people, where its last state does not tell. It replaces `solution`."""

    def key(self, state: S) -> Hashable:
        """What identifies a state when detecting duplicates. Equal keys promise equal futures."""
        return state

    def key_range(self) -> int | None:
        """`n`, where every key is in `range(n)`: engines may then use arrays in place of hashing."""
        return None

    def solution(self, state: S) -> Any:
        """The last state of a path, decoded for people."""
        return state


def _first_initial_state(self: Problem[S, Any]) -> S:
    return next(iter(self.initial_states()))


def decoded(problem: object, states: tuple[Any, ...], actions: tuple[Any, ...] | None) -> Any:
    """The `solution` of a path to a goal."""
    if callable(decode := getattr(problem, "path_solution", None)):
        return decode(actions)
    return decode(states[-1]) if callable(decode := getattr(problem, "solution", None)) else states[-1]


def hook(problem: object, name: str) -> Callable[..., Any] | None:
    """The problem's own version of an optional method; `None` if it has only the default, or data there."""
    method = getattr(problem, name, None)
    if not callable(method) or getattr(method, "__func__", method) is getattr(Problem, name, None):
        return None
    return method  # type: ignore[no-any-return]
