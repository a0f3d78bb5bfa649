"""Any relation of two variables, as a bit set of supports for each value: arc consistency."""

from __future__ import annotations

import attrs

from searchcore.csp import twins
from searchcore.csp.bit_sets import words_for
from searchcore.csp.branching import Merit
from searchcore.csp.builder import Builder
from searchcore.csp.propagators import Ints, Propagator, Words
from searchcore.csp.store import REDUCED, Store
from searchcore.csp.twins import bit_count

__unchecked__ = True

MOST_WORDS = 1 << 24


@attrs.define
class Supports(Propagator):
    """One direction of it. The offsets of `x` have `rows`, and each row is `width` words of values of `y`."""

    x: int
    y: int
    rows: Ints
    width: int
    words: Words

    def react(self, store: Store, place: int) -> None:
        keep_supported(store, self.x, self.y, self.rows, 0, self.width, self.words)

    def rate(self, store: Store, place: int, merit: Merit) -> None:
        if merit.is_free(self.y):
            rate_supports(store, self.x, self.y, self.rows, 0, self.width, self.words, merit)


@twins.outlined
def keep_supported(store: Store, x: int, y: int, rows: Ints, first: int, width: int, words: Words) -> None:
    """Leave `y` only the values that some value of `x` goes with. The rows of `x` begin at `first`."""
    for w in store.words(y):
        doubted, work = store.word(y, w), 1
        for offset in store.offsets(x):
            doubted &= ~words[rows[first + offset] * width + w]
            work += 1
            if not doubted:
                break
        store.toil(work)
        store.bits[store.mask() + w] = store.word(y, w) ^ doubted
    store.narrow(y)


@twins.outlined
def rate_supports(
    store: Store, x: int, y: int, rows: Ints, first: int, width: int, words: Words, merit: Merit
) -> None:
    for offset in store.offsets(x):
        merit.add(offset, merit.gain(shared(store, y, words, rows[first + offset] * width)))


@twins.outlined
def shared(store: Store, x: int, words: Words, start: int) -> int:
    """How many of its values are in the bit set that begins at `start`."""
    count = 0
    store.spend(store.live_words(x))
    for w in store.words(x):
        count += bit_count(store.word(x, w) & words[start + w])
    return count


def meets(store: Store, x: int, words: Words, start: int, residue: int) -> bool:
    """Whether any is. The cell `residue` remembers the word where one was found, which is tried first."""
    last = store.get(residue)
    if store.word(x, last) & words[start + last]:
        return True
    for w in store.words(x):
        if store.word(x, w) & words[start + w]:
            store.cells[residue] = w
            return True
    return False


def post_direction(builder: Builder, x: int, y: int, rows: Ints, words: Words, events: int = REDUCED) -> None:
    builder.need_holes([x, y])
    builder.prefer_small_changes([x, y])
    builder.post(Supports(x, y, rows, words_for(len(builder.pools[y].span)), words), [x], events)
