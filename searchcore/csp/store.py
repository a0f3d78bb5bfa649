"""The store: every variable's domain, the trail that undoes changes, and the events that they cause.

All that a search changes is in one array, `cells`, on which CPython and compiled code run these same methods.
A variable is the index of its record there. Its values are whole numbers, and `Pool` says what they stand
for. A domain has bounds, and a bit set too if it can have holes. It never empties: a change that would empty
it sets `FAILED` instead, so a propagator may carry on after a failure.
"""

from __future__ import annotations

from collections.abc import Iterator

from searchcore.csp import twins
from searchcore.csp.twins import Cells, bit_count, highest_bit, lowest_bit

__unchecked__ = True

# The first cells. OPEN is always 1, and MASK and SCRATCH say where those regions begin.
OPEN, TOP, LEVEL, FAILED, WORK, ACTOR, MASK, SCRATCH, CHANGED, _, STORE_CELLS = range(1, 12)

# A variable's record. LINK chains it into a queue, and the trail saves the cells from MIN to STAMP.
LINK, MIN, MAX, SIZE, WORD, STAMP, EVENTS, LISTENS, CAUSE, BASE, WIDTH, FIRST, BLOCK, WATCHES = range(14)
"""Bit `k` stands for the value `BASE + k`. There are `WIDTH` words, from the cell `FIRST`; none for a range.

A single word is the cell `WORD`. Otherwise `WORD` counts the *live* words, which are those that may hold a
value. Their numbers come first in a list that follows the words, and after that are the words' stamps.
"""
ASSIGNED, _, WEIGHT, DEGREE, RIVALS, GROUPS, SEEN, LISTING, SCORES, ROLE, RECORD = range(14, 25)
"""These are for `branching`."""

RAISED, LOWERED, REDUCED, FIXED = 1, 2, 4, 8
"""Events: the least value has risen, the greatest has fallen, any value has gone, only one is left."""
BOUNDS = RAISED | LOWERED

ROOM_OF_A_VARIABLE, ROOM_OF_A_CELL = 6, 4
"""What each takes on the trail. It is saved at most once a level, which its stamp sees to."""


