"""Hidden singles where all keys fit in a word, and keys that are confined to where two groups overlap."""

from __future__ import annotations

from array import array
from collections.abc import Hashable
from itertools import chain
from typing import Any

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.propagators import Ints, Propagator, Words
from searchcore.csp.propagators.keys import Keys
from searchcore.csp.store import OPEN, REDUCED, Store
from searchcore.csp.twins import bit_count, lowest_bit

__unchecked__ = True

_MOST_GROUPS_OF_A_VARIABLE = 16


@attrs.define
class WordSingles(Propagator):
    """Each overlap is a bit for each place that the other group shares, and a list of its other variables.

    In `rests`, such a list has each variable and its lift, and ends with a 0.
    """

    variables: Ints
    lifts: Ints
    overlaps: Words
    rests: Ints

    def propagate(self, store: Store) -> None:
        variables, lifts = self.variables, self.lifts
        once = twice = fixed = open_places = 0
        store.spend(len(variables))
        for place in range(len(variables)):
            keys = store.small_word(variables[place]) << lifts[place]
            twice |= once & keys
            once |= keys
            fixed |= 0 if keys & (keys - 1) else keys
            open_places |= (keys & (keys - 1) != 0) << place
        hidden = once & ~twice & ~fixed
        if bit_count(once) < len(variables):
            store.fail()
        elif bit_count(once) == len(variables) and hidden:
            for place in range(len(variables)):
                if own := store.small_word(variables[place]) << lifts[place] & hidden:
                    store.drop_small(variables[place], ~(1 << (lowest_bit(own) - lifts[place])))
        elif bit_count(once) == len(variables) and twice:
            for k in range(0, len(self.overlaps), 2):
                inside = open_places & self.overlaps[k]
                if inside & (inside - 1):
                    confined = self._keys(store, inside) & ~self._keys(store, open_places & ~inside)
                    rest = self.overlaps[k + 1]
                    while confined and (x := self.rests[rest]):
                        if gone := store.small_word(x) << self.rests[rest + 1] & confined & ~fixed:
                            store.drop_small(
                                x, gone >> self.rests[rest + 1] & ~(-2 << (63 - self.rests[rest + 1]))
                            )
                        rest += 2

    def _keys(self, store: Store, places: int) -> int:
        keys = 0
        while places:
            keys |= store.small_word(self.variables[lowest_bit(places)]) << self.lifts[lowest_bit(places)]
            places &= places - 1
        return keys


def post(builder: Builder, keys: Keys, lifts: Ints, plain: bool) -> None:
    """`plain` groups whose keys mean the same are told of their overlaps, as each is posted."""
    group = WordSingles(keys.variables, lifts, array("Q"), [])
    builder.post(group, keys.variables, REDUCED)
    if not plain or builder.gate != OPEN:
        return
    groups: dict[Hashable, list[WordSingles]] = builder.once(WordSingles, dict)
    met: dict[int, WordSingles] = {}
    for x in keys.variables:
        own = groups.setdefault((x, keys.shifts[0]), [])
        met.update((id(other), other) for other in own[:_MOST_GROUPS_OF_A_VARIABLE])
        own.append(group)
    for other in met.values():
        _note_overlap(group, other)
        _note_overlap(other, group)


def _note_overlap(group: Any, other: WordSingles) -> None:
    shared = set(group.variables).intersection(other.variables)
    if 1 < len(shared) < len(other.variables):
        group.overlaps.extend((sum(1 << group.variables.index(x) for x in shared), len(group.rests)))
        pairs = zip(other.variables, other.lifts, strict=True)
        group.rests.extend([*chain.from_iterable(pair for pair in pairs if pair[0] not in shared), 0])
