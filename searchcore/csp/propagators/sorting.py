"""Keeping places in order between the runs of a propagator."""

from __future__ import annotations

from searchcore.csp import twins
from searchcore.csp.store import Store
from searchcore.csp.twins import Cells

__unchecked__ = True


@twins.outlined
def sort(store: Store, order: Cells, keys: Cells) -> None:
    """By insertion, since the order has seldom changed much since the last time."""
    for i in range(1, len(order)):
        place, k = order[i], i
        while k and keys[order[k - 1]] > keys[place]:
            order[k] = order[k - 1]
            k -= 1
        if k < i:
            order[k] = place
            store.toil(i - k)
