"""A weighted sum is not some total. That bears on a variable only when it is the last one open."""

from __future__ import annotations

import attrs

from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.store import Store

__unchecked__ = True


@attrs.define
class Unequal(Propagator):
    variables: Ints
    weights: Ints
    total: int

    def propagate(self, store: Store) -> None:
        rest, last = self.total, -1
        store.spend(len(self.variables))
        for i in range(len(self.variables)):
            if store.size(self.variables[i]) == 1:
                rest -= self.weights[i] * store.min(self.variables[i])
            elif last >= 0:
                return
            else:
                last = i
        if last < 0:
            if rest == 0:
                store.fail()
        elif rest % self.weights[last] == 0:
            store.remove(self.variables[last], rest // self.weights[last])
