"""A variable is the number of others that have a value: domain consistency for those."""

from __future__ import annotations

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.global_constraints import Count
from searchcore.csp.propagators import Ints, Propagator, sums
from searchcore.csp.store import REDUCED, Store

__unchecked__ = True


@attrs.define
class Tally(Propagator):
    variables: Ints
    codes: Ints
    count: int

    def propagate(self, store: Store) -> None:
        variables, sure, possible = self.variables, 0, 0
        store.spend(len(variables))
        for i in range(len(variables)):
            if store.contains(variables[i], self.codes[i]):
                sure, possible = sure + (store.size(variables[i]) == 1), possible + 1
        store.keep_between(self.count, sure, possible)
        no_more = store.max(self.count) == sure
        if sure < possible and (no_more or store.min(self.count) == possible):
            for i in range(len(variables)):
                if store.size(variables[i]) == 1:
                    continue
                if no_more:
                    store.remove(variables[i], self.codes[i])
                elif store.contains(variables[i], self.codes[i]):
                    store.fix(variables[i], self.codes[i])


def post(builder: Builder, constraint: Count) -> None:
    """The count is a hidden variable, which a sum compares with the total."""
    counted = builder.watched(builder.variables(constraint.counted))
    codes = {x: code for x in counted if (code := builder.pools[x].code(constraint.value)) is not None}
    count = builder.new_variable(0, len(codes))
    builder.prefer_holes([*codes, count])
    builder.post(Tally(list(codes), list(codes.values()), count), [*codes, count], REDUCED)
    if constraint.named:
        terms = {count: 1, builder.whole(builder.variable(constraint.total)): -1}
        sums.post_relation(builder, terms, constraint.relation, 0)
    else:
        sums.post_relation(builder, {count: 1}, constraint.relation, constraint.total)
