"""A constraint's own `propagate`, which sees its variables through a `LocalStore`."""

from __future__ import annotations

from typing import Any

import attrs

from searchcore.core.errors import InputError
from searchcore.csp import twins
from searchcore.csp.builder import Builder
from searchcore.csp.constraints import Constraint
from searchcore.csp.local_store import LocalStore
from searchcore.csp.propagators import Ints, Propagator
from searchcore.csp.store import REDUCED, Store

__unchecked__ = True


@attrs.define
class Custom(Propagator):
    """Compiled code may step aside in the middle of a run, which is then made again from its start.

    So the constraint's `count` reversible ints, from the cell `ints`, are first copied to `backup`. The cell
    after that copy says whether a run is unfinished.
    """

    variables: Ints
    codes: Ints
    ints: int
    count: int
    backup: int
    constraint: Any
    values: Any

    def propagate(self, store: Store) -> None:
        count, backup = self.count, store.memory(self.backup, self.count + 1)
        for i in range(count):
            if backup[count]:
                store.set(self.ints + 2 * i, backup[i])
            backup[i] = store.get(self.ints + 2 * i)
        backup[count] = 1
        store.spend(16 + len(self.variables) + count)
        self.constraint.propagate(LocalStore(store, self.variables, self.ints, count))
        row, fixed = store.scratch(0, len(self.codes)), 0
        while fixed < len(row) and store.size(self.codes[fixed]) == 1:
            row[fixed] = store.min(self.codes[fixed])
            fixed += 1
        if fixed == len(row) and not store.failed() and not twins.holds_at(self.constraint, self.values, row):
            store.fail()
        backup[count] = 0


def post(builder: Builder, constraint: Constraint) -> None:
    codes, count = builder.variables(constraint.variables), constraint.reversibles
    if type(count) is not int or count < 0:
        raise InputError(
            f"{type(constraint).__name__}.reversibles must be a whole number, 0 or more; got {count!r}"
        )
    variables = list(map(builder.whole, builder.watched(codes)))
    builder.prefer_holes(variables)
    builder.need_scratch(len(codes))
    ints, backup = builder.reversible(count), builder.allocate(count + 1)
    custom = Custom(variables, codes, ints, count, backup, constraint, builder.values_by_code(codes))
    builder.post(custom, list(dict.fromkeys([*variables, *codes])), REDUCED)