class Store:
    """`bits` is the same memory as `cells`, for words."""

    def __init__(self, cells: Cells, bits: Cells, trail: Cells) -> None:
        self.cells, self.bits, self.trail = cells, bits, trail

    # Reading

    def min(self, x: int) -> int:
        return self.cells[x + MIN]

    def max(self, x: int) -> int:
        return self.cells[x + MAX]

    def size(self, x: int) -> int:
        return self.cells[x + SIZE]

    def has_holes(self, x: int) -> bool:
        """Whether it can lose a value that lies between its bounds."""
        return self.cells[x + WIDTH] != 0

    def contains(self, x: int, value: int) -> bool:
        cells = self.cells
        if value < cells[x + MIN] or value > cells[x + MAX]:
            return False
        if cells[x + WIDTH] == 0:
            return True
        offset = value - cells[x + BASE]
        return self.bits[cells[x + FIRST] + (offset >> 6)] >> (offset & 63) & 1 != 0

    @twins.outlined
    def after(self, x: int, value: int) -> int:
        """The next greater value, or else one that is beyond the greatest."""
        cells = self.cells
        if value < cells[x + MIN]:
            return cells[x + MIN]
        if value >= cells[x + MAX] or cells[x + WIDTH] == 0:
            return value + 1
        offset = value + 1 - cells[x + BASE]
        w = offset >> 6
        word = self.bits[cells[x + FIRST] + w] & -1 << (offset & 63)
        while not word:
            w += 1
            word = self.bits[cells[x + FIRST] + w]
        return cells[x + BASE] + 64 * w + lowest_bit(word)

    def live_words(self, x: int) -> int:
        return self.cells[x + WORD] if self.cells[x + WIDTH] > 1 else 1

    def word(self, x: int, w: int) -> int:
        return self.bits[self.cells[x + FIRST] + w]

    def small_word(self, x: int) -> int:
        """The whole bit set, if it is known to be one word."""
        return self.bits[x + WORD]

    def words(self, x: int) -> Iterator[int]:
        """The number of each live word of a bit set."""
        cells = self.cells
        wide, live = cells[x + WIDTH] > 1, cells[x + FIRST] + cells[x + WIDTH]
        for k in range(cells[x + WORD] if wide else 1):
            yield cells[live + k] if wide else 0

    def offsets(self, x: int) -> Iterator[int]:
        """The number of each bit that is set, in no particular order."""
        for w in self.words(x):
            word = self.word(x, w)
            while word:
                yield 64 * w + lowest_bit(word)
                word &= word - 1

    def base(self, x: int) -> int:
        return self.cells[x + BASE]

    def failed(self) -> bool:
        return self.cells[FAILED] != 0

    # Narrowing

    def fail(self) -> None:
        self.cells[FAILED] = 1

    def fix(self, x: int, value: int) -> None:
        self.keep_between(x, value, value)

    def remove_below(self, x: int, low: int) -> None:
        if low > self.cells[x + MIN]:
            self.keep_between(x, low, self.cells[x + MAX])

    def remove_above(self, x: int, high: int) -> None:
        if high < self.cells[x + MAX]:
            self.keep_between(x, self.cells[x + MIN], high)

    @twins.outlined
    def remove(self, x: int, value: int) -> None:
        """Without a bit set, a value between the bounds stays."""
        cells = self.cells
        low, high = cells[x + MIN], cells[x + MAX]
        if value < low or value > high:
            return
        if cells[x + WIDTH] == 1:
            self.drop_small(x, 1 << (value - cells[x + BASE]))
        elif cells[x + WIDTH]:
            self._remove_from_wide(x, value - cells[x + BASE])
        elif value in (low, high):
            self.keep_between(x, low + (value == low), high - (value == high))

    @twins.outlined
    def keep_between(self, x: int, low: int, high: int) -> None:
        cells = self.cells
        if low <= cells[x + MIN] and high >= cells[x + MAX]:
            return
        low = low if low > cells[x + MIN] else cells[x + MIN]
        high = high if high < cells[x + MAX] else cells[x + MAX]
        if low > high:
            cells[FAILED] = 1
        elif cells[x + WIDTH] == 0:
            self._shrink(x, low, high, high - low + 1)
        elif cells[x + WIDTH] == 1:
            self.drop_small(x, -2 << (high - cells[x + BASE]) | ~(-1 << (low - cells[x + BASE])))
        else:
            self._trim(x, low - cells[x + BASE], high - cells[x + BASE])

    @twins.outlined
    def _trim(self, x: int, low: int, high: int) -> None:
        """Keep the offsets from `low` to `high` of a wide bit set. Only the words outside them are read."""
        cells, bits, first, base = self.cells, self.bits, self.cells[x + FIRST], self.cells[x + BASE]
        lower, upper, size = low >> 6, high >> 6, cells[x + SIZE]
        bottom, top = bits[first + lower] & -1 << (low & 63), bits[first + upper] & ~(-2 << (high & 63))
        while not bottom:
            lower += 1
            bottom = bits[first + lower]
        while not top:
            upper -= 1
            top = bits[first + upper]
        low, high = 64 * lower + lowest_bit(bottom), 64 * upper + highest_bit(top)
        if low > high:
            cells[FAILED] = 1
            return
        w, end = (cells[x + MIN] - base) >> 6, (cells[x + MAX] - base) >> 6
        self.spend(end - w - upper + lower)
        while w <= end:
            word = bits[first + w] if lower <= w <= upper else 0
            word &= (bottom if w == lower else word) & (top if w == upper else word)
            if word != bits[first + w]:
                size -= bit_count(word ^ bits[first + w])
                self._save(first + w, first + 2 * cells[x + WIDTH] + w)
                bits[first + w] = word
            w = upper if lower <= w < upper else w + 1
        self._shrink(x, base + low, base + high, size)

    @twins.outlined
    def drop_small(self, x: int, gone: int) -> None:
        """Remove values from a bit set that is one word."""
        word = self.bits[x + WORD] & ~gone
        if not word:
            self.cells[FAILED] = 1
        elif word != self.bits[x + WORD]:
            base = self.cells[x + BASE]
            self._shrink(x, base + lowest_bit(word), base + highest_bit(word), bit_count(word))
            self.bits[x + WORD] = word

    def _remove_from_wide(self, x: int, offset: int) -> None:
        cells, bits, first, base = self.cells, self.bits, self.cells[x + FIRST], self.cells[x + BASE]
        cell, bit = first + (offset >> 6), 1 << (offset & 63)
        if cells[x + SIZE] == 1:
            cells[FAILED] = 1
        elif bits[cell] & bit:
            self._save(cell, cell + 2 * cells[x + WIDTH])
            bits[cell] ^= bit
            lower, upper = (cells[x + MIN] - base) >> 6, (cells[x + MAX] - base) >> 6
            while not bits[first + lower]:
                lower += 1
            while not bits[first + upper]:
                upper -= 1
            self._shrink_to_words(x, lower, upper, cells[x + SIZE] - 1)

    def mask(self) -> int:
        """The index in `bits` of word 0 of the mask."""
        return self.cells[MASK]

    @twins.outlined
    def narrow(self, x: int) -> None:
        """Keep only the values in the mask, which must have been written for each of the live words."""
        cells, bits = self.cells, self.bits
        mask, first, width, count = cells[MASK], cells[x + FIRST], cells[x + WIDTH], cells[x + WORD]
        if width == 1:
            self.drop_small(x, ~bits[mask])
            return
        self.spend(count)
        live, size = first + width, 0
        for k in range(count):
            size += bit_count(bits[first + cells[live + k]] & bits[mask + cells[live + k]])
        if size == 0:
            cells[FAILED] = 1
        if size == 0 or size == cells[x + SIZE]:
            return
        k, lower, upper = count, width, 0
        while k:
            k -= 1
            w = cells[live + k]
            word = bits[first + w] & bits[mask + w]
            if word != bits[first + w]:
                self._save(first + w, live + width + w)
                bits[first + w] = word
            if word:
                lower, upper = w if w < lower else lower, w if w > upper else upper
            else:  # this swap needs no undoing: restoring the count brings the word back
                count -= 1
                cells[live + k], cells[live + count] = cells[live + count], w
        self._shrink_to_words(x, lower, upper, size)
        cells[x + WORD] = count

    def _shrink_to_words(self, x: int, lower: int, upper: int, size: int) -> None:
        low = 64 * lower + lowest_bit(self.word(x, lower))
        high = 64 * upper + highest_bit(self.word(x, upper))
        self._shrink(x, self.base(x) + low, self.base(x) + high, size)

    def _shrink(self, x: int, low: int, high: int, size: int) -> None:
        cells = self.cells
        least, most = cells[x + MIN], cells[x + MAX]
        if cells[x + STAMP] != cells[LEVEL]:
            trail, top = self.trail, cells[TOP]
            trail[top], trail[top + 1], trail[top + 2] = least, most, cells[x + SIZE]
            trail[top + 3], trail[top + 4], trail[top + 5] = cells[x + WORD], cells[x + STAMP], -x
            cells[TOP], cells[x + STAMP] = top + ROOM_OF_A_VARIABLE, cells[LEVEL]
        cells[x + MIN], cells[x + MAX], cells[x + SIZE] = low, high, size
        cells[cells[x + BLOCK]] = 0
        events = (low != least) * RAISED | (high != most) * LOWERED | REDUCED | (size == 1) * FIXED
        if events & cells[x + LISTENS]:
            self._note(x, events, cells[ACTOR])

    # Events

    def wake(self, x: int) -> None:
        """Have the variable's propagators run as though it had changed."""
        self._note(x, BOUNDS | REDUCED, 0)

    def look_again(self, x: int) -> None:
        """An idempotent propagator has changed this variable in a way that it must follow up after all."""
        self.cells[x + CAUSE] = 0

    def _note(self, x: int, events: int, cause: int) -> None:
        cells = self.cells
        if not cells[x + EVENTS]:
            self.append(CHANGED, x)
        cells[x + EVENTS] |= events
        cells[x + CAUSE] = cause

    def append(self, queue: int, record: int) -> None:
        """A queue is two cells: its first record or 0, and its last record or else the queue itself."""
        cells = self.cells
        cells[cells[queue + 1]], cells[record], cells[queue + 1] = record, 0, record

    def take(self, queue: int, before: int) -> int:
        """Unlink the record that comes after `before`, which is the queue itself for the first."""
        cells = self.cells
        record = cells[before]
        cells[before] = cells[record]
        if cells[queue + 1] == record:
            cells[queue + 1] = before
        return record

    def spend(self, work: int) -> None:
        """Count some steps, so that the limits are looked at in time."""
        self.cells[WORK] += work

    def toil(self, work: int) -> None:
        """`spend`, in a propagator whose one run can be too long to wait for. The search may end here."""
        self.spend(work)
        twins.poll()

    # Memory

    def get(self, cell: int) -> int:
        return self.cells[cell]

    @twins.outlined
    def set(self, cell: int, value: int) -> None:
        """Change a *reversible* int, which backtracking restores. Its stamp is the next cell."""
        self._save(cell, cell + 1)
        self.cells[cell] = value

    def memory(self, start: int, length: int) -> Cells:
        """Cells that a propagator has to itself. Backtracking leaves them as they are."""
        return twins.window(self.cells, start, length)

    def scratch(self, number: int, length: int) -> Cells:
        """One of several arrays of this length, which last for one run of a propagator."""
        return twins.window(self.cells, self.cells[SCRATCH] + number * length, length)

    def _save(self, cell: int, stamp: int) -> None:
        cells = self.cells
        if cells[stamp] != cells[LEVEL]:
            trail, top = self.trail, cells[TOP]
            trail[top], trail[top + 1], trail[top + 2], trail[top + 3] = (
                cells[cell],
                cells[stamp],
                stamp,
                cell,
            )
            cells[TOP], cells[stamp] = top + ROOM_OF_A_CELL, cells[LEVEL]

    def undo(self, mark: int) -> None:
        """Take back all that was saved since the trail had this length."""
        cells, trail, top = self.cells, self.trail, self.cells[TOP]
        while top > mark:
            cell = trail[top - 1]
            if cell > 0:
                top -= ROOM_OF_A_CELL
                cells[cell], cells[trail[top + 2]] = trail[top], trail[top + 1]
            else:
                x, top = -cell, top - ROOM_OF_A_VARIABLE
                cells[x + MIN], cells[x + MAX], cells[x + SIZE] = trail[top], trail[top + 1], trail[top + 2]
                cells[x + WORD], cells[x + STAMP] = trail[top + 3], trail[top + 4]
                cells[cells[x + BLOCK]] = 0
        cells[TOP] = top
