"""The search in each lane.

Between sweeps, each lane that has failed backtracks, each that has stopped changing branches, and each that
is done takes the next row.
"""

from __future__ import annotations

from typing import Any

from searchcore.compiler import primitives as p
from searchcore.compiler.lanes import aligned, lane_bits, load, store
from searchcore.compiler.link.calling import Callback
from searchcore.csp.lanes.groups import LANES, MOST_VALUES, Groups
from searchcore.csp.lanes.sweep import Sweep, but_lowest, everywhere
from searchcore.parts.native.vec import Vec

__unchecked__ = True

_PATIENCE = 1000
"""After so many nodes without a solution, a row is searched by conflict ordering."""

_WORK_BETWEEN_LOOKS = 500_000


def search(
    groups: Groups,
    start: Any,
    givens: Any,
    counts: Any,
    expanded: Any,
    solutions: Any,
    at_most: int,
    most_nodes: int,
    host: Callback,
) -> int:
    """Count each row's solutions up to `at_most`, and write down the first.

    It gives -1, or the row at which a limit stopped it.
    """
    n, lanes, rows = len(start), Lanes(groups, len(start)), _zeros(LANES)
    bands, domains = len(groups.triads) // 27, lanes.domains
    waiting = busy = quiet = half = work = 0
    while True:
        while busy != (1 << LANES) - 1 and waiting < len(counts):
            lane, possible = _lowest(~busy), True
            for v in range(n):
                given = givens[waiting, v]
                domains[v * LANES + lane] = domain = start[v] & (1 << given >> 1 if given else -1)
                possible &= domain != 0
            rows[lane], lanes.depths[lane] = waiting, 0
            waiting, busy, quiet = waiting + 1, busy | possible << lane, quiet & ~(1 << lane)
        if not busy:
            return -1

        sweep, half = Sweep(groups, domains), 1 - half
        # Half of the bands at a time, so that no lane waits long.
        for band in range(half * bands >> 1, (half + 1) * bands >> 1):
            sweep.band(band)
        sweep.singles()
        sweep.locked()
        unchanged, failed = ~lane_bits(sweep.changed), lane_bits(sweep.failed)
        ready = busy & (failed | unchanged & (quiet if bands else -1))
        quiet = unchanged & ~ready

        while ready:
            lane, ready = _lowest(ready), ready & ready - 1
            row = rows[lane]
            is_stuck = expanded[row] >= _PATIENCE and not counts[row]
            if failed >> lane & 1:
                if p.unlikely(is_stuck):
                    lanes.note_conflict(lane)
            elif lanes.save(lane):
                if expanded[row] >= most_nodes:
                    return row
                expanded[row] += 1
                if p.unlikely(expanded[row] == _PATIENCE):
                    lanes.forget_conflicts(lane)
                lanes.branch(lane, is_stuck)
                continue
            else:
                for v in range(0 if counts[row] else n):
                    solutions[row, v] = _lowest(domains[v * LANES + lane]) + 1
                counts[row] += 1
            if lanes.depths[lane] == 0 or counts[row] >= at_most:
                busy ^= 1 << lane
            else:
                lanes.backtrack(lane)

        work += len(groups.triads) + len(groups.loose.members) + len(groups.overlaps.members) + 4 * n
        if work > _WORK_BETWEEN_LOOKS and busy:
            work, oldest = 0, waiting
            for lane in range(LANES):
                oldest = min(oldest, rows[lane]) if busy >> lane & 1 else oldest
            if p.call_back(host, oldest, expanded[oldest]):
                return oldest


