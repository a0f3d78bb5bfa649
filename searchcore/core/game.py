"""The interface of a two-player game, what its engines give back, and the rules that it must keep."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple

import attrs

from searchcore.core.costs import plain
from searchcore.core.errors import InputError, ProblemError
from searchcore.core.problem import A, S
from searchcore.core.result import Result

HOOKS = ("outcome", "evaluate", "bounds", "player", "successors")
"""The methods whose answers `mistake` judges."""

_SHOWN_MOVES = 200


class Game(ABC, Generic[S, A]):
    """A zero-sum game for two players who see everything: `Game[State, Move]`.

    Write `initial`, `player`, `successors` and `outcome`; the other methods are optional hooks. All of them
    are pure. Every score is for player 0, who wants it high, while player 1 wants it low. A position that
    repeats on the line of play ends that line with the score 0.

    The hooks are:

    - `evaluate(state)`, an estimate of the score for where the depth runs out;
    - `key(state)`, which is equal for positions that have the same player and the same future;
    - `bounds(state)`, the least and the most that the score can still be under best play;
    - `show(state)`, the position as text.
    """

    __slots__ = ()
    _default_engine = "alpha_beta"

    can_repeat: ClassVar[bool] = True
    """Set it to `False` if no position can come up twice in one game. The engines then do not look."""

    @abstractmethod
    def initial(self) -> S:
        """The position to start from."""

    @abstractmethod
    def player(self, state: S) -> int:
        """Who moves: 0 or 1. A player may move twice running."""

    @abstractmethod
    def successors(self, state: S) -> Iterable[tuple[A, S]]:
        """The `(move, next state)` pairs of a position that has no outcome, the likeliest first."""

    @abstractmethod
    def outcome(self, state: S) -> float | None:
        """`None` while play goes on, and then the score for player 0."""

    if TYPE_CHECKING:
        # These have no default at run time, since a dataclass would take it for the default of such a field.

        def evaluate(self, state: S) -> float:
            """An estimate of the score, for where the depth runs out. Left out, it is 0."""

        def key(self, state: S) -> Hashable:
            """What identifies a position. Equal keys promise the same player and equal futures."""

        def bounds(self, state: S) -> tuple[float, float]:
            """The least and the most that the score can still be, with best play by both sides."""

        def show(self, state: S) -> str:
            """The position as text, for `play`."""


class MoveScore(NamedTuple):
    """What a search learnt of one first move. `optimal` says that `value` is its true score for player 0.

    `visits` and `mean` come from `mcts` alone: how many simulations began with it, and their mean score.
    """

    move: Any
    value: Any
    optimal: bool
    visits: int = 0
    mean: float | None = None


@attrs.frozen(slots=False, kw_only=True)
class GameResult(Result[S, A]):
    """A `Result` whose `actions` are the best line, and whose `solution` is the first move of that line.

    `depth` is how many moves ahead the answer looked, or `None` if there was no such horizon. `moves` has the
    first moves in the order of `successors`, where the engine scored them.
    """

    depth: int | None = None
    moves: tuple[MoveScore, ...] = ()


def mistake(game: Any, state: Any, hook: str) -> str | None:
    """What is wrong with the answer of one of the `HOOKS` for this position, if anything is."""
    answer, call = getattr(game, hook)(state), f"{hook}({state!r:.200})"
    if hook == "player":
        return None if answer in (0, 1) else f"{call} is {answer!r:.40}, but a player is 0 or 1"
    if hook == "successors":
        return _bad_steps(answer, call)
    if hook != "bounds":
        return None if answer is None and hook == "outcome" else _bad_score(answer, f"{call} is")
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        return f"{call} is {answer!r:.80}, which is not (least, most)"
    wrong = _bad_score(answer[0], f"{call} holds") or _bad_score(answer[1], f"{call} holds")
    return (
        wrong
        or (f"{call} is {answer!r:.80}, whose least is above its most" * (answer[0] > answer[1]))
        or None
    )


def _bad_steps(answer: Any, call: str) -> str | None:
    if not isinstance(answer, Iterable):
        return f"{call} gives {answer!r:.80}; it must yield (move, next state) pairs"
    steps = list(answer)
    for step in steps:
        if not isinstance(step, tuple | list) or len(step) != 2:
            return f"{call} yields {step!r:.80}, which is not (move, next state)"
    return (
        None if steps else f"{call} has no moves, but outcome gives None; give a score, or a move that passes"
    )


def _bad_score(score: Any, subject: str) -> str | None:
    score = plain(score)
    try:
        if score != score:
            return f"{subject} NaN"
        if not isinstance(score, float) and not -sys.float_info.max < score < sys.float_info.max:
            return f"{subject} a score beyond the range of floats; scale it down, or use math.inf"
    except TypeError:
        return f"{subject} {score!r:.40}, which is no number"
    return None


def whole_number(number: Any, name: str, least: int) -> int:
    """A caller's argument as an int, which is cut down to what a kernel can hold."""
    if isinstance(number, bool) or not hasattr(number, "__index__") or number < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {number!r}")
    return min(int(number), 2**60)


def misplay(cause: str, moves: Sequence[Any]) -> ProblemError:
    """The error for a mistake in a game, with the moves that lead to it."""
    shown = ", ".join(f"{move!r:.40}" for move in moves[:_SHOWN_MOVES])
    more = f" and {len(moves) - _SHOWN_MOVES:,} more" if len(moves) > _SHOWN_MOVES else ""
    return ProblemError(f"{cause} ({f'after the moves {shown}{more}' if moves else 'at the start'})")
