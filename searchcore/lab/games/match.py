"""One engine against another, over seeded games with alternating sides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from typing import Any, NamedTuple

import attrs

from searchcore.core.errors import InputError, NotCompilable
from searchcore.core.game import Game, whole_number
from searchcore.core.limits import Limits
from searchcore.core.result import Backend
from searchcore.lab.contender import Contender, EngineLike
from searchcore.lab.games.referee import Referee, contender
from searchcore.lab.text import plural, printable
from searchcore.parts.python.random import checked_seed

_Z = 1.959964
"""The normal quantile for a 95% interval."""

_NODES_A_MOVE = 20_000
"""What `alpha_beta` gets with no depth and no limits, or it would solve the game at each move."""


class Played(NamedTuple):
    """One game. The first engine was player `side`. `score` is for player 0, or `None` if it never ended."""

    side: int
    moves: tuple[Any, ...]
    score: Any

    @property
    def points(self) -> float:
        """The first engine's: 1 for a win, and a half for a draw."""
        return 0.5 if not self.score else float((self.score > 0) != bool(self.side))


@attrs.frozen(repr=False)
class Match:
    """The outcome of `match`. The counts and the score are the first engine's."""

    engines: tuple[str, str]
    games: tuple[Played, ...]

    @property
    def wins(self) -> int:
        return sum(game.points == 1 for game in self.games)

    @property
    def draws(self) -> int:
        return sum(game.points == 0.5 for game in self.games)

    @property
    def losses(self) -> int:
        return sum(game.points == 0 for game in self.games)

    @property
    def score(self) -> float:
        """Its share of the points, from 0 to 1."""
        return (self.wins + self.draws / 2) / len(self.games)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the score. Draws make the true interval narrower, so it errs wide."""
        count, score = len(self.games), self.score
        middle = (score + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
        reach = _Z * sqrt(score * (1 - score) / count + (_Z / (2 * count)) ** 2) / (1 + _Z**2 / count)
        return max(0.0, middle - reach), min(1.0, middle + reach)

    def __repr__(self) -> str:
        (first, second), (low, high) = map(printable, self.engines), self.interval
        losses = f"{self.losses:,} loss{'es' * (self.losses != 1)}"
        lines = [
            f"{first} against {second}: {plural(self.wins, 'win')}, {plural(self.draws, 'draw')}, {losses}",
            f"score {self.score:.1%} (95% confidence interval {low:.1%} to {high:.1%})",
        ]
        if cut := sum(game.score is None for game in self.games):
            lines.append(
                f"{plural(cut, 'game')} had not ended by the last move allowed, and counted as drawn."
            )
        if 2 * (distinct := len({(game.side, repr(game.moves)) for game in self.games})) <= len(self.games):
            lines.append(f"Only {distinct:,} of the games differ; random opening moves would vary them.")
        return "\n".join(lines)


def match(
    game: Game[Any, Any],
    engines: Sequence[EngineLike],
    games: int = 100,
    *,
    state: Any = None,
    seed: int = 0,
    random_moves: int | None = None,
    max_moves: int = 10_000,
    backend: Backend = "auto",
    limits: Limits | None = None,
    on_game: Callable[[Played], object] | None = None,
) -> Match:
    """Play two engines against each other. They change sides after each game, and `limits` are for each move.

    Each pair of games opens with the same `random_moves`: by default two if neither engine takes a seed, and
    otherwise none. A game is drawn after `max_moves`. Without a time limit, one seed gives one match. To keep
    that true, "auto" compiles at once if the game can be compiled, instead of going by the clock.
    """
    if isinstance(engines, str) or len(engines) != 2:
        raise InputError(f"a match takes two engines, not {engines!r:.80}")
    players = [_Player(contender(engine), backend, limits) for engine in engines]
    if random_moves is None:
        random_moves = 0 if any(player.engine.is_random for player in players) else 2
    opening_moves = whole_number(random_moves, "random_moves", 0)
    longest = whole_number(max_moves, "max_moves", 1)
    rng, played = Random(checked_seed(seed)), []
    for index in range(whole_number(games, "games", 1)):
        if not (side := index % 2):
            opening_seed = rng.getrandbits(63)
        referee, opening, seeds = Referee(game, state), Random(opening_seed), Random(rng.getrandbits(63))
        while (score := referee.score()) is None and len(referee.moves) < longest:
            if len(referee.moves) < opening_moves:
                referee.take(opening.choice(referee.steps()))
            else:
                players[referee.player() != side].move(referee, seeds.getrandbits(63))
        played.append(Played(side, tuple(referee.moves), score))
        if on_game is not None:
            on_game(played[-1])
    return Match((players[0].engine.label, players[1].engine.label), tuple(played))


class _Player:
    def __init__(self, engine: Contender, backend: Backend, limits: Limits | None) -> None:
        self.engine, self._limits = engine, limits
        self._backend, self._may_step_aside = "native" if backend == "auto" else backend, backend == "auto"
        is_endless = engine.name == "alpha_beta" and engine.arguments.get("depth") is None
        if is_endless and (limits is None or (limits.seconds is None and limits.nodes is None)):
            self._limits = attrs.evolve(limits or Limits(), nodes=_NODES_A_MOVE)

    def move(self, referee: Referee, seed: int) -> None:
        try:
            referee.consult(self.engine, seed=seed, backend=self._backend, limits=self._limits)
        except NotCompilable:
            if not self._may_step_aside:
                raise
            self._backend, self._may_step_aside = "python", False
            self.move(referee, seed)
