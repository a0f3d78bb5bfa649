"""Propagation of all the lanes together, with no branch that depends on any of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from searchcore.compiler import primitives as p
from searchcore.compiler.lanes import load, splat, store, zero_lanes
from searchcore.csp.lanes.groups import LANES, MOST_VALUES, Groups

__unchecked__ = True

Vector = Any


class Triad(NamedTuple):
    """Where its members are listed, and the values that it may hold, has two places for, has, and needs."""

    at: int
    once: Vector
    twice: Vector
    fixed: Vector
    needed: Vector


def everywhere(number: int) -> Vector:
    return splat(number, MOST_VALUES, LANES)


def but_lowest(values: Vector) -> Vector:
    return values & (values - 1)


def _if_single(domain: Vector) -> Vector:
    return domain & zero_lanes(but_lowest(domain))


class Sweep:
    """`changed` and `failed` are not zero in the lanes where that has happened.

    The rules reach one fixed point in whatever order they run, so no row's search depends on the others.
    """

    def __init__(self, groups: Groups, domains: Any) -> None:
        self.groups, self.domains = groups, domains
        self.changed = self.failed = everywhere(0)

    def band(self, number: int) -> None:
        """By triads, which covers the singles and locked candidates of six groups, and some triples."""
        at = 27 * number
        lines = _crosswise(self._with_needs, self._line(at), self._line(at + 9), self._line(at + 18))
        _crosswise(self._narrow_triad, *lines)

    def _line(self, at: int) -> tuple[Triad, Triad, Triad]:
        return self._triad(at), self._triad(at + 3), self._triad(at + 6)

    def _triad(self, at: int) -> Triad:
        domains, cells = self.domains, self.groups.triads
        a, b, c = (
            load(domains, cells[at], LANES),
            load(domains, cells[at + 1], LANES),
            load(domains, cells[at + 2], LANES),
        )
        fixed = _if_single(a) | _if_single(b) | _if_single(c)
        return Triad(at, a | b | c, a & b | (a | b) & c, fixed, fixed)

    def _with_needs(self, own: Triad, left: Triad, right: Triad, above: Triad, below: Triad) -> Triad:
        """It needs what the rest of its line or box lacks. If it may hold only three, it needs them."""
        lacking = 511 ^ (left.once | right.once) & (above.once | below.once)
        third = but_lowest(but_lowest(own.once))
        self.failed |= zero_lanes(third)
        needed = own.fixed | lacking | own.once & zero_lanes(but_lowest(third))
        return Triad(own.at, own.once, own.twice, own.fixed, needed)

    def _narrow_triad(self, own: Triad, left: Triad, right: Triad, above: Triad, below: Triad) -> None:
        """It loses what its neighbours need. If it needs three values, it loses all others."""
        third = but_lowest(but_lowest(own.needed))
        allowed = (own.needed | zero_lanes(third)) & ~(
            left.needed | right.needed | above.needed | below.needed
        )
        self.failed |= but_lowest(third) | own.needed & ~(own.once & allowed)
        hidden, cells = own.needed & ~own.twice, self.groups.triads
        self._narrow(cells[own.at], allowed, own.fixed, hidden)
        self._narrow(cells[own.at + 1], allowed, own.fixed, hidden)
        self._narrow(cells[own.at + 2], allowed, own.fixed, hidden)

    def _narrow(self, member: int, allowed: Vector, fixed: Vector, hidden: Vector) -> None:
        """Take out the values that others have fixed, and keep only a hidden single if it has one."""
        domain = load(self.domains, member, LANES)
        left = domain & allowed & (~fixed | zero_lanes(but_lowest(domain)))
        own = left & hidden
        left = own | left & zero_lanes(own)
        self.changed |= left ^ domain
        self.failed |= zero_lanes(left) | but_lowest(own)
        store(self.domains, member, left)

    def singles(self) -> None:
        """Naked and hidden singles, in each group that is in no band."""
        starts, members, values = self.groups.loose.starts, self.groups.loose.members, self.groups.values
        for g in range(len(starts) - 1):
            first, end = starts[g], starts[g + 1]
            once = twice = fixed = everywhere(0)
            for k in range(first, end):
                domain = load(self.domains, members[k], LANES)
                single = _if_single(domain)
                self.failed |= fixed & single
                once, twice, fixed = once | domain, twice | once & domain, fixed | single
            needed = everywhere(values if end - first == p.bits("ctpop", values) else 0)
            self.failed |= needed & ~once
            for k in range(first, end):
                self._narrow(members[k], everywhere(-1), fixed, needed & ~twice)

    def locked(self) -> None:
        """Outside their overlap, two full groups hold the same values. Each loses what one lacks."""
        domains, starts, members = self.domains, self.groups.overlaps.starts, self.groups.overlaps.members
        for o in range(0, len(starts) - 1, 2):
            these = those = everywhere(0)
            for k in range(starts[o], starts[o + 1]):
                these |= load(domains, members[k], LANES)
            for k in range(starts[o + 1], starts[o + 2]):
                those |= load(domains, members[k], LANES)
            self.changed |= these ^ those
            for k in range(starts[o], starts[o + 2]):
                store(domains, members[k], load(domains, members[k], LANES) & these & those)


def _crosswise(rule: Callable[..., Any], a: Any, b: Any, c: Any) -> Any:
    """The rule on each triad of three lines, with the others of its line and the others of its box."""
    return _along(rule, a, b, c), _along(rule, b, c, a), _along(rule, c, a, b)


def _along(rule: Callable[..., Any], line: Any, above: Any, below: Any) -> Any:
    return (
        rule(line[0], line[1], line[2], above[0], below[0]),
        rule(line[1], line[2], line[0], above[1], below[1]),
        rule(line[2], line[0], line[1], above[2], below[2]),
    )
