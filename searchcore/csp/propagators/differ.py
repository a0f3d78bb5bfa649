"""One variable plus a gap is not another: all different, for a pair."""

from __future__ import annotations

import attrs

from searchcore.csp.propagators import Propagator
from searchcore.csp.store import Store

__unchecked__ = True


@attrs.define
class Differ(Propagator):
    x: int
    y: int
    gap: int

    def react(self, store: Store, place: int) -> None:
        mine, other, gap = (self.y, self.x, -self.gap) if place else (self.x, self.y, self.gap)
        store.remove(other, store.min(mine) + gap)
