"""Connect Four for scripts and for the command line."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import searchcore
from problems.connect_four.formats import EMPTY, Position, checked_moves, read_positions
from problems.connect_four.rules import ConnectFour
from searchcore import Backend, Limits, Option, Puzzle


def solve(moves: str | Iterable[int], *, backend: Backend = "auto", limits: Limits | None = None) -> int:
    """The score for the player to move, after these columns have been played.

    It is 0 for a draw. For a win it is 22 minus the stones that the winner needs, and a loss is negative.

    >>> solve("4455")
    18
    """
    game = problem(moves)
    result = searchcore.alpha_beta(game, backend=backend, limits=limits).raise_if_stopped()
    return int(_for_the_mover(game, result.value))


def problem(moves: str | Iterable[int] = ()) -> ConnectFour:
    """The game after these columns have been played. Its scores are for X, who moved first."""
    return Position(checked_moves(moves))


def _for_the_mover(game: ConnectFour, value: Any) -> Any:
    return -value if value and len(game.moves) % 2 else value


def _answer(game: Position, result: Any) -> tuple[Any, Any, Any]:
    value = _for_the_mover(game, result.value)
    return value, "".join(map(str, result.actions)), value if result.optimal else None


def _show(game: Position, result: Any) -> str:
    value, line, _ = _answer(game, result)
    verdict = "is undecided" if not result.optimal else "wins" if value > 0 else "loses" if value else "draws"
    lines = [f"{'XO'[len(game.moves) % 2]} {verdict}" + (f"; best line {line}" if line else "")]
    if result.moves:
        scores = sorted((each.move, _for_the_mover(game, each.value)) for each in result.moves)
        lines.append(
            "  ".join(f"{move}: {'?' if score is None else f'{score:.3g}'}" for move, score in scores)
        )
    if result.optimal and game.claimed not in (None, value):
        lines.append(f"the file gives the score {game.claimed}, which is wrong")
    return "\n".join(lines)


PUZZLE = Puzzle(
    "connect_four",
    read_positions,
    "52753311433677442422121 8",
    opening=EMPTY,
    summary="Play Connect Four, or find the exact score of a position",
    options=[Option("score_moves", "give the score of every column", type=bool)],
    engine=lambda game, score_moves: ("alpha_beta", {"score_moves": True} if score_moves else {}),
    answer=_answer,
    show=_show,
    draw=lambda game, state: game.rows(state),
)
