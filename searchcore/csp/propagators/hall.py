"""All different, to bounds consistency, by Hall intervals (López-Ortiz, Quimper, Tromp and van Beek)."""

from __future__ import annotations

from typing import ClassVar

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.propagators.keys import Keys
from searchcore.csp.propagators.sorting import sort
from searchcore.csp.store import BOUNDS, Store
from searchcore.csp.twins import Cells

__unchecked__ = True


@attrs.define
class Hall(Propagator):
    """A variable's keys are the interval from its *low* up to, but without, its *high*."""

    variables: Ints
    shifts: Ints
    orders: int
    slow: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        n = len(self.variables)
        room = 2 * n + 2
        lows, highs, ends = store.scratch(0, room), store.scratch(1, room), store.scratch(2, room)
        by_low, by_high = store.memory(self.orders, n), store.memory(self.orders + n, n)
        store.spend(8 * n)
        for i in range(n):
            lows[i] = store.min(self.variables[i]) + self.shifts[i]
            highs[i] = store.max(self.variables[i]) + self.shifts[i] + 1
        sort(store, by_low, lows)
        sort(store, by_high, highs)
        last, i, j = 0, 0, 0  # each low and high becomes its rank among the distinct `ends`
        ends[0] = lows[by_low[0]] - 2
        while j < n:
            is_low = i < n and lows[by_low[i]] < highs[by_high[j]]
            end = lows[by_low[i]] if is_low else highs[by_high[j]]
            last += end != ends[last]
            ends[last] = end
            if is_low:
                lows[by_low[i]], i = last, i + 1
            else:
                highs[by_high[j]], j = last, j + 1
        last += 1
        ends[last] = ends[last - 1] + 2
        for side in range(2):
            if not store.failed():
                self._raise_lows(store, side, last)

    def _raise_lows(self, store: Store, mirrored: int, last: int) -> None:
        """In order of their highs, each variable takes the first free key. That finds Hall intervals.

        `free` links each gap between ends to the next with `spare` keys, and `full` links up Hall intervals.
        """
        n = len(self.variables)
        room = 2 * n + 2
        lows, highs, ends = store.scratch(0, room), store.scratch(1, room), store.scratch(2, room)
        free, spare, full = store.scratch(3, room), store.scratch(4, room), store.scratch(5, room)
        for k in range((last + 2) >> 1 if mirrored else 0):
            ends[k], ends[last - k] = -ends[last - k], -ends[k]
        for k in range(1, last + 1):
            free[k], full[k], spare[k] = k - 1, k - 1, ends[k] - ends[k - 1]
        for k in range(n):
            i = store.get(self.orders + (n - 1 - k if mirrored else n + k))
            low, high = (last - highs[i], last - lows[i]) if mirrored else (lows[i], highs[i])
            gap = _root(free, low + 1)
            start = free[gap]
            spare[gap] -= 1
            if spare[gap] == 0:
                free[gap] = gap + 1
                gap = _root(free, gap + 1)
                free[gap] = start
            _link(free, low + 1, gap, gap)
            if spare[gap] < ends[gap] - ends[high]:
                store.fail()
                return
            if full[low] > low:
                beyond = _root(full, full[low])
                if mirrored:
                    store.remove_above(self.variables[i], -ends[beyond] - 1 - self.shifts[i])
                else:
                    store.remove_below(self.variables[i], ends[beyond] - self.shifts[i])
                _link(full, low, beyond, beyond)
            if spare[gap] == ends[gap] - ends[high]:
                _link(full, full[high], start - 1, high)
                full[high] = start - 1


def _root(links: Cells, k: int) -> int:
    while links[k] > k:
        k = links[k]
    return k


def _link(links: Cells, k: int, end: int, to: int) -> None:
    while k != end:
        onward = links[k]
        links[k], k = to, onward


def post(builder: Builder, keys: Keys) -> None:
    n = len(keys.variables)
    builder.need_scratch(6 * (2 * n + 2))
    orders = builder.allocate(2 * n, [*range(n), *range(n)])
    builder.post(Hall(keys.variables, keys.shifts, orders), keys.variables, BOUNDS)
