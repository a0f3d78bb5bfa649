"""From what a game engine's loop handed to its `Opening`, to the result that the caller gets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from searchcore.core.costs import plain
from searchcore.core.game import Game, GameResult, MoveScore
from searchcore.core.problem import hook
from searchcore.core.result import Result, Status
from searchcore.parts.opening import END, Found, Opening
from searchcore.runtime.dispatch import Runner
from searchcore.runtime.loop import Loop
from searchcore.runtime.run import Halted, Run


class Request:
    """The arguments of an `Opening`. All the starts of one call, on either back end, share one opening."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments
        self._opening: Opening | None = None

    def opening(self, game: Any) -> Opening:
        self._opening = self._opening or Opening(game, *self._arguments)
        return self._opening


def depth_first_runner(function: Callable[..., bool], part: Any) -> Runner[GameResult[Any, Any]]:
    """The runner of a loop `function(part, mode, *args)` that keeps passes, and says whether it finished."""
    loop = Loop(function, part)

    def solve(run: Run, request: Request, *args: Any) -> GameResult[Any, Any]:
        opening = request.opening(run.problem)
        if not opening.steps:
            return game_over(run, opening)
        try:
            finished, counts = loop(run, *args, mode=opening.mode, given=(opening,))
        except Halted as cause:
            return _deepest(run.halted(cause), opening)
        return _deepest(run.result(Status.SOLVED if finished else run.stop_status, counts), opening)

    return Runner(solve, takes=Game)


def game_over(run: Run, opening: Opening) -> GameResult[Any, Any]:
    """The result for a position that has an outcome."""
    return game_result(run.result(Status.SOLVED, ()), opening, Found(opening.score, (), True))


def game_result(
    ended: Result[Any, Any],
    opening: Opening,
    found: Found,
    depth: int | None = None,
    moves: Sequence[MoveScore] = (),
) -> GameResult[Any, Any]:
    """A result that has its status and counts, with the answer for the root added."""
    states, actions = opening.replay(found.line)
    value = _as_the_game_gave_it(opening.game, states[-1], found.value)
    answer = {
        "value": value,
        "states": tuple(states),
        "actions": tuple(actions),
        "solution": actions[0] if actions else None,
        "optimal": found.optimal,
        "bound": value if found.optimal else None,
    }
    return GameResult(**vars(ended) | answer, depth=depth, moves=tuple(moves))


def _deepest(ended: Result[Any, Any], opening: Opening) -> GameResult[Any, Any]:
    if opening.depth is None:
        return GameResult(**vars(ended))
    depth = None if opening.depth == END else opening.depth
    if not opening.offset:
        return game_result(ended, opening, opening.found[0], depth)
    searched, lines, moves = iter(opening.found), [], []
    for move, child in opening.steps:
        score = opening.ending([opening.root, child])
        value, line, optimal = next(searched) if score is None else Found(score, (), True)
        lines.append((child, *line))
        moves.append(MoveScore(move, _as_the_game_gave_it(opening.game, lines[-1][-1], value), optimal))
    best = max(range(len(moves)), key=lambda i: opening.sign * moves[i].value)
    found = Found(moves[best].value, lines[best], all(move.optimal for move in moves))
    return game_result(ended, opening, found, depth, moves)


def _as_the_game_gave_it(game: Any, last: Any, value: Any) -> Any:
    """A kernel holds every score as a float if any is one. The end of the line has the score's own class."""
    if type(value) is not float or not value.is_integer():
        return value
    score = game.outcome(last)
    if score is None and (evaluate := hook(game, "evaluate")):
        score = evaluate(last)
    return plain(score) if score == value else value or 0
