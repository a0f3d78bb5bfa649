"""What alpha-beta may take from its memory, and what it may put there. Both back ends run this code."""

from __future__ import annotations

from typing import Any

from searchcore.parts.opening import END
from searchcore.parts.python.line import NEVER
from searchcore.parts.python.recall import UNKNOWN, Recall

__unchecked__ = True

_LEAST_ROOM = 1024
_LATE_WEIGHT, _MOST_DOUBT, _SAMPLING = 4, 256, 15


class Table:
    """Bounds on the scores of positions, which hold whatever line leads to them. A `size` of 0 turns it off.

    An entry's bounds count only under its own *stamp*; its move is a hint at any time. Searches to the end
    share the stamp 0. A pass with a horizon has a stamp for each ply, so a deeper score never stands in for a
    shallower one. Repetition could make a score depend on the line in two ways, and both are ruled out:

    - A line below the position led back to one above it. Such a score is not stored, except for a win or a
      loss at the end of the game, to which no draw can have contributed.
    - The line now passes through a position that the stored search met below. At the end of the game that
      changes no score, since a winner never needs to repeat. With a horizon it can, so each position's
      deepest ply is noted, and no entry is used above the ply where an open position was sighted. That is the
      `risk`. When the sightings fill their room they are forgotten, and new stamps retire the old entries.
      A game with no cycle has no risk, so between passes that lose entries to it, a proof of that is sought.
    """

    def __init__(self, line: Recall, size: int) -> None:
        self.line, self.size = line, size
        self.horizon = self.base = self.next_base = 1
        self.risk = self.deepest = self.sighted = self.room = 0
        self.is_wary, self.has_refused = size > 0, False
        self.saved = line.stack((0, 0, 0))
        if size:
            line.limit_table(size)

    def begin_pass(self, horizon: int) -> None:
        self.horizon, self.risk = horizon, 0
        self.saved.clear()
        if horizon != END:
            if self.line.can_repeat and self.has_refused:
                self.is_wary, self.has_refused, self.deepest = not self.line.proves_no_cycle(), False, 0
            self._renew_stamps(16 * self.sighted)

    def _renew_stamps(self, room: int) -> None:
        self.base, self.next_base = self.next_base, self.next_base + self.horizon + 1
        if self.line.can_repeat and self.is_wary:
            self.sighted, self.room = 0, min(self.size, max(room, _LEAST_ROOM))
            self.line.forget_sightings(self.room)

    def sight(self) -> None:
        """Note that a pass with a horizon has met the position in hand."""
        if self.line.can_repeat and self.is_wary:
            if self.sighted == self.room:
                self._renew_stamps(4 * self.room)
            self.sighted, self.deepest = self.sighted + 1, self.line.sight()

    def recall(self, low: Any, high: Any) -> tuple[Any, Any, int]:
        """The least and the most that the position in hand can score, and the move that was best there."""
        line = self.line
        least, most, salt, wanted = -line.top, line.top, 0, 0
        if self.horizon == END:
            least, most = line.bounds()
            if most <= low or least >= high:
                return least, most, UNKNOWN
        else:
            self.sight()
            salt, wanted = line.ply + 1, self.base + line.ply
        if not self.size:
            return least, most, UNKNOWN
        stamp, at_least, at_most, move = line.look_up(salt)
        if stamp != wanted:
            return least, most, move
        if line.can_repeat and self.risk > line.ply:
            self.has_refused = True
            return least, most, move
        return max(least, at_least), min(most, at_most), move

    def open(self) -> None:
        """The position that was recalled has been expanded."""
        line = self.line
        if line.can_repeat:
            self.saved.append((self.base, self.risk, line.back))
            line.back = NEVER
            if self.horizon != END and self.deepest >= line.ply:
                self.risk = max(self.risk, self.deepest)
        if self.size and line.ply != self.horizon:
            line.expect(0 if self.horizon == END else line.ply + 1)

    def close(self, value: Any, is_least: bool, is_most: bool, move: int) -> None:
        """The position in hand has been searched. Its score is at least the value, at most that, or both."""
        line, base, to_end = self.line, self.base, self.horizon == END
        if line.can_repeat:
            base, self.risk, back = self.saved.pop()
            if line.back < line.ply:
                is_least, is_most = is_least and to_end and value > 0, is_most and to_end and value < 0
            line.back = min(line.back, back)
        if self.size:
            least, most = value if is_least else -line.top, value if is_most else line.top
            line.store(0 if to_end else line.ply + 1, 0 if to_end else base + line.ply, least, most, move)


class Ordering:
    """Which move to try first: the table's, or else the *killer*, which last caused a cut-off at this ply.

    Killers would spoil a good order of the game's own. So some positions are always searched in that order,
    and killers are used only while more than one in five of their cut-offs comes after the first move.
    """

    def __init__(self, line: Recall, is_on: bool) -> None:
        self.line, self.is_on, self.doubt = line, is_on, _LATE_WEIGHT

    def lead(self, hint: int, count: int) -> int:
        """For the deepest open position, which has `count` moves. `UNKNOWN` keeps the game's order."""
        if not self.is_on:
            return UNKNOWN
        if 0 <= hint < count:
            return hint
        return self.line.killer() if self.doubt > 0 and self.line.work() & _SAMPLING else UNKNOWN

    def reward(self, move: int, lead: int) -> None:
        """This move has caused a cut-off, or was the best one."""
        self.line.set_killer(move)
        if lead == UNKNOWN:
            self.doubt = max(-_MOST_DOUBT, min(_MOST_DOUBT, self.doubt + (_LATE_WEIGHT if move else -1)))
