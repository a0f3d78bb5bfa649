"""One game as it is played, and the engines that play it."""

from __future__ import annotations

from random import Random
from typing import Any

from searchcore.core.costs import plain
from searchcore.core.errors import InputError, ProblemError
from searchcore.core.game import Game, misplay, mistake
from searchcore.core.problem import hook
from searchcore.core.result import Result, Status
from searchcore.lab.contender import Contender, EngineLike
from searchcore.lab.text import brief
from searchcore.runtime import catalog


class Referee:
    """It holds the position, and keeps the game to the rules that the engines assume."""

    def __init__(self, game: Any, state: Any = None) -> None:
        if not isinstance(game, Game):
            raise ProblemError(f"expected an instance of a searchcore.Game subclass, got {brief(game, 80)}")
        self.game: Any = game
        self.states = [game.initial() if state is None else state]
        self.moves: list[Any] = []
        self._key = hook(game, "key") or (lambda state: state)
        self._seen: set[Any] = set()

    @property
    def state(self) -> Any:
        return self.states[-1]

    def score(self) -> Any:
        """The score for player 0 once the game is over, which is 0 after a repetition; and else `None`."""
        score = plain(self._asked("outcome"))
        return 0 if score is None and self._seen and self._key(self.state) in self._seen else score

    def player(self) -> int:
        return int(self._asked("player"))

    def steps(self) -> list[tuple[Any, Any]]:
        return list(self._asked("successors"))

    def take(self, step: tuple[Any, Any]) -> None:
        if self.game.can_repeat:
            self._seen.add(self._key(self.state))
        self.moves.append(step[0])
        self.states.append(step[1])

    def take_back(self) -> None:
        del self.moves[-1], self.states[-1]
        self._seen.discard(self._key(self.state))

    def consult(self, engine: Contender, **offered: Any) -> None:
        """Have the engine search the position, and make its move."""
        steps, earlier = self.steps(), self.states[:-1] if self.game.can_repeat else []
        result = engine(self.game, state=self.state, earlier=earlier, **offered)
        if result.status is Status.CANCELLED:
            result.raise_if_stopped()
        if not result.actions:
            advice = "give it a depth, or higher limits"
            raise InputError(
                f"{engine.label} found no move ({result.reason or 'it gave no actions'}); {advice}"
            )
        move, targets = result.actions[0], (result.states or ())[1:2]
        step = next(
            (step for step in steps if step[0] == move and (not targets or step[1] == targets[0])), None
        )
        if step is None:
            raise misplay(f"{engine.label} chose {brief(move, 40)}, which is not a legal move", self.moves)
        self.take(step)

    def _asked(self, name: str) -> Any:
        if wrong := mistake(self.game, self.state, name):
            raise misplay(wrong, self.moves)
        return getattr(self.game, name)(self.state)


def contender(engine: EngineLike) -> Contender:
    """An engine that can play: one for games, a user's function that takes `state`, or "random"."""
    chosen = Contender.of(_at_random, "random") if engine == "random" else Contender.of(engine)
    if not chosen.takes("state"):
        names = ", ".join(name for name in catalog.ENGINES if Contender.of(name).takes("state"))
        raise InputError(f"{chosen.label} does not play games; choose from {names} and random")
    return chosen


def _at_random(game: Game[Any, Any], state: Any, seed: int) -> Result[Any, Any]:
    move, after = Random(seed).choice(list(game.successors(state)))
    return Result(Status.SOLVED, states=(state, after), actions=(move,))
