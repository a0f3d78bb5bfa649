"""All different, by naked singles: a fixed variable's key leaves the others."""

from __future__ import annotations

import attrs

from searchcore.csp.branching import Merit
from searchcore.csp.builder import MOST_WORTH_BITS, Builder
from searchcore.csp.constraints import AllDifferent
from searchcore.csp.pools import LARGEST
from searchcore.csp.propagators import Ints
from searchcore.csp.propagators.differ import Differ
from searchcore.csp.propagators.keys import Keyed, keys_of
from searchcore.csp.store import ASSIGNED, FIXED, OPEN, Store
from searchcore.csp.twins import lowest_bit

__unchecked__ = True


@attrs.define
class Distinct(Keyed):
    """If all keys fit in a word, `lifts` has the key of each variable's bit 0."""

    lifts: Ints
    only_assigned: int

    def react(self, store: Store, place: int) -> None:
        variables, key = self.variables, self.key(place, store.min(self.variables[place]))
        store.spend(len(variables))
        if len(self.lifts):
            holders = 0  # they are gathered first, since a branch on each would be hard to predict
            for other in range(len(variables)):
                holders |= (store.small_word(variables[other]) << self.lifts[other] >> key & 1) << other
            holders ^= 1 << place
            while holders:
                other = lowest_bit(holders)
                store.drop_small(variables[other], 1 << (key - self.lifts[other]))
                holders &= holders - 1
            return
        for other in range(len(variables)):
            y, code = variables[other], self.code(other, key)
            if (
                store.contains(y, code)
                and other != place
                and (not self.only_assigned or store.get(y + ASSIGNED))
            ):
                store.remove(y, code)

    def rate(self, store: Store, place: int, merit: Merit) -> None:
        """Among far more values than variables, one value hardly matters, so those are passed over."""
        x = self.variables[place]
        if store.size(x) > 4 * len(self.variables) + 16:
            return
        for other in range(len(self.variables)):
            y = self.variables[other]
            if other != place and merit.is_free(y):
                store.spend(store.size(x))
                loss = merit.gain(store.size(y)) - merit.gain(store.size(y) - 1)
                for offset in store.offsets(x):
                    if store.contains(y, self.code(other, self.key(place, store.base(x) + offset))):
                        merit.add(offset, -loss)


def post(builder: Builder, constraint: AllDifferent) -> None:
    """Under arc consistency, a second propagator reasons about the whole group."""
    count = len(constraint.variables)
    if count == 1:
        return
    if count == 2 and _post_pair(builder, constraint):
        return
    keys, strength = keys_of(builder, constraint), constraint.strength
    builder.prefer_holes(keys.variables)
    declared = keys.variables == builder.variables(constraint.variables)
    checking = builder.settings.inference == "none" and builder.gate == OPEN and declared
    fits = max(keys.keys, count) <= 64 and not keys.tables and not checking
    lifts = [
        builder.pools[x].span.start + k for x, k in zip(keys.variables, keys.shifts, strict=True) if fits
    ]
    builder.post(Distinct(*keys, lifts, int(checking)), keys.variables, FIXED)
    if not builder.is_arc or count == 2:
        return
    if strength == "matching" and keys.keys <= MOST_WORTH_BITS:
        builder.propagators("matching").post(builder, keys)
    elif strength != "singles" and not keys.tables:
        builder.propagators("hall").post(builder, keys)
    elif keys.keys < 2 * count + (-1 if constraint.offsets else 8):  # with more, one is hardly ever needed
        if fits:
            builder.propagators("word_singles").post(builder, keys, lifts, not constraint.offsets)
        else:
            builder.propagators("singles").post(builder, keys)


def _post_pair(builder: Builder, constraint: AllDifferent) -> bool:
    """The commonest case, as in colouring, where it needs no keys."""
    x, y = pair = builder.variables(constraint.variables)
    mine, theirs, offsets = builder.pools[x], builder.pools[y], constraint.offsets or (0, 0)
    alike = (mine.own_range and theirs.own_range) or (mine is theirs and not constraint.offsets)
    gap, settings = offsets[0] - offsets[1], builder.settings
    if not alike or abs(gap) > LARGEST or settings.inference == "none" or settings.value_order != "input":
        return False
    builder.prefer_holes(pair)
    builder.post(Differ(x, y, gap), pair, FIXED)
    return True
