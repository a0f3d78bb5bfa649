"""A line of play with what alpha-beta remembers: a transposition table, killer moves and sightings."""

from __future__ import annotations

from typing import Any

from searchcore.parts.opening import Opening
from searchcore.parts.protocols import Call
from searchcore.parts.python.line import Line
from searchcore.parts.python.space import discard

UNKNOWN = -1
"""In place of a move, a ply or a stamp."""


class Recall(Line):
    """An entry is `(stamp, least, most, move)`. It is found by the key in hand and by a `salt`.

    The table is two generations of half its size each: when the newer is full, the older is dropped.
    """

    def __init__(self, call: Call, mode: tuple[bool, bool], opening: Opening) -> None:
        Line.__init__(self, call, mode, opening)
        self.newer: dict[Any, tuple[int, Any, Any, int]] = {}
        self.older = self.newer.copy()
        self.half = self.most_entries = 0
        self.nothing = UNKNOWN, -self.top, self.top, UNKNOWN
        self.killers: dict[int, Any] = {}
        self.sightings: dict[Any, int] = {}

    def limit_table(self, size: int) -> None:
        """Let the table hold no more than so many entries, which is 2 or more."""
        self.half = size // 2

    def look_up(self, salt: int) -> tuple[int, Any, Any, int]:
        """The entry for the position in hand. With none, the stamp and the move are `UNKNOWN`."""
        name = self.name, salt
        return self.newer.get(name) or self.older.get(name, self.nothing)

    def store(self, salt: int, stamp: int, least: Any, most: Any, move: int) -> None:
        """Add to an entry with the same stamp, or replace another. An `UNKNOWN` move keeps the old one."""
        before, at_least, at_most, old_move = self.look_up(salt)
        if before == stamp:
            least, most = max(least, at_least), min(most, at_most)
        self.newer[self.name, salt] = stamp, least, most, old_move if move == UNKNOWN else move
        if len(self.newer) >= self.half:
            self.most_entries = len(self.newer) + len(self.older)
            discard(self.older)
            self.older, self.newer = self.newer, {}

    def expect(self, salt: int) -> None:
        """Say that the children of the deepest open position are about to be looked up."""

    def killer(self) -> int:
        """The move of the deepest open position that last caused a cut-off at its ply; or else its first."""
        if self.ply not in self.killers:
            return 0
        label = self.killers[self.ply]
        if not self.labelled:
            return label if label < len(self.steps) else 0
        return next((i for i, step in enumerate(self.steps) if step[0] == label), 0)

    def set_killer(self, move: int) -> None:
        self.killers[self.ply] = self.steps[move][0] if self.labelled else move

    def sight(self) -> int:
        """Note the position in hand at its ply. Gives the deepest ply that it had before, or `UNKNOWN`."""
        deepest = self.sightings.get(self.name, UNKNOWN)
        if self.ply > deepest:
            self.sightings[self.name] = self.ply
        return deepest

    def forget_sightings(self, room: int) -> None:
        """Start afresh. The caller does so again before it has sighted more than `room` positions."""
        discard(self.sightings)
        self.sightings = {}

    def proves_no_cycle(self) -> bool:
        """Spend a little time on showing that no position can repeat. Gives whether that is done."""
        return bool(self.opening.cycles.proves_there_is_none())

    def report(self, finished: bool) -> Any:
        self.stored = max(self.stored, self.most_entries, len(self.newer) + len(self.older))
        for table in self.newer, self.older, self.sightings:
            discard(table)
        return Line.report(self, finished)
