"""A table of numbers, at an index, gives a result: domain consistency."""

from __future__ import annotations

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.pools import LARGEST
from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.store import REDUCED, Store

__unchecked__ = True

NOTHING = -4 * LARGEST
"""An entry that no variable contains."""


@attrs.define
class Lookup(Propagator):
    """`table[0]` is for the index `first`."""

    index: int
    first: int
    table: Ints
    result: int

    def propagate(self, store: Store) -> None:
        index, result = self.index, self.result
        store.keep_between(index, self.first, self.first + len(self.table) - 1)
        if store.failed():
            return
        holes, mask = store.has_holes(result), store.mask()
        low, high, at = store.max(result), store.min(result), store.min(index)
        store.spend(store.size(index))
        while at <= store.max(index):
            if not store.contains(result, self.table[at - self.first]):
                store.remove(index, at)
            at = store.after(index, at)
        if store.failed():
            return
        if holes:
            for w in store.words(result):
                store.bits[mask + w] = 0
        for offset in store.offsets(index):
            entry = self.table[store.base(index) + offset - self.first]
            low, high = entry if entry < low else low, entry if entry > high else high
            if holes:
                store.bits[mask + ((entry - store.base(result)) >> 6)] |= 1 << (
                    (entry - store.base(result)) & 63
                )
        if holes:
            store.narrow(result)
        else:
            store.keep_between(result, low, high)


def post_table(builder: Builder, index: int, first: int, table: Ints, result: int) -> None:
    builder.need_holes([index])
    builder.post(Lookup(index, first, table, result), (index, result), REDUCED)
