"""All different, to domain consistency, by a matching and its strongly connected components (Régin)."""

from __future__ import annotations

from typing import ClassVar

import attrs

from searchcore.csp.builder import Builder
from searchcore.csp.propagators.keys import Keyed, Keys
from searchcore.csp.store import REDUCED, Store
from searchcore.csp.twins import Cells

__unchecked__ = True

_NONE = -1


@attrs.define
class Matching(Keyed):
    """Each place's key, and each key's place, are kept in `state` and mended at the next run."""

    state: int
    slow: ClassVar[bool] = True
    idempotent: ClassVar[bool] = True

    def propagate(self, store: Store) -> None:
        n = len(self.variables)
        held, holders = store.memory(self.state, n), store.memory(self.state + n, self.keys)
        for i in range(n):
            if held[i] != _NONE and not self._may_take(store, i, held[i]):
                holders[held[i]] = _NONE
                held[i] = _NONE
        for i in range(n):
            if held[i] == _NONE and not self._augment(store, i, held, holders):
                store.fail()
                return
        component = self._components(store, held)
        for i in range(n):
            store.toil(n)
            for j in range(n):
                if component[i] != component[j]:
                    store.remove(self.variables[i], self.code(i, held[j]))

    def _may_take(self, store: Store, place: int, key: int) -> bool:
        return store.contains(self.variables[place], self.code(place, key))

    def _augment(self, store: Store, root: int, held: Cells, holders: Cells) -> bool:
        """Search breadth first for a free key, and pass the keys along the path to it."""
        n = len(self.variables)
        queue, parent, head, tail = store.scratch(0, n + 1), store.scratch(1, n + 1), 0, 1
        for i in range(n):
            parent[i] = _NONE
        queue[0] = parent[root] = root
        while head < tail:
            i, head = queue[head], head + 1
            x = self.variables[i]
            store.toil(n)
            for offset in store.offsets(x):
                key = self.key(i, store.base(x) + offset)
                if holders[key] == _NONE:
                    while key != _NONE:
                        holders[key], passed = i, held[i]
                        held[i] = key
                        key, i = passed, parent[i]
                    return True
                if parent[holders[key]] == _NONE:
                    parent[holders[key]], queue[tail], tail = i, holders[key], tail + 1
        return False

    def _components(self, store: Store, held: Cells) -> Cells:
        """Tarjan's algorithm. A place leads to those whose keys it may take.

        Place `n` stands for the free keys. It leads to every place, so the search starts there.
        """
        n = len(self.variables)
        path, stack, low = store.scratch(0, n + 1), store.scratch(1, n + 1), store.scratch(2, n + 1)
        height, cursor, taken = store.scratch(3, n + 1), store.scratch(4, n + 1), store.scratch(5, n + 1)
        component = store.scratch(6, n + 1)
        for i in range(n + 1):
            height[i], component[i], cursor[i], taken[i] = _NONE, _NONE, 0, 0
        path[0], stack[0], low[n], height[n], depth, top = n, n, 0, 0, 0, 1
        while depth >= 0:
            i = path[depth]
            j = cursor[i]
            cursor[i] += 1
            if j > n:
                store.toil(n)
                depth -= 1
                if low[i] == height[i]:
                    while top > height[i]:
                        top -= 1
                        component[stack[top]] = i
                elif low[i] < low[path[depth]]:
                    low[path[depth]] = low[i]
            elif i == n or (
                taken[i] < store.size(self.variables[i]) if j == n else self._may_take(store, i, held[j])
            ):
                taken[i] += 1
                if height[j] == _NONE:
                    height[j] = low[j] = top
                    stack[top], path[depth + 1] = j, j
                    top, depth = top + 1, depth + 1
                elif component[j] == _NONE and height[j] < low[i]:
                    low[i] = height[j]
        return component


def post(builder: Builder, keys: Keys) -> None:
    n = len(keys.variables)
    builder.need_holes(keys.variables)
    builder.need_scratch(7 * (n + 1))
    state = builder.allocate(n + keys.keys, [_NONE] * (n + keys.keys))
    builder.post(Matching(*keys, state), keys.variables, REDUCED)
