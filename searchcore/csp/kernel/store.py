"""Domains as sparse bit sets of any size, with a trail to undo changes and the queues of what to look at."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from searchcore.csp.kernel.network import Array, Network
from searchcore.csp.kernel.words import lowest_bit, popcount, zeros
from searchcore.parts.native.vec import Vec

__unchecked__ = True

_QUEUE_SCAN = 48


class Store:
    """Everything that backtracking restores is in `cells`. The domains' words come first.

    `live` lists each variable's words, with those that may be non-zero before its span ends. Swapping an
    emptied word past the end needs no undoing: restoring the span brings it back.
    """

    def __init__(self, net: Network, cells: Array) -> None:
        every, words = len(net.length), net.word_start[len(net.length)]
        self.net = net
        self.cells = cells
        self.sizes = words
        self.spans = words + every
        self.assigned = words + 2 * every
        self.settled = words + 3 * every
        """The cell that counts the leading variables which need no more branching."""
        self.notes = self.settled + 1
        """A cell for each member, for its propagator's own use."""
        self.live = zeros(words, 0)
        self.trail = Vec((0, 0))
        self.changed = zeros(every, 0)
        self.changes = 0
        self.is_changed = zeros(every, 0)
        self.failed = False
        self.work = 0
        for v in range(every):
            size = 0
            for w in range(net.word_start[v], net.word_start[v + 1]):
                self.live[w] = w
                size += popcount(cells[w])
            cells[self.sizes + v] = size
            cells[self.spans + v] = net.word_start[v + 1]

    def size(self, v: int) -> int:
        return self.cells[self.sizes + v]

    def is_assigned(self, v: int) -> bool:
        return self.cells[self.assigned + v] != 0

    def live_words(self, v: int) -> int:
        return self.cells[self.spans + v] - self.net.word_start[v]

    def words(self, v: int) -> Iterator[tuple[int, int]]:
        """`(number within the variable, bits)` for each word that may hold values."""
        first = self.net.word_start[v]
        for k in range(first, self.cells[self.spans + v]):
            w = self.live[k]
            yield w - first, self.cells[w]

    def values(self, v: int) -> Iterator[int]:
        """The values left, in no particular order."""
        for w, word in self.words(v):
            bits = word
            while bits:
                yield 64 * w + lowest_bit(bits)
                bits &= bits - 1

    def first(self, v: int) -> int:
        """The lowest value left."""
        lowest = self.net.length[v]
        for w, bits in self.words(v):
            if bits:
                lowest = min(lowest, 64 * w + lowest_bit(bits))
        return lowest

    def has(self, v: int, value: int) -> bool:
        return self.cells[self.net.word_start[v] + (value >> 6)] >> (value & 63) & 1 != 0

    def shared(self, v: int, start: int) -> int:
        """How many values are left among the supports that begin at `start`."""
        count = 0
        for w, bits in self.words(v):
            count += popcount(bits & self.net.supports[start + w])
        return count

    def set(self, cell: int, value: int) -> None:
        self.trail.append((cell, self.cells[cell]))
        self.cells[cell] = value

    def undo(self, mark: int) -> None:
        while len(self.trail) > mark:
            cell, old = self.trail.pop()
            self.cells[cell] = old

    def narrow(self, v: int, keep: Callable[[int, int], int]) -> None:
        """Leave in each word only the bits of `keep(its number, its bits)`."""
        first, span, lost = self.net.word_start[v], self.cells[self.spans + v], 0
        self.work += span - first
        k = span
        while k > first:
            k -= 1
            w = self.live[k]
            old = self.cells[w]
            new = old & keep(w - first, old) if old else 0
            if new != old:
                self.set(w, new)
                lost += popcount(old ^ new)
            if not new:
                span -= 1
                self.live[k] = self.live[span]
                self.live[span] = w
        if span != self.cells[self.spans + v]:
            self.set(self.spans + v, span)
        if lost:
            self._shrink(v, lost)

    def drop(self, v: int, w: int, bits: int) -> None:
        """Remove values from one word."""
        cell = self.net.word_start[v] + w
        gone = self.cells[cell] & bits
        if gone:
            self.set(cell, self.cells[cell] ^ gone)
            self._shrink(v, popcount(gone))

    def remove(self, v: int, value: int) -> None:
        self.drop(v, value >> 6, 1 << (value & 63))

    def fix(self, v: int, value: int) -> None:
        self.narrow(v, lambda w, _: 1 << (value & 63) if w == value >> 6 else 0)

    def _shrink(self, v: int, lost: int) -> None:
        size = self.size(v) - lost
        self.set(self.sizes + v, size)
        if size == 0:
            self.failed = True
        self.wake(v)

    def wake(self, v: int) -> None:
        if not self.is_changed[v]:
            self.is_changed[v] = 1
            self.changed[self.changes] = v
            self.changes += 1

    def next_changed(self) -> int:
        """A changed variable with few values: those prune most, for least work."""
        self.changes -= 1
        best, k = self.changes, self.changes - 1
        fewest = self.size(self.changed[best])
        while fewest > 1 and k >= max(0, self.changes - _QUEUE_SCAN):
            if self.size(self.changed[k]) < fewest:
                best, fewest = k, self.size(self.changed[k])
            k -= 1
        v = self.changed[best]
        self.changed[best] = self.changed[self.changes]
        self.is_changed[v] = 0
        return v

    def forget_changes(self) -> None:
        for k in range(self.changes):
            self.is_changed[self.changed[k]] = 0
        self.changes = 0
