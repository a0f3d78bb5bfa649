"""Constraints given by bit sets of supports: agreement on a feature, any binary relation, and tables."""

from __future__ import annotations

from searchcore.csp.kernel.network import Array, Network
from searchcore.csp.kernel.store import Store
from searchcore.csp.kernel.words import lowest_bit, popcount

__unchecked__ = True

_FEW_VALUES = 48


def partner(net: Network, m: int) -> int:
    """The other member of a binary constraint."""
    return 2 * net.member_start[net.constraint[m]] + 1 - m


def code_of(net: Network, m: int, value: int) -> int:
    return net.codes[net.code_start[m] + value]


def supports_of(net: Network, m: int, code: int, over: int) -> int:
    """Where a code's supports begin. They are values of the variable `over`."""
    return net.support_start[m] + code * (net.word_start[over + 1] - net.word_start[over])


def _is_supported(net: Network, store: Store, residues: Array, m: int, code: int, over: int) -> bool:
    """Whether a code has a support left. The word that held one last time is tried first."""
    start, residue = supports_of(net, m, code, over), net.residue_start[m] + code
    last = residues[residue]
    if store.cells[net.word_start[over] + last] & net.supports[start + last]:
        return True
    for w, bits in store.words(over):
        if bits & net.supports[start + w]:
            residues[residue] = w
            return True
    return False


def labels_left(net: Network, store: Store, c: int) -> int:
    """The labels of an agreement that both variables may still have. Its note holds those that are gone."""
    return net.extra[c] & ~store.cells[store.notes + net.member_start[c]]


def agree(net: Network, store: Store, residues: Array, m: int) -> None:
    """Take from the other variable the values whose label this one has lost."""
    c, x, other = net.constraint[m], net.variable[m], partner(net, m)
    labels, kept = labels_left(net, store, c), 0
    if store.size(x) <= _FEW_VALUES:
        for value in store.values(x):
            kept |= 1 << code_of(net, m, value)
    else:
        rest = labels
        while rest:
            if _is_supported(net, store, residues, m, lowest_bit(rest), x):
                kept |= rest & -rest
            rest &= rest - 1
    store.work += 16
    lost = labels & ~kept
    if not lost:
        return
    store.set(store.notes + net.member_start[c], ~kept)
    y, by_loss = net.variable[other], popcount(lost) <= popcount(kept)
    listed, flip = (lost, -1) if by_loss else (kept, 0)

    def keep(w: int, bits: int) -> int:
        union, codes = 0, listed
        while codes:
            union |= net.supports[supports_of(net, other, lowest_bit(codes), y) + w]
            codes &= codes - 1
        return union ^ flip

    store.narrow(y, keep)


def keep_supported(net: Network, store: Store, m: int, target: int) -> None:
    """Leave `target` only the values that some value of the member goes with."""
    x = net.variable[m]

    def keep(w: int, bits: int) -> int:
        doubted = bits
        for value in store.values(x):
            doubted &= ~net.supports[supports_of(net, m, code_of(net, m, value), target) + w]
            store.work += 1
            if not doubted:
                break
        return ~doubted

    store.narrow(target, keep)


def table(net: Network, store: Store, residues: Array, c: int) -> None:
    """Compact table: strike the rows that lost a value, then the values that lost all their rows."""
    rows = net.extra[c]
    for m in range(net.member_start[c], net.member_start[c + 1]):
        if store.cells[store.notes + m] != store.size(net.variable[m]):
            keep_supported(net, store, m, rows)
    if store.failed:
        return
    for m in range(net.member_start[c], net.member_start[c + 1]):
        v = net.variable[m]
        store.work += store.size(v)
        for value in store.values(v):
            if not _is_supported(net, store, residues, m, code_of(net, m, value), rows):
                store.remove(v, value)
        if store.cells[store.notes + m] != store.size(v):
            store.set(store.notes + m, store.size(v))
