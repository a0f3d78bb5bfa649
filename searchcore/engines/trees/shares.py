"""What is left of a tree that many workers search: its shares, in depth-first order, and how they are cut."""

from __future__ import annotations

from typing import Any

import attrs

from searchcore.parts.python.position import Level, Position


@attrs.define(eq=False)
class Share:
    """`piece` is a position. It is `early` if one worker would reach it before the best answer so far."""

    piece: Any
    is_taken: bool = False
    early: bool = False
    halvings: int = 0
    """How often it may be halved. Outlasting a slice is the only sign that a share is worth that."""


class Shares(list[Share]):
    """A worker takes the first share that is free, and searches it for a slice of time.

    What it leaves is cut after about two more slices' work. So the workers stay close to the order of one
    search, and meet its answers and bounds about when it would. Shares are also halved while any worker
    would lack one. Neither rule needs to know the size of a subtree, so the tree may have any shape.
    """

    def take(self) -> Share | None:
        for share in self:
            if not share.is_taken:
                share.is_taken = True
                return share
        return None

    def hand_back(self, share: Share, left: Position, in_order: bool) -> None:
        """`left` is where its search paused; it is empty if that ended."""
        place = self.index(share)
        if not left:
            del self[place]
            return
        depth, done = _progress(share.piece, left)
        share.piece, share.is_taken, share.halvings = _trimmed(left), False, 2
        if in_order:
            self._cut(place, depth, 2 * done)

    def spread(self, wanted: int) -> None:
        """Halve free shares, the last first, until there are so many shares in all or none can be halved."""
        count = 0
        while count < len(self) < wanted:
            count = len(self)
            for place in reversed(range(count)):
                share = self[place]
                if len(self) < wanted and not share.is_taken and share.halvings:
                    share.halvings -= 1
                    depth = next((at for at, level in enumerate(share.piece) if _untaken(level)), 0)
                    self._cut(place, depth, _untaken(share.piece[depth]) // 2)

    def put_best_at(self, share: Share) -> None:
        place = self.index(share)
        for at, other in enumerate(self):
            other.early = at < place

    def drop_after(self, share: Share) -> None:
        del self[self.index(share) + 1 :]

    def _cut(self, place: int, depth: int, kept: int) -> None:
        """Make a new share of all that comes after the next `kept` children at this depth."""
        share = self[place]
        above, level, below = share.piece[:depth], share.piece[depth], share.piece[depth + 1 :]
        end = level.taken + kept
        first = [*(each.cut(0, 1, 1) for each in above), level.cut(0, end, level.taken), *below]
        second = [*above, level.cut(end, None, 0)]
        if any(map(_untaken, first)) and any(map(_untaken, second)):
            share.piece = _trimmed(first)
            self.insert(place + 1, Share(_trimmed(second), False, share.early, share.halvings))


def _untaken(level: Level) -> int:
    return len(level.children) - level.taken


def _progress(before: Position, after: Position) -> tuple[int, int]:
    """The least depth at which a slice finished some children, and how many."""
    for depth, level in enumerate(after):
        begun = depth < len(after) - 1
        done = level.taken - begun
        if depth < len(before):
            done = len(before[depth].children) - _untaken(level) - begun
        if done > 0:
            return depth, done
    return min(len(before), len(after) - 1), 1


def _trimmed(position: Position) -> Position:
    """Without the children that are done, and the last levels if they have no others."""
    depth = max(at for at, level in enumerate(position) if _untaken(level))
    above = [level.cut(level.taken - 1, None, 1) for level in position[:depth]]
    return [*above, position[depth].cut(position[depth].taken, None, 0)]
