"""All different, by hidden singles: if every key is needed, one with a single place goes there."""

from __future__ import annotations

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.propagators.keys import Keyed, Keys
from searchcore.csp.store import REDUCED, Store

__unchecked__ = True

_NOWHERE, _SEVERAL = -1, -2


@attrs.define
class Singles(Keyed):
    def propagate(self, store: Store) -> None:
        places, found = store.scratch(0, self.keys), 0
        for key in range(self.keys):
            places[key] = _NOWHERE
        for place in range(len(self.variables)):
            x = self.variables[place]
            store.toil(store.size(x))
            for offset in store.offsets(x):
                key = self.key(place, store.base(x) + offset)
                found += places[key] == _NOWHERE
                places[key] = place if places[key] == _NOWHERE else _SEVERAL
        if found < len(self.variables):
            store.fail()
        elif found == len(self.variables):
            for key in range(self.keys):
                if places[key] >= 0:
                    store.fix(self.variables[places[key]], self.code(places[key], key))


def post(builder: Builder, keys: Keys) -> None:
    builder.need_holes(keys.variables)
    builder.need_scratch(keys.keys)
    builder.post(Singles(*keys), keys.variables, REDUCED)
