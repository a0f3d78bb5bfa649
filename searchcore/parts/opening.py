"""Where a game search starts, and what it has found so far. This runs in Python under both back ends.

A loop hands over each answer as it has it, so that the answer outlives a restart of the kernel, a change of
back end and a stop in the middle of a step.
"""

from __future__ import annotations

import enum
import sys
from collections.abc import Iterable, Sequence
from math import inf
from typing import Any, NamedTuple

from searchcore.core.costs import plain
from searchcore.core.errors import NotCompilable
from searchcore.core.game import HOOKS, misplay, mistake, whole_number
from searchcore.core.problem import hook
from searchcore.parts.cycles import CycleSearch

END = -1
"""In place of a depth: the search goes on to the end of the game."""

TOP = sys.float_info.max
"""Stands for an infinite score, so that every score lies strictly inside the widest window."""

OUTCOME, EVALUATE, BOUNDS, PLAYER, SUCCESSORS, CONTRADICTION = range(len(HOOKS) + 1)
"""What a part found wrong: the answer of one of the `HOOKS`, or scores that contradict each other."""


class Found(NamedTuple):
    """The score of a start, the states of its best line after it, and whether the score is the true one."""

    value: Any
    line: Sequence[Any]
    optimal: bool


class Opening:
    """The `root` position, and the `starts` that a loop searches in turn.

    These are the root alone; or, to score `each` first move, those of its children where play goes on. The
    states in `above` are on the line before every start, which is at the ply `offset`.
    """

    def __init__(self, game: Any, state: Any, earlier: Iterable[Any] = (), each: bool = False) -> None:
        self.game, self.root = game, game.initial() if state is None else state
        self.key = hook(game, "key") or (lambda state: state)
        others = {self.key(before): before for before in earlier}
        self.known = {*others, name := self.key(self.root)}
        self.above = [before for other, before in others.items() if other != name]
        self.score = self.asked(OUTCOME, [self.root])
        self.steps = [] if self.score is not None else list(self.asked(SUCCESSORS, [self.root]))
        self.sign = -1 if self.steps and self.asked(PLAYER, [self.root]) else 1
        self.offset, self.starts = int(each), [self.root] * bool(self.steps)
        if each:
            self.above.append(self.root)
            self.starts = [child for _, child in self.steps if self.ending([self.root, child]) is None]
        self.mode = bool(game.can_repeat), all(_is_label(move) for move, _ in self.steps)
        """Whether to look for repetition, and whether moves can be told apart cheaply, for killer moves."""
        self.cycles = CycleSearch(game, self.root, self.key)
        self.depth: int | None = None
        self.found: list[Found] = []
        """The deepest pass that has finished, and its answer for each start."""
        self._pass: dict[int, Found] = {}

    def asked(self, which: int, line: Sequence[Any]) -> Any:
        """The checked answer of a hook for the last state of a line from the root."""
        if cause := mistake(self.game, line[-1], HOOKS[which]):
            raise misplay(cause, self.replay(line[1:])[1])
        answer = getattr(self.game, HOOKS[which])(line[-1])
        return answer if which == SUCCESSORS else plain(answer)

    def ending(self, line: Sequence[Any]) -> Any:
        """The score if the game is over after one move from the root, and else `None`."""
        score = self.asked(OUTCOME, line)
        return 0 if score is None and self.game.can_repeat and self.key(line[-1]) in self.known else score

    def replay(self, targets: Iterable[Any]) -> tuple[list[Any], list[Any]]:
        """The states and moves of the line from the root through these states, by the game's own methods."""
        states, moves = [self.root], []
        for target in targets:
            steps = self.game.successors(states[-1])
            if (
                step := next((step for step in steps if step[1] is target or step[1] == target), None)
            ) is None:
                raise self._disagreement(f"the moves from {states[-1]!r}")
            moves.append(step[0])
            states.append(step[1])
        return states, moves

    def note(self, start: int, value: Any, backwards: Sequence[Any], lowest: Any, highest: Any) -> int:
        """Take the answer for one start. `lowest` and `highest` are the extremes of this pass's estimates.

        A score beyond every estimate owes nothing to them on that side, and `bounds` may close the other.
        """
        optimal = lowest > highest
        if not optimal and not lowest <= value <= highest:
            least, most = self.bounds(self.starts[start])
            optimal = value >= most if value > highest else value <= least
        self._pass[start] = Found(unbounded(value), backwards[::-1], bool(optimal))
        return 0

    def keep(self, depth: int) -> int:
        """Take the pass whose answers have been noted. Gives 1 if they are all the true scores."""
        found = [self._pass[start] for start in range(len(self.starts))]
        proved = all(each.optimal for each in found)
        if proved or self.depth is None or depth >= self.depth:  # a new start repeats the shallow passes
            self.depth, self.found = depth, found
        return int(proved)

    def bounds(self, state: Any) -> tuple[Any, Any]:
        if not hook(self.game, "bounds") or mistake(self.game, state, "bounds"):
            return -TOP, TOP
        least, most = self.game.bounds(state)
        return max(plain(least), -TOP), min(plain(most), TOP)

    def blame(self, which: int, before: Sequence[Any], state: Any) -> int:
        """Raise the error for what a part found wrong in a state, at the end of a line from a start."""
        states, moves = self.replay([*before, state][1 - self.offset :])
        if which == CONTRADICTION:
            cause = "the game's scores contradict each other, so bounds, key or can_repeat is wrong"
            raise misplay(f"{cause}; searchcore.check may tell which", moves)
        if wrong := mistake(self.game, states[-1], HOOKS[which]):
            raise misplay(wrong, moves)
        raise self._disagreement(f"{HOOKS[which]}({states[-1]!r})")

    def _disagreement(self, what: str) -> NotCompilable:
        return NotCompilable(f"the game gives two answers for {what}; make its methods pure")


def unbounded(score: Any) -> Any:
    """A score as the game gave it, where `TOP` stood for infinity."""
    return inf if score == TOP else -inf if score == -TOP else score


def checked_depth(depth: Any) -> int:
    """A caller's `depth`, as a loop takes it."""
    return END if depth is None or depth == inf else whole_number(depth, "depth", 0)


def _is_label(move: Any) -> bool:
    return (
        all(map(_is_label, move)) if type(move) is tuple else type(move) is int or isinstance(move, enum.Enum)
    )