class Lanes:
    """`saved` has a stack for each lane, of the domains to go back to. `top` is the frame in hand.

    A frame holds the domains side by side, then zeros up to a whole number of words of 64, and last the
    variable that was branched on.
    """

    def __init__(self, groups: Groups, n: int) -> None:
        self.groups, self.n, self.words = groups, n, n + 63 >> 6
        self.size = 64 * self.words + LANES
        self.block, self.saved = Vec(0, "u2"), Vec(0, "u2")
        self.block.resize(n * LANES + 32)
        self.domains = aligned(self.block.items)
        self.depths, self.latest, self.conflicts = _zeros(LANES), _zeros(LANES), Vec(0)
        self.open, self.pairs = _zeros(self.words), _zeros(self.words)
        self.top = self.clock = 0

    def save(self, lane: int) -> bool:
        """Copy a lane to its next frame. False if no variable is `open`; the `pairs` have two values."""
        self.top = top = (self.depths[lane] * LANES + lane) * self.size
        self.saved.reserve(top + self.size)
        saved, domains, anything = self.saved.items, self.domains, 0
        for at in range(self.n & -LANES, 64 * self.words, LANES):
            store(saved, top + at, everywhere(0))
        for v in range(self.n):
            saved[top + v] = domains[v * LANES + lane]
        for word in range(self.words):
            opened = larger = 0
            for at in (0, 16, 32, 48):
                others = but_lowest(load(saved, top + 64 * word + at, LANES))
                opened |= lane_bits(others) << at
                larger |= lane_bits(but_lowest(others)) << at
            self.open[word], self.pairs[word] = opened, opened ^ larger
            anything |= opened
        return anything != 0

    def branch(self, lane: int, is_stuck: bool) -> None:
        """Try one value of one variable. The frame keeps the others."""
        variable, bit = self._by_conflicts(lane) if p.unlikely(is_stuck) else -1, 0
        if variable < 0:
            variable = self._busiest(self.pairs)
        if variable < 0:
            variable, bit = self._value_with_two_places()
        if variable < 0:
            variable = self._smallest()
        domain = self.saved[self.top + variable]
        bit = bit or domain & -domain
        self.saved[self.top + variable], self.domains[variable * LANES + lane] = domain ^ bit, bit
        self.saved[self.top + self.size - 1] = self.latest[lane] = variable
        self.depths[lane] += 1

    def backtrack(self, lane: int) -> None:
        self.depths[lane] -= 1
        top = (self.depths[lane] * LANES + lane) * self.size
        for v in range(self.n):
            self.domains[v * LANES + lane] = self.saved[top + v]
        self.latest[lane] = self.saved[top + self.size - 1]

    def _busiest(self, among: Vec[int]) -> int:
        """Of these variables, the first with the most open peers, where its like count more. Or -1."""
        best = 0
        for word in range(self.words):
            left = among[word]
            while left:
                variable, left, peers = 64 * word + _lowest(left), left & left - 1, 1
                for k in range(self.words):
                    near = self.groups.peers[variable * self.words + k]
                    peers += 2 * _count(near & self.open[k]) + _count(near & among[k])
                best = max(best, peers << 16 | 0xFFFF - variable)
        return 0xFFFF - (best & 0xFFFF) if best else -1

    def _value_with_two_places(self) -> tuple[int, int]:
        starts, members = self.groups.full.starts, self.groups.full.members
        for g in range(len(starts) - 1):
            once = twice = thrice = 0
            for k in range(starts[g], starts[g + 1]):
                domain = self.saved[self.top + members[k] // LANES]
                once, twice, thrice = once | domain, twice | once & domain, thrice | twice & domain
            for k in range(starts[g], starts[g + 1] if twice & ~thrice else 0):
                if found := self.saved[self.top + members[k] // LANES] & twice & ~thrice:
                    return members[k] // LANES, found & -found
        return -1, 0

    def _smallest(self) -> int:
        """The busiest of the open variables with the fewest values."""
        fewest = MOST_VALUES
        for v in range(self.n):
            size = _count(self.saved[self.top + v])
            fewest = size if 1 < size < fewest else fewest
        for v in range(self.n):
            self.pairs[v >> 6] |= (_count(self.saved[self.top + v]) == fewest) << v
        return self._busiest(self.pairs)

    # Conflict ordering: the open variable whose choice failed most recently goes first. That finds a small
    # set of variables that has no solution, however many choices were made before it.

    def forget_conflicts(self, lane: int) -> None:
        self.conflicts.reserve(LANES * self.n)
        p.zero_fill(self.conflicts.items, lane * self.n, self.n)

    def note_conflict(self, lane: int) -> None:
        self.clock += 1
        self.conflicts[lane * self.n + self.latest[lane]] = self.clock

    def _by_conflicts(self, lane: int) -> int:
        best, latest = -1, 0
        for v in range(self.n):
            if self.open[v >> 6] >> v & 1 and self.conflicts[lane * self.n + v] > latest:
                best, latest = v, self.conflicts[lane * self.n + v]
        return best


def _zeros(count: int) -> Vec[int]:
    items = Vec(0)
    items.resize(count)
    return items


def _lowest(word: int) -> int:
    return p.bits("cttz", word)


def _count(word: int) -> int:
    return p.bits("ctpop", word)
