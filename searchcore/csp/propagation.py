"""Running the propagators to a fixpoint: the eager ones as each variable changes, and then the others."""

from __future__ import annotations

from typing import Any

from searchcore.csp import twins
from searchcore.csp.store import (
    ACTOR,
    CAUSE,
    CHANGED,
    EVENTS,
    FAILED,
    FIXED,
    SIZE,
    STORE_CELLS,
    WATCHES,
    Store,
)
from searchcore.csp.twins import Cells

__unchecked__ = True

QUICK, _, SLOW, _, SCAN, CULPRIT, PROPAGATION_CELLS = range(STORE_CELLS, STORE_CELLS + 7)
"""Two queues of propagators; how many changed variables to choose among; the propagator that failed last."""

_, QUEUED, NUMBER, GATE, QUEUE, IDEMPOTENT, BLAME, PROPAGATOR_RECORD = range(8)
"""A propagator's record. It runs only while the cell `GATE` is not 0. `IDEMPOTENT` is its own index, or 0.

`BLAME` is where `data` lists the cells that count its failures. Each list there ends with a 0.
"""

REACTS, RATES = 16, 32
"""A *watch* is three numbers in `data`: events with these flags, a propagator, and the variable's place."""


class Propagation:
    """A back end supplies the four methods at the end."""

    def __init__(self, store: Store, data: Cells) -> None:
        self.store, self.data = store, data

    def propagate(self) -> bool:
        """Run until nothing changes or something fails. False for a pause, after which it can go on."""
        store, cells = self.store, self.store.cells
        while not cells[FAILED]:
            if self.must_pause():
                return False
            queue = QUICK if cells[QUICK] else SLOW
            if cells[CHANGED]:
                p = self._follow(self._next_changed())
            elif cells[queue]:
                p = cells[queue]
                cells[ACTOR] = cells[p + IDEMPOTENT]
                self.run(p)  # it stays in its queue meanwhile, to run again if compiled code steps aside
                cells[ACTOR] = cells[store.take(queue, queue) + QUEUED] = 0
            else:
                break
            if cells[FAILED]:
                self._blame(p)
        return True

    def _next_changed(self) -> int:
        """The oldest or, where large bit sets make it pay, a small one: those prune most, for least work."""
        cells = self.store.cells
        best, before, left = CHANGED, cells[CHANGED], cells[SCAN]
        while left and cells[before] and cells[cells[best] + SIZE] > 1:
            if cells[cells[before] + SIZE] < cells[cells[best] + SIZE]:
                best = before
            before, left = cells[before], left - 1
        return self.store.take(CHANGED, best)

    def _follow(self, x: int) -> int:
        """Tell a variable's propagators of its events. Gives the one that failed, if any did."""
        store, cells, data = self.store, self.store.cells, self.data
        events, cause = cells[x + EVENTS] | (cells[x + SIZE] == 1) * FIXED, cells[x + CAUSE]
        cells[x + EVENTS], watch = 0, cells[x + WATCHES]
        while wanted := data[watch]:
            p = data[watch + 1]
            if wanted & events and cells[cells[p + GATE]]:
                if wanted & REACTS:
                    self.react(p, data[watch + 2])
                    if cells[FAILED]:
                        return p
                elif not cells[p + QUEUED] and p != cause:
                    cells[p + QUEUED] = 1
                    store.append(cells[p + QUEUE], p)
            watch += 3
        store.spend(watch - cells[x + WATCHES] + 3)
        return 0

    def _blame(self, p: int) -> None:
        cells, data = self.store.cells, self.data
        cells[CULPRIT], k = p, cells[p + BLAME]
        while data[k]:
            cells[data[k]] += 1
            k += 1

    def must_pause(self) -> bool:
        raise NotImplementedError

    def run(self, p: int) -> None:
        raise NotImplementedError

    def react(self, p: int, place: int) -> None:
        raise NotImplementedError

    def rate(self, p: int, place: int, merit: Any) -> None:
        raise NotImplementedError


@twins.outlined
def forget(store: Store) -> None:
    """Empty the queues, and clear the failure."""
    cells = store.cells
    cells[FAILED] = cells[CULPRIT] = 0
    _empty(cells, CHANGED, EVENTS)
    _empty(cells, QUICK, QUEUED)
    _empty(cells, SLOW, QUEUED)


def _empty(cells: Cells, queue: int, flag: int) -> None:
    record = cells[queue]
    while record:
        cells[record + flag], record = 0, cells[record]
    cells[queue], cells[queue + 1] = 0, queue
