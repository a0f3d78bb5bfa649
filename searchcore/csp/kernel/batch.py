"""Many rows of givens at once, for models that are all-different groups over at most 16 values.

A domain is one 16-bit lane of a vector, and each lane holds another row's search. One pass over the groups
propagates all lanes together, without a branch that depends on any of them. Between passes, each lane that
has failed backtracks, each that has stopped changing branches, and each that is done takes the next row.
"""

from __future__ import annotations

from typing import Any

import attrs

from searchcore.compiler import primitives as p
from searchcore.compiler.lanes import lane_bits, load, splat, store, zero_lanes
from searchcore.compiler.link.calling import Callback
from searchcore.csp.kernel.network import LOOK, Array
from searchcore.csp.kernel.search import EXPANDED, ROW, STOPPED
from searchcore.csp.kernel.words import lowest_bit, popcount, zeros

__unchecked__ = True

_LANE_BITS = 5
LANES = 1 << _LANE_BITS
MOST_VALUES = 16
_RANK_BITS = 32
_NO_RANK = (1 << 62) - 1
"""As a mask, this turns the negative rank of a fixed variable into a very high one."""
_WORK_BETWEEN_LOOKS = 500_000


@attrs.define
class Groups:
    """A model as lists of variables. Each variable is given as its offset, `LANES` times its number."""

    start: Array
    """Each variable's domain before any givens."""
    values: int
    """The bits of all the values. A group with a member for each is *full*: it needs every value."""
    group_start: Array
    members: Array
    overlap_start: Array
    """Two runs for each pair of full groups that overlap: the members that each has alone."""
    overlaps: Array


@attrs.define
class Sheet:
    """A call's input and output, as in `search`, and its working space."""

    givens: Array
    counts: Array
    expanded: Array
    solutions: Array
    tally: Array
    domains: Array
    saved: Array
    """For each lane, a stack of the domains to go back to."""


def _all(number: int) -> Any:
    return splat(number, MOST_VALUES, LANES)


def _singles(groups: Groups, domains: Array) -> tuple[int, int]:
    """Naked and hidden singles in each group. Gives the lanes that changed and those that failed, as bits."""
    one, changed, failed = _all(1), _all(0), _all(0)
    for g in range(len(groups.group_start) - 1):
        first, end = groups.group_start[g], groups.group_start[g + 1]
        once = twice = fixed = _all(0)
        for k in range(first, end):
            domain = load(domains, groups.members[k], LANES)
            single = domain & zero_lanes(domain & (domain - one))
            failed |= fixed & single
            fixed |= single
            twice |= once & domain
            once |= domain
        needed = _all(groups.values if end - first == popcount(groups.values) else 0)
        failed |= needed & ~once
        hidden = needed & ~twice
        for k in range(first, end):
            domain = load(domains, groups.members[k], LANES)
            left = domain & (~fixed | zero_lanes(domain & (domain - one)))
            left &= hidden | zero_lanes(left & hidden)
            changed |= left ^ domain
            failed |= zero_lanes(left)
            store(domains, groups.members[k], left)
    return lane_bits(changed), lane_bits(failed)


def _confined(groups: Groups, domains: Array) -> int:
    """Outside their overlap, two full groups hold the same values: what one lacks there, the other loses."""
    changed, starts = _all(0), groups.overlap_start
    for o in range(0, len(starts) - 1, 2):
        these = those = _all(0)
        for k in range(starts[o], starts[o + 1]):
            these |= load(domains, groups.overlaps[k], LANES)
        for k in range(starts[o + 1], starts[o + 2]):
            those |= load(domains, groups.overlaps[k], LANES)
        changed |= these ^ those
        both = these & those
        for k in range(starts[o], starts[o + 2]):
            store(domains, groups.overlaps[k], load(domains, groups.overlaps[k], LANES) & both)
    return int(lane_bits(changed))


