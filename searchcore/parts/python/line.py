"""The line of play that a game search is on, from its start down to the position in hand."""

from __future__ import annotations

from math import inf
from typing import Any

from searchcore.core.costs import plain
from searchcore.core.problem import hook
from searchcore.parts.opening import BOUNDS, EVALUATE, OUTCOME, PLAYER, SUCCESSORS, TOP, Opening
from searchcore.parts.protocols import Call

NEVER = 2**62
"""A ply, or a count of work, that no search reaches."""


class Line:
    """`state` is the position in hand, at `ply`. Those before it are *open*: their moves are being tried.

    Scores are for player 0, and lie from `-top` to `top`, which is less than `infinity`. A loop's windows
    come here only for an observer's sake. Each open position has a best line, which `adopt` sets.
    """

    top, infinity = TOP, inf

    def __init__(self, call: Call, mode: tuple[bool, bool], opening: Opening) -> None:
        self.call, self.opening, (self.can_repeat, self.labelled) = call, opening, mode
        self.game = game = call.problem
        self.key, self.estimate, self.limit = (hook(game, name) for name in ("key", "evaluate", "bounds"))
        self.starts = len(opening.starts)
        self.expanded = self.generated = self.stored = self.pruned = self.iterations = self.ply = 0
        self.halted = False
        self.lowest: Any = inf
        self.highest: Any = -inf
        self.back = NEVER
        """The earliest ply to which a repetition has led back, of those that do not stay on the line."""
        self.fixed = opening.offset + (self.starts == 1)
        self.plies = dict.fromkeys(map(opening.key, opening.above), -1)
        self.levels: list[tuple[Any, Any, list[Any], Any]] = []
        self.steps: list[Any] = []
        self.state = self.name = opening.root
        self.best: Any = None
        self.last: Any = None
        """The best lines of the deepest open position, and of the one in hand, as `(state, rest)` links."""

    def stack(self, like: Any) -> list[Any]:
        """An empty stack, for items like this one."""
        return []

    def begin(self, start: int, horizon: int, low: Any = None, high: Any = None) -> None:
        """Drop the line, and take one of the starts in hand."""
        while self.levels:
            self.plies.pop(self.levels.pop()[1], None)
        self.state, self.ply, self.last = self.opening.starts[start], self.opening.offset, None

    def enter(self, move: int, low: Any = None, high: Any = None) -> None:
        """Take in hand a child of the deepest open position, by its place among the successors."""
        self.generated += 1
        self.state, self.last = self.steps[move][1], None

    def outcome(self) -> Any:
        """The score if the line ends here, which is 0 for a repetition; and else `None`."""
        score = self.game.outcome(self.state)
        if score is not None:
            return score if type(score) is int and -NEVER < score < NEVER else self._checked(score, OUTCOME)
        self.name = name = self.key(self.state) if self.key else self.state
        if self.can_repeat and name in self.plies:
            if self.fixed <= self.plies[name] < self.back:
                self.back = self.plies[name]
            return 0
        return None

    def evaluate(self) -> Any:
        score = self._checked(self.estimate(self.state), EVALUATE) if self.estimate else 0
        if score < self.lowest:
            self.lowest = score
        if score > self.highest:
            self.highest = score
        return score

    def is_estimated(self) -> bool:
        """Whether this pass has called `evaluate`."""
        return bool(self.lowest <= self.highest)

    def bounds(self) -> tuple[Any, Any]:
        if not self.limit:
            return -TOP, TOP
        answer = self.limit(self.state)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            self.fail(BOUNDS)
        least, most = self._checked(answer[0], BOUNDS), self._checked(answer[1], BOUNDS)
        if least > most:
            self.fail(BOUNDS)
        return least, most

    def bounds_of(self, start: int) -> tuple[Any, Any]:
        """The `bounds` of a start. It drops the line."""
        Line.begin(self, start, 0)
        return self.bounds()

    def sign(self) -> int:
        """1 if player 0 is to move, and -1 if player 1 is."""
        player = self.game.player(self.state)
        if player not in (0, 1):
            self.fail(PLAYER)
        return -1 if player else 1

    def work(self) -> int:
        return self.expanded

    def stopped(self) -> bool:
        """Whether a limit or a cancel ends the search. Ask before each expansion."""
        self.halted = self.expanded >= self.call.due and self.call.stopped(self.expanded)
        return self.halted

    def expand(self) -> int:
        """Open the position in hand. Gives how many moves it has."""
        answer = self.game.successors(self.state)
        steps = list(answer) if hasattr(answer, "__iter__") else []
        try:
            is_sound = {*map(len, steps)} == {2}
        except TypeError:
            is_sound = False
        if not is_sound:
            self.fail(SUCCESSORS)
        self.expanded += 1
        self._open(steps)
        return len(steps)

    def _open(self, steps: list[Any]) -> None:
        self.levels.append((self.state, self.name, self.steps, self.best))
        if self.can_repeat:
            self.plies[self.name] = self.ply
        self.steps, self.best = steps, None
        self.ply += 1
        if self.ply > self.stored:
            self.stored = self.ply

    def back_up(self, skipped: int, value: Any = None, low: Any = None, high: Any = None) -> None:
        """Close the deepest open position, with so many moves untried, and take it in hand again."""
        self.last = self.best
        self.state, self.name, self.steps, self.best = self.levels.pop()
        if self.can_repeat:
            del self.plies[self.name]
        self.ply -= 1
        self.pruned += skipped

    def settle(self, value: Any) -> None:
        """Say what the position in hand has come to."""

    def adopt(self, move: int) -> None:
        """The child in hand, and then its own best line, become the best line of its parent."""
        self.best = self.steps[move][1], self.last

    def note(self, start: int, value: Any) -> None:
        """Hand over the score of the start that is in hand again, with its best line."""
        states, link = [], self.last
        while link:
            state, link = link
            states.append(state)
        self.opening.note(start, value, states[::-1], self.lowest, self.highest)

    def keep(self, depth: int) -> bool:
        """End a pass that has noted every start. Gives whether their scores are the true ones."""
        self.iterations += 1
        self.lowest, self.highest = inf, -inf
        return bool(self.opening.keep(depth))

    def fail(self, which: int) -> None:
        """Raise the error for a wrong answer of one of the game's hooks, for the position in hand."""
        self.opening.blame(which, [level[0] for level in self.levels], self.state)

    def _checked(self, score: Any, which: int) -> Any:
        if type(score) is not int and type(score) is not float:
            score = int(score) if type(score := plain(score)) is bool else score
        try:
            if -TOP < score < TOP:
                return score
        except (TypeError, ArithmeticError):
            self.fail(which)
        if score != score or not isinstance(score, float):
            self.fail(which)
        return TOP if score > 0 else -TOP

    def report(self, finished: bool) -> Any:
        """Whether the loop finished, and the leading fields of `Stats`."""
        return finished, (self.expanded, self.generated, self.stored, self.pruned, 0, self.iterations)
