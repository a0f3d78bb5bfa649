"""One variable plus a gap is at most another."""

from __future__ import annotations

import attrs

from searchcore.csp.propagators import Propagator
from searchcore.csp.store import Store

__unchecked__ = True


@attrs.define
class Precedence(Propagator):
    before: int
    after: int
    gap: int

    def react(self, store: Store, place: int) -> None:
        if place == 0:
            store.remove_below(self.after, store.min(self.before) + self.gap)
        else:
            store.remove_above(self.before, store.max(self.after) - self.gap)
