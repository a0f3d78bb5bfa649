"""All-different: naked singles, hidden singles, and values confined to where two groups overlap."""

from __future__ import annotations

from searchcore.csp.kernel.network import Array, Network
from searchcore.csp.kernel.store import Store
from searchcore.csp.kernel.words import lowest_bit, popcount

__unchecked__ = True


def key_of(net: Network, m: int, value: int) -> int:
    return value + net.factor[m] if net.code_start[m] < 0 else net.codes[net.code_start[m] + value]


def value_of(net: Network, m: int, key: int) -> int:
    """The member's value that has this key, or -1."""
    if net.code_start[m] >= 0:
        return net.codes[net.support_start[m] + key]
    value = key - net.factor[m]
    return value if 0 <= value < net.length[net.variable[m]] else -1


def naked_single(net: Network, store: Store, m: int, assigned_only: bool) -> None:
    """Take a fixed member's key from the others."""
    c, key = net.constraint[m], key_of(net, m, store.first(net.variable[m]))
    store.work += net.member_start[c + 1] - net.member_start[c]
    for other in range(net.member_start[c], net.member_start[c + 1]):
        value, v = value_of(net, other, key), net.variable[other]
        if other != m and value >= 0 and (not assigned_only or store.is_assigned(v)):
            store.remove(v, value)


def _keys(net: Network, store: Store, m: int) -> int:
    return store.cells[net.word_start[net.variable[m]]] << net.factor[m]


def _drop_keys(net: Network, store: Store, m: int, keys: int) -> None:
    store.drop(net.variable[m], 0, (keys & _keys(net, store, m)) >> net.factor[m])


def hidden_singles_in_a_word(net: Network, store: Store, c: int) -> None:
    """With no more keys than members, every key is needed: one with a single place goes there."""
    first, end = net.member_start[c], net.member_start[c + 1]
    once = twice = fixed = 0
    for m in range(first, end):
        keys = _keys(net, store, m)
        twice |= once & keys
        once |= keys
        fixed |= 0 if keys & (keys - 1) else keys
    store.work += end - first
    if popcount(once) != end - first:
        store.failed = popcount(once) < end - first
        return
    hidden = once & ~twice & ~fixed
    if hidden:
        for m in range(first, end):
            own = _keys(net, store, m) & hidden
            if own:
                _drop_keys(net, store, m, ~(own & -own))
    elif twice:
        _confined_keys(net, store, c)


def _confined_keys(net: Network, store: Store, c: int) -> None:
    """A needed key whose places all lie in another group as well leaves the rest of that group."""
    first, end = net.member_start[c], net.member_start[c + 1]
    open_places = 0
    for m in range(first, end):
        open_places |= (store.size(net.variable[m]) > 1) << (m - first)
    for o in range(net.overlap_start[c], net.overlap_start[c + 1]):
        inside = open_places & net.overlap_here[o]
        if not inside & (inside - 1):
            continue
        keys = _union(net, store, first, inside) & ~_union(net, store, first, open_places & ~inside)
        if keys:
            other = net.member_start[net.overlap_other[o]]
            for m in range(other, net.member_start[net.overlap_other[o] + 1]):
                if not net.overlap_there[o] >> (m - other) & 1:
                    _drop_keys(net, store, m, keys)


def _union(net: Network, store: Store, first: int, places: int) -> int:
    keys = 0
    while places:
        keys |= _keys(net, store, first + lowest_bit(places))
        places &= places - 1
    return keys


def hidden_singles(net: Network, store: Store, c: int, place: Array) -> None:
    """The same rule for any number of keys. `place` gets each key's one member, -1 for none, -2 for more."""
    first, end, found = net.member_start[c], net.member_start[c + 1], 0
    for key in range(net.extra[c]):
        place[key] = -1
    for m in range(first, end):
        store.work += store.size(net.variable[m])
        for value in store.values(net.variable[m]):
            key = key_of(net, m, value)
            found += place[key] == -1
            place[key] = m if place[key] == -1 else -2
    if found != end - first:
        store.failed = found < end - first
        return
    for key in range(net.extra[c]):
        if place[key] >= 0:
            store.fix(net.variable[place[key]], value_of(net, place[key], key))
