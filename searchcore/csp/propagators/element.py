"""The variable at an index equals a result: by bounds, and by values too once the index is fixed."""

from __future__ import annotations

from typing import Any

import attrs

from searchcore.csp import twins
from searchcore.csp.builder import Builder
from searchcore.csp.global_constraints import Element
from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.propagators.lookup import NOTHING, post_table
from searchcore.csp.store import REDUCED, Store

__unchecked__ = True


@attrs.define
class Choice(Propagator):
    """`items[0]` is the variable for the index `first`. Where there is none, it is 0."""

    index: int
    first: int
    items: Ints
    result: int

    def propagate(self, store: Store) -> None:
        index, result = self.index, self.result
        store.keep_between(index, self.first, self.first + len(self.items) - 1)
        low, high, at = store.max(result), store.min(result), store.min(index)
        store.spend(store.size(index))
        while at <= store.max(index) and not store.failed():
            x = self.items[at - self.first]
            if x and _may_meet(store, x, result):
                low, high = min(low, store.min(x)), max(high, store.max(x))
            else:
                store.remove(index, at)
            at = store.after(index, at)
        store.keep_between(result, low, high)
        if store.size(index) == 1 and not store.failed():
            x = self.items[store.min(index) - self.first]
            _keep_within(store, x, result)
            _keep_within(store, result, x)


def _may_meet(store: Store, x: int, y: int) -> bool:
    if store.size(x) > store.size(y):
        x, y = y, x
    if store.size(x) == 1:
        return store.contains(y, store.min(x))
    return store.min(x) <= store.max(y) and store.min(y) <= store.max(x)


@twins.outlined
def _keep_within(store: Store, x: int, y: int) -> None:
    store.keep_between(x, store.min(y), store.max(y))
    if store.has_holes(x) and store.has_holes(y):
        store.spend(store.size(x))
        for offset in store.offsets(x):
            if not store.contains(y, store.base(x) + offset):
                store.remove(x, store.base(x) + offset)


def post(builder: Builder, constraint: Element) -> None:
    index, result = builder.variable(constraint.index), builder.variable(constraint.result)
    indexes, results = builder.pools[index], builder.pools[result]
    items = {
        at: item
        for key, item in builder.watched(constraint.items.items())
        if (at := indexes.code(key)) is not None
    }
    if not items:
        builder.fail()
        return
    builder.need_holes([index])
    builder.prefer_holes([result])
    places = range(min(items), max(items) + 1)
    if not constraint.named:
        codes = (results.code(items[at]) if at in items else None for at in builder.watched(places))
        post_table(
            builder, index, places.start, [NOTHING if code is None else code for code in codes], result
        )
        return
    result, *chosen = _in_common_codes(builder, [result, *builder.variables(items.values())])
    builder.prefer_holes(chosen)
    variables = dict(zip(items, chosen, strict=True))
    choice = Choice(index, places.start, [variables.get(at, 0) for at in places], result)
    builder.post(choice, list(dict.fromkeys([index, result, *chosen])), REDUCED)


def _in_common_codes(builder: Builder, variables: list[int]) -> list[int]:
    """Variables for these, in which equal values have equal codes."""
    pools = dict.fromkeys(builder.pools[x] for x in builder.watched(variables))
    if len(pools) == 1 or all(pool.own_range for pool in pools):
        return variables
    if all(isinstance(pool.values, range) or set(map(type, pool.values)) == {int} for pool in pools):
        numbers = [y for x in builder.watched(variables) if (y := builder.numbers(x))]
        if len(numbers) == len(variables):
            return numbers
    builder.need_holes(variables)
    codes: dict[Any, int] = {}
    tables = {
        pool: pool.spread(
            [codes.setdefault(value, len(codes)) for value in builder.watched(pool.values)], NOTHING
        )
        for pool in builder.watched(pools)
    }
    twin = {x: builder.new_variable(0, len(codes) - 1) for x in builder.watched(dict.fromkeys(variables))}
    for x, y in builder.watched(twin.items()):
        post_table(builder, x, builder.pools[x].span.start, tables[builder.pools[x]], y)
    return [twin[x] for x in variables]
