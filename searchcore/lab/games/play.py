"""A person against an engine, in the terminal."""

from __future__ import annotations

import enum
import re
from collections.abc import Callable
from itertools import count
from typing import Any

import attrs

from searchcore.core.errors import InputError
from searchcore.core.game import Game
from searchcore.core.limits import Limits
from searchcore.core.problem import hook
from searchcore.core.result import Backend
from searchcore.lab.contender import EngineLike
from searchcore.lab.games.referee import Referee, contender
from searchcore.lab.text import number, printable, some
from searchcore.parts.python.random import checked_seed

_LISTED = 60
_LEAVING, _UNDOING = ("quit", "q", "exit"), ("undo",)


def play(
    game: Game[Any, Any],
    engine: EngineLike = "alpha_beta",
    *,
    state: Any = None,
    person: int = 0,
    seed: int = 0,
    backend: Backend = "auto",
    limits: Limits | None = None,
    show: Callable[[Any], str] | None = None,
    ask: Callable[[str], str] | None = None,
    say: Callable[[str], object] = print,
) -> Any:
    """Play one game as player `person`. Gives its score for player 0, or `None` if the person leaves.

    The engine has `limits` for each move: one second, if they hold no time or nodes. A position is printed
    by `show`, by the game's own `show`, or as it is. `ask` and `say` stand in for `input` and `print`.
    """
    if person not in (0, 1):
        raise InputError(f"person must be 0 or 1, not {person!r}")
    referee, opponent, seeds = Referee(game, state), contender(engine), count(checked_seed(seed))
    show, limits = show or hook(game, "show") or str, limits or Limits()
    if limits.seconds is None and limits.nodes is None:
        limits = attrs.evolve(limits, seconds=1)
    turns: list[int] = []  # how many moves had been made at each of the person's turns
    say(f"You are player {person:d}, against {opponent.label}. Type a move, undo or quit.")
    while (score := referee.score()) is None:
        if referee.player() != person:
            referee.consult(opponent, seed=next(seeds), backend=backend, limits=limits)
            say(f"{opponent.label} plays {_spelled(referee.moves[-1])}")
            continue
        say(f"\n{printable(str(show(referee.state)), lines=True)}")
        choice = _chosen(referee.steps(), ask or input, say)
        if choice is None:
            return None
        if choice != "undo":
            turns.append(len(referee.moves))
            referee.take(choice)
        elif not turns:
            say("You have no move to undo.")
        else:
            for _ in range(len(referee.moves) - turns.pop()):
                referee.take_back()
    own = -score if person else score
    verdict = "You win" if own > 0 else f"{opponent.label} wins" if own else "A draw"
    cause = "the position has repeated" if game.outcome(referee.state) is None else None
    say(f"\n{printable(str(show(referee.state)), lines=True)}")
    say(f"{verdict}: {cause or f'the score for player 0 is {number(score)}'}.")
    return score


def _chosen(steps: list[tuple[Any, Any]], ask: Callable[[str], str], say: Callable[[str], object]) -> Any:
    """The step that the person names, "undo", or `None` to leave. `#3` is always the third move listed."""
    if all(type(move) is type(steps[0][0]) and _has_order(move) for move, _ in steps):
        steps = sorted(steps, key=lambda step: step[0])
    names = [_spelled(move) for move, _ in steps]
    if len(set(names)) < len(names) or not all(map(str.strip, names)):
        names = [f"#{place} {name}" for place, name in enumerate(names, 1)]
    say(f"Moves: {some(names, _LISTED, between='  ')}")
    while True:
        try:
            text = ask("Your move: ").strip()
        except EOFError:
            return None
        for form in str, _words:
            found = [step for step, name in zip(steps, names, strict=True) if form(name) == form(text)]
            if len(found) == 1 and form(text):
                return found[0]
        if re.fullmatch(r"#\d{1,9}", text) and 1 <= int(text[1:]) <= len(steps):
            return steps[int(text[1:]) - 1]
        if text.casefold() in _LEAVING + _UNDOING:
            return "undo" if text.casefold() in _UNDOING else None
        say(f"{text!r:.40} is not one of the moves. Type one, such as {names[0].split('  ')[0]}, or quit.")


def _has_order(move: Any) -> bool:
    return type(move) in (int, str) or (type(move) is tuple and all(type(part) is int for part in move))


def _spelled(move: Any) -> str:
    if isinstance(move, tuple) and move and not any(isinstance(part, tuple) for part in move):
        return ",".join(map(_spelled, move))
    return move.name if isinstance(move, enum.Enum) else printable(str(move))


def _words(text: str) -> list[str]:
    """What is left of a move without its letter case and punctuation, so that `(1, 2)` is `1 2`."""
    return re.findall(r"(?<!\w)-\d+|\w+", text.casefold())