def _choose(groups: Groups, domains: Array, ranks: Array, lane: int) -> tuple[int, int]:
    """The variable and the value's bit to try, or -1 at a solution.

    Fewest values come first, then most open neighbours. A value with two places beats three values.
    """
    n, spare = len(groups.start), 0
    for v in range(n):
        others = popcount(domains[v * LANES + lane]) - 1
        spare |= others
        ranks[v] = (others << _RANK_BITS) - 1
    if not spare:
        return -1, 0
    for g in range(len(groups.group_start) - 1):
        first, end, open_members = groups.group_start[g], groups.group_start[g + 1], 0
        for k in range(first, end):
            open_members += ranks[p.shift_right(groups.members[k], _LANE_BITS)] > 0
        for k in range(first, end):
            ranks[p.shift_right(groups.members[k], _LANE_BITS)] -= open_members
    least = _NO_RANK
    for v in range(n):
        least = min(least, (ranks[v] * n + v) & _NO_RANK)
    best, fewest = least % n, (least // n >> _RANK_BITS) + 2
    for g in range(len(groups.group_start) - 1 if fewest > 2 else 0):
        first, end = groups.group_start[g], groups.group_start[g + 1]
        once = twice = thrice = 0
        for k in range(first, end):
            domain = domains[groups.members[k] + lane]
            once, twice, thrice = once | domain, twice | once & domain, thrice | twice & domain
        pairs = twice & ~thrice
        for k in range(first, end if pairs and end - first == popcount(groups.values) else first):
            if found := domains[groups.members[k] + lane] & pairs:
                return groups.members[k] // LANES, found & -found
    domain = domains[best * LANES + lane]
    return best, domain & -domain


def search(groups: Groups, sheet: Sheet, at_most: int, most_nodes: int, host: Callback) -> None:
    """Count each row's solutions up to `at_most`, and write down the first."""
    n, domains, saved, tally = len(groups.start), sheet.domains, sheet.saved, sheet.tally
    rows, depths, ranks = zeros(LANES, 0), zeros(LANES, 0), zeros(n, 0)
    waiting, idle, busy, work = 0, (1 << LANES) - 1, 0, 0
    while True:
        while idle and waiting < len(sheet.counts):
            lane = lowest_bit(idle)
            possible = True
            for v in range(n):
                given = sheet.givens[waiting * n + v]
                domain = groups.start[v] & (1 << given >> 1 if given else -1)
                domains[v * LANES + lane] = domain
                possible &= domain != 0
            if possible:
                rows[lane], depths[lane] = waiting, 0
                idle, busy = idle ^ 1 << lane, busy | 1 << lane
            waiting += 1
        if not busy:
            return

        changed, failed = _singles(groups, domains)
        changed |= _confined(groups, domains)
        ready = busy & (failed | ~changed)
        while ready:
            lane = lowest_bit(ready)
            ready &= ready - 1
            row, top = rows[lane], (lane * n + depths[lane]) * n
            if not failed >> lane & 1:
                choice, bit = _choose(groups, domains, ranks, lane)
                if choice >= 0:
                    if sheet.expanded[row] >= most_nodes:
                        tally[ROW], tally[EXPANDED], tally[STOPPED] = row, sheet.expanded[row], 1
                        return
                    sheet.expanded[row] += 1
                    for v in range(n):
                        saved[top + v] = domains[v * LANES + lane]
                    saved[top + choice] ^= bit
                    domains[choice * LANES + lane] = bit
                    depths[lane] += 1
                    continue
                for v in range(0 if sheet.counts[row] else n):
                    sheet.solutions[row * n + v] = lowest_bit(domains[v * LANES + lane]) + 1
                sheet.counts[row] += 1
            if depths[lane] == 0 or sheet.counts[row] >= at_most:
                idle, busy = idle | 1 << lane, busy ^ 1 << lane
            else:
                depths[lane] -= 1
                for v in range(n):
                    domains[v * LANES + lane] = saved[top - n + v]

        work += len(groups.members) + len(groups.overlaps) + LANES * n // 4
        if work > _WORK_BETWEEN_LOOKS and busy:
            work, oldest = 0, waiting
            for lane in range(LANES):
                oldest = min(oldest, rows[lane]) if busy >> lane & 1 else oldest
            tally[ROW], tally[EXPANDED] = oldest, sheet.expanded[oldest]
            if p.call_back(host, LOOK):
                tally[STOPPED] = 1
                return
