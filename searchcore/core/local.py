"""The interface of a problem for local search: one whole candidate answer, which moves change in place."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from searchcore.core.costs import plain
from searchcore.core.errors import ProblemError

if TYPE_CHECKING:
    from random import Random

S = TypeVar("S")
M = TypeVar("M")


class LocalProblem(ABC, Generic[S, M]):
    """An optimisation problem: `LocalProblem[State, Move]`, for `hill_climb`, `anneal` and `tabu`.

    Write `initial`, `cost` and `apply`, and at least one of `propose` and `moves`. Only `apply` may change a
    state, nothing may change the problem, and every random choice must come from `rng`.

    - `propose(state, rng)` gives a random move, or `None` if this draw gave none.
    - `moves(state)` yields every move, for steepest descent and tabu search.
    - `delta(state, move)` is optional, and gives the change in cost without making the move.
    - `solution(state)` is optional, and gives the best state in a form for people.
    """

    __slots__ = ()
    _default_engine = "anneal"

    @abstractmethod
    def initial(self, rng: Random) -> S:
        """A state to start from: a list, or a mutable record of lists and numbers. It runs in Python."""

    @abstractmethod
    def cost(self, state: S) -> float:
        """What to minimise."""

    @abstractmethod
    def apply(self, state: S, move: M) -> None:
        """Make the move, changing the state in place."""

    if TYPE_CHECKING:  # these have no default at run time

        def propose(self, state: S, rng: Random) -> M | None:
            """A random move, or `None` if this draw gave none."""

        def moves(self, state: S) -> Iterable[M]:
            """Every move, for steepest descent and tabu search."""

        def delta(self, state: S, move: M) -> float:
            """How much the move would add to the cost. Without it, each move is tried on a copy."""

        def solution(self, state: S) -> Any:
            """The best state, decoded for people."""


def checked_cost(amount: Any, method: str = "cost") -> Any:
    """What `cost` or `delta` gave, as a Python number."""
    if type(amount) is not float:
        amount = plain(amount)
    try:
        if amount <= 0 or amount > 0:
            return amount
    except TypeError:
        raise ProblemError(f"{method} gives {amount!r:.80}, which is no number") from None
    raise ProblemError(f"{method} gives NaN; give math.inf for a state that is not allowed")
