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
    """A variable's keys are the interval from its *low* up to, but without, its *high*.

    If all have bit sets, `Distinct` has taken the fixed variables' keys from the others. Then `skipped` is 1:
    variables of that size take no part, and their keys are not counted.
    """

    variables: Ints
    shifts: Ints
    orders: int
    skipped: int
    slow: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        n = len(self.variables)
        room = 2 * n + 2
        lows, highs, ends = store.scratch(0, room), store.scratch(1, room), store.scratch(2, room)
        firsts, lasts, turns = store.scratch(3, room), store.scratch(4, room), store.scratch(5, room)
        by_low, by_high = store.memory(self.orders, n), store.memory(self.orders + n, n)
        store.spend(8 * n)
        for i in range(n):
            lows[i] = store.min(self.variables[i]) + self.shifts[i]
            highs[i] = store.max(self.variables[i]) + self.shifts[i] + 1
        sort(store, by_low, lows)
        sort(store, by_high, highs)

        # `turns` gets the open variables by rising high, and from `n` on by rising low. Each of their bounds
        # becomes its rank among the `ends`, which count free keys. A rank spans the keys `firsts` to `lasts`.
        count = taken = rank = i = opened = 0
        ends[0] = lows[by_low[0]] - 2
        for j in range(n):
            turns[count] = by_high[j]
            count += highs[by_high[j]] - lows[by_high[j]] > self.skipped
        j = 0
        while j < count:
            is_low = i < n and lows[by_low[i]] < highs[turns[j]]
            place = by_low[i] if is_low else turns[j]
            key = lows[place] if is_low else highs[place]
            i, j = i + is_low, j + (not is_low)
            if is_low and highs[place] == key + self.skipped:
                taken += 1
                continue
            if key - taken > ends[rank]:
                rank += 1
                ends[rank], firsts[rank] = key - taken, key
            lasts[rank] = key
            if is_low:
                lows[place], turns[n + opened], opened = rank, place, opened + 1
            else:
                highs[place] = rank
        ends[rank + 1] = ends[rank] + 2
        for mirrored in range(2):
            if self._raise_lows(store, mirrored, count, rank + 1):
                break  # it will run again, once quicker propagators have followed that up

    def _raise_lows(self, store: Store, mirrored: int, count: int, last: int) -> bool:
        """In order of their highs, each variable takes the first free key. That finds Hall intervals.

        `free` links each gap between ends to the next with `spare` keys, and `full` links up Hall intervals.
        Gives whether anything has changed.
        """
        n, changed = len(self.variables), False
        room = 2 * n + 2
        lows, highs, ends = store.scratch(0, room), store.scratch(1, room), store.scratch(2, room)
        firsts, lasts, turns = store.scratch(3, room), store.scratch(4, room), store.scratch(5, room)
        free, spare, full = store.scratch(6, room), store.scratch(7, room), store.scratch(8, room)
        for k in range((last + 2) >> 1 if mirrored else 0):
            ends[k], ends[last - k] = -ends[last - k], -ends[k]
        for k in range(1, last + 1):
            free[k], full[k], spare[k] = k - 1, k - 1, ends[k] - ends[k - 1]
        for k in range(count):
            i = turns[n + count - 1 - k if mirrored else k]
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
                return True
            if full[low] > low:
                beyond, changed = _root(full, full[low]), True
                if mirrored:
                    store.remove_above(self.variables[i], firsts[last - beyond] - 1 - self.shifts[i])
                else:
                    store.remove_below(self.variables[i], lasts[beyond] - self.shifts[i])
                _link(full, low, beyond, beyond)
            if spare[gap] == ends[gap] - ends[high]:
                _link(full, full[high], start - 1, high)
                full[high] = start - 1
        return changed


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
    builder.need_scratch(9 * (2 * n + 2))
    orders = builder.allocate(2 * n, [*range(n), *range(n)])
    builder.post(
        Hall(keys.variables, keys.shifts, orders, int(builder.holed.issuperset(keys.variables))),
        keys.variables,
        BOUNDS,
    )
