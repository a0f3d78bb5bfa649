"""What the propagators of `AllDifferent` share. A *key* is a number from 0 for what must differ."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.constraints import AllDifferent
from searchcore.csp.pools import LARGEST, Pool
from searchcore.csp.propagators import Ints, Propagator

__unchecked__ = True


@attrs.define
class Keyed(Propagator):
    """A key is a code plus the variable's shift. Where no shifts will do, there are `tables` instead.

    They have a variable's key at its code plus its shift, and its code at the key plus its inverse.
    """

    variables: Ints
    shifts: Ints
    inverses: Ints
    tables: Ints
    keys: int

    def key(self, place: int, code: int) -> int:
        return self.tables[code + self.shifts[place]] if len(self.tables) else code + self.shifts[place]

    def code(self, place: int, key: int) -> int:
        return self.tables[key + self.inverses[place]] if len(self.tables) else key - self.shifts[place]


class Keys(NamedTuple):
    """The fields of a `Keyed`."""

    variables: Ints
    shifts: Ints
    inverses: Ints
    tables: Ints
    keys: int


def keys_of(builder: Builder, constraint: AllDifferent) -> Keys:
    variables = builder.variables(constraint.variables)
    pools, offsets = [builder.pools[x] for x in variables], constraint.offsets or [0] * len(variables)
    if not constraint.offsets and len(set(pools)) == 1:
        return Keys(variables, [-pools[0].span.start] * len(pools), (), (), len(pools[0].span))
    if any(pool.is_long_range for pool in pools) and all(isinstance(pool.values, range) for pool in pools):
        variables = list(map(builder.whole, builder.watched(variables)))
        pools = [builder.pools[x] for x in variables]
    if all(pool.own_range for pool in pools) and max(map(abs, offsets)) <= LARGEST:
        low = min(pool.span.start + k for pool, k in zip(builder.watched(pools), offsets, strict=True))
        high = max(pool.span.stop + k for pool, k in zip(builder.watched(pools), offsets, strict=True))
        return Keys(variables, [offset - low for offset in offsets], (), (), high - low)
    builder.need_holes(variables)
    sides = list(zip(builder.watched(pools), offsets, strict=True))
    tables, keys, starts = builder.once(frozenset(sides), _tables, builder, dict.fromkeys(sides))
    shifts, inverses = ([starts[side][k] for side in builder.watched(sides)] for k in range(2))
    return Keys(variables, shifts, inverses, tables, keys)


def _tables(
    builder: Builder, sides: Iterable[tuple[Pool, int]]
) -> tuple[Ints, int, dict[Any, tuple[int, int]]]:
    numbers: dict[Hashable, int] = {}
    forward = {}
    for pool, offset in sides:
        builder.look(100 * len(pool.values))
        forward[pool, offset] = [
            numbers.setdefault(v + offset if offset else v, len(numbers))
            for v in builder.watched(pool.values)
        ]
    tables, starts = array("q"), {}
    for side, keys in forward.items():
        builder.look(16 * len(numbers))
        pool, start = side[0], len(tables)
        backward = array("q", [pool.span.start - 1]) * len(numbers)
        for key, code in zip(builder.watched(keys), pool.codes, strict=True):
            backward[key] = code
        tables.extend(pool.spread(keys, 0))
        starts[side] = start - pool.span.start, len(tables)
        tables += backward
    return tables, len(numbers), starts
