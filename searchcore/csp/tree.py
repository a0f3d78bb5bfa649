"""A model as a tree of states, for engines that know nothing of models, and for sharing out its search."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

import attrs

from searchcore.csp import ordering
from searchcore.csp.arguments import exact
from searchcore.csp.branching import AT_MOST, EQUAL, choose_variable
from searchcore.csp.constraints import Domain
from searchcore.csp.interpreted import WORK_BETWEEN_LOOKS, InterpretedStore, walk_of
from searchcore.csp.looks import no_look
from searchcore.csp.model import Choices, Model, Settings, number
from searchcore.csp.network import network_of
from searchcore.csp.store import LEVEL

if TYPE_CHECKING:
    from searchcore.csp.problem import CSP

_SPLITTING_WORK = 200_000


class _Node:
    """A state, loaded into a store and propagated."""

    def __init__(self, model: Model, settings: Settings, state: Choices) -> None:
        narrowed = {v: d for v, d in enumerate(state.domains) if len(d) < len(model.pools[v].values)}
        self.network = network_of(model, settings, narrowed, 0, no_look, may_tabulate=False)
        self.store = InterpretedStore(self.network, narrowed, no_look)
        self.walk = walk_of(self.store)
        for v, x in enumerate(self.network.declared):
            if state.assigned >> v & 1 and settings.inference != "arc":
                self.walk.assign(x)
        self.is_alive = self.propagate()

    def propagate(self) -> bool:
        self.walk.engine.propagate()
        return not self.store.failed()


def propagated(csp: CSP, state: Choices) -> Choices | None:
    node = _Node(csp._model, csp._settings, state)
    return Choices(node.store.domains(), state.assigned) if node.is_alive else None


def successors(csp: CSP, state: Choices) -> Iterator[tuple[tuple[Hashable, Any], Choices, float]]:
    """Each step assigns one variable, and weighs what that adds to the objective."""
    model, settings = csp._model, csp._settings
    free = [v for v in range(len(state.domains)) if not state.assigned >> v & 1]
    node = _Node(model, settings, state)
    if not free or not node.is_alive:
        return
    store, domains = node.store, node.store.domains()
    v = free[0] if settings.variable_order == "input" else min(free, key=lambda v: len(domains[v]))
    if settings.variable_order != "input" and len(domains[v]) > 1:
        v = node.network.declared.index(choose_variable(store, node.network.data))
    pool, name, objective = model.pools[v], csp.variables[v], model.objective
    values = pool.ordered(domains[v])
    if settings.value_order not in ("input", "split"):
        values = sorted(
            values, key=ordering.merit(model, settings.value_order, domains, v, free), reverse=True
        )
    weight = objective._terms.get(name) if objective else 0
    for value in values:
        node.walk.decide(node.network.declared[v], EQUAL, pool.codes[pool.position[value]])
        if node.propagate():
            cost = number(weight * exact(value)) if weight else 0
            yield (name, value), Choices(store.domains(), state.assigned | 1 << v), cost
        node.walk.rewind(0)


def split(csp: CSP, parts: int) -> list[dict[int, Domain]]:
    """About so many narrowings that share out the solutions. Each step halves a smallest domain.

    Propagation passes over the halves that have no solution, for as long as `_SPLITTING_WORK` lasts.
    """
    settings = attrs.evolve(csp._settings, inference="arc", variable_order="input", value_order="input")
    network = network_of(csp._model, settings, csp._narrowed, 0, no_look, may_tabulate=False)
    store, looks = InterpretedStore(network, csp._narrowed, no_look), count()
    pieces: list[dict[int, Domain]] = []
    walk: Any = walk_of(store)
    store.trail *= parts.bit_length() + 2

    def look() -> None:
        walk.engine.pausing = next(looks) * WORK_BETWEEN_LOOKS > _SPLITTING_WORK

    def share_out(wanted: int, halved: frozenset[int]) -> None:
        """The upper half also gets the parts that the lower could not use."""
        end, level = len(pieces) + wanted, store.cells[LEVEL]
        walk.engine.propagate()
        while not store.failed():
            free = [(store.size(x), x) for x in network.declared if store.size(x) > 1]
            store.spend(len(network.declared))
            if not free or end - len(pieces) < 2:
                pieces.append(
                    {**csp._narrowed, **{network.number(x): network.domain(store, x) for x in halved}}
                )
                return
            x = min(free)[1]
            halved, middle = halved | {x}, (store.min(x) + store.max(x)) // 2
            walk.decide(x, AT_MOST, middle)
            share_out((end - len(pieces)) // 2, halved)
            walk.rewind(level)
            walk.refute(x, AT_MOST, middle)
            walk.engine.propagate()

    store.look = look
    share_out(parts, frozenset())
    return pieces
