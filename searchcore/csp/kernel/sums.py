"""Linear constraints, by bounds."""

from __future__ import annotations

from searchcore.csp.kernel.network import UNBOUNDED, Array, Network
from searchcore.csp.kernel.store import Store
from searchcore.csp.kernel.words import highest_bit, lowest_bit

__unchecked__ = True


def term(net: Network, m: int, value: int) -> int:
    return net.factor[m] * net.numbers[net.code_start[m] + value]


def _word_extent(net: Network, m: int, w: int, bits: int) -> tuple[int, int]:
    """The least and the greatest term among the values in one word."""
    if net.support_start[m]:
        a, b = term(net, m, 64 * w + lowest_bit(bits)), term(net, m, 64 * w + highest_bit(bits))
        return min(a, b), max(a, b)
    least, most = UNBOUNDED, -UNBOUNDED
    while bits:
        each = term(net, m, 64 * w + lowest_bit(bits))
        least, most = min(least, each), max(most, each)
        bits &= bits - 1
    return least, most


def _keep_between(net: Network, store: Store, m: int, floor: int, ceiling: int) -> None:
    def keep(w: int, bits: int) -> int:
        least, most = _word_extent(net, m, w, bits)
        if most < floor or least > ceiling:
            return 0
        kept, rest = bits, bits if least < floor or most > ceiling else 0
        while rest:
            if not floor <= term(net, m, 64 * w + lowest_bit(rest)) <= ceiling:
                kept ^= rest & -rest
            rest &= rest - 1
        return kept

    store.narrow(net.variable[m], keep)


def linear(net: Network, store: Store, c: int, low: int, high: int, extents: Array) -> None:
    """Keep the sum between `low` and `high`."""
    first, end = net.member_start[c], net.member_start[c + 1]
    least_sum = most_sum = 0
    for m in range(first, end):
        least, most = UNBOUNDED, -UNBOUNDED
        store.work += store.live_words(net.variable[m])
        for w, bits in store.words(net.variable[m]):
            if bits:
                a, b = _word_extent(net, m, w, bits)
                least, most = min(least, a), max(most, b)
        extents[2 * (m - first)], extents[2 * (m - first) + 1] = least, most
        least_sum, most_sum = least_sum + least, most_sum + most
    if least_sum > high or most_sum < low:
        store.failed = True
        return
    for m in range(first, end):
        least, most = extents[2 * (m - first)], extents[2 * (m - first) + 1]
        floor, ceiling = low - (most_sum - most), high - (least_sum - least)
        if least < floor or most > ceiling:
            _keep_between(net, store, m, floor, ceiling)


def unequal(net: Network, store: Store, c: int) -> None:
    """Keep the sum off one total, which bears on a variable only when it is the last one open."""
    rest, last = net.low[c], -1
    for m in range(net.member_start[c], net.member_start[c + 1]):
        if store.size(net.variable[m]) == 1:
            rest -= term(net, m, store.first(net.variable[m]))
        elif last >= 0:
            return
        else:
            last = m
    if last < 0:
        store.failed = rest == 0
        return
    store.work += store.size(net.variable[last])
    for value in store.values(net.variable[last]):
        if term(net, last, value) == rest:
            store.remove(net.variable[last], value)


def total(net: Network, store: Store, c: int) -> int:
    """The sum, once every variable has its value."""
    result = 0
    for m in range(net.member_start[c], net.member_start[c + 1]):
        result += term(net, m, store.first(net.variable[m]))
    return result
