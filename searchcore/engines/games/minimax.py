"""Minimax: every line of play, with nothing cut off and nothing remembered."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from searchcore.core.game import Game, GameResult
from searchcore.core.limits import Limits
from searchcore.core.problem import A, S
from searchcore.core.result import Backend, Observer
from searchcore.engines.games.results import Request, depth_first_runner
from searchcore.parts.opening import checked_depth
from searchcore.parts.python.line import Line
from searchcore.runtime.catalog import declare


@declare("game", rank=410)
def minimax(
    game: Game[S, A],
    state: S | None = None,
    *,
    depth: int | None = None,
    score_moves: bool = False,
    earlier: Iterable[S] = (),
    backend: Backend = "auto",
    limits: Limits | None = None,
    observer: Observer | None = None,
) -> GameResult[S, A]:
    """The score of a position for player 0 under best play, by trying every line, `depth` moves deep.

    It is for teaching and for testing: `alpha_beta` gives the same score and the same first move, far sooner,
    and its docstring explains the arguments. This one ignores `bounds`, and has no answer after a limit.
    """
    horizon = checked_depth(depth)
    request = Request(state, tuple(earlier), bool(score_moves and horizon))
    return _RUNNER(game, backend, limits, observer, request, horizon)


def every_line(line: Line, mode: Any, horizon: int) -> bool:
    """The usual recursion, on a stack of its own. `best` is in the terms of the player to move."""
    frames = line.stack((0, 0, 0, line.top))
    for start in range(line.starts):
        line.begin(start, horizon)
        sign, count, move, best = 0, 0, 0, line.top
        while True:
            value = line.outcome()
            if value is None and line.ply == horizon:
                value = line.evaluate()
            if value is None:
                if line.stopped():
                    return False
                frames.append((sign, count, move, best))
                sign, count, move, best = line.sign(), line.expand(), 0, -line.infinity
            else:
                line.settle(value)
                while frames:
                    if sign * value > best:
                        best = sign * value
                        line.adopt(move)
                    move += 1
                    if move < count:
                        break
                    value = sign * best
                    line.back_up(0)
                    line.settle(value)
                    sign, count, move, best = frames.pop()
                else:
                    line.note(start, value)
                    break
            line.enter(move)
    line.keep(horizon)
    return True


_RUNNER = depth_first_runner(every_line, Line)
