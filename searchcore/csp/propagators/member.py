"""A variable is one of some values."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

import attrs

from searchcore.csp.bit_sets import bit_set
from searchcore.csp.builder import Builder
from searchcore.csp.propagators import Propagator, Words
from searchcore.csp.store import FIXED, OPEN, REDUCED, Store

__unchecked__ = True


@attrs.define
class Member(Propagator):
    x: int
    allowed: Words
    idempotent: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        for w in store.words(self.x):
            store.bits[store.mask() + w] = self.allowed[w]
        store.narrow(self.x)


def post(builder: Builder, x: int, codes: Iterable[int]) -> None:
    """It needs to run only once: at the root, or when its gate opens."""
    span = builder.pools[x].span
    builder.need_holes([x])
    allowed = bit_set((code - span.start for code in builder.watched(codes)), len(span))
    builder.post(Member(x, allowed), [x], FIXED if builder.gate == OPEN and builder.is_arc else REDUCED)
